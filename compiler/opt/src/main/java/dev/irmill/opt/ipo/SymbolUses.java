package dev.irmill.opt.ipo;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks the symbols that constants and globals refer to. One walker visits each compound constant once. */
final class SymbolUses {
    private final Set<Constant> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Constant> work = new ArrayDeque<>();
    private final Consumer<Symbol> visitor;

    SymbolUses(Consumer<Symbol> visitor) {
        this.visitor = visitor;
    }

    void walk(@Nullable Value value) {
        if (value instanceof Symbol symbol) {
            visitor.accept(symbol);
        } else if (value instanceof Constant constant && !(value instanceof ConstantInt)) {
            work.push(constant);
            while (!work.isEmpty()) {
                step(work.pop());
            }
        }
    }

    private void step(Constant constant) {
        if (constant instanceof Symbol symbol) {
            visitor.accept(symbol);
        } else if (!constant.operands().isEmpty() && seen.add(constant)) {
            constant.operands().forEach(work::push);
        }
    }

    /** Walks what a global refers to outside any instruction. */
    void walkHeader(Global global) {
        MetadataNode associated = global.metadata().get("associated");
        for (Metadata operand : associated == null ? List.<Metadata>of() : associated.operands()) {
            if (operand instanceof Metadata.Wrapped wrapped) {
                walk(wrapped.value());
            }
        }
        if (global instanceof GlobalVariable variable) {
            walk(variable.initializer());
        } else if (global instanceof Alias alias) {
            walk(alias.target());
        } else if (global instanceof Function function) {
            walk(function.personality());
            walk(function.prefixData());
            walk(function.prologueData());
        }
    }

    void walkBody(Function function) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                for (int i = 0; i < at.operandCount(); i++) {
                    walk(at.operand(i));
                }
            }
        }
    }
}
