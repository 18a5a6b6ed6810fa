package dev.irmill.codegen.legalize;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces every value of some types by its parts. Blocks are visited in reverse post-order, so an operand's parts
 * exist when its user is reached; only phis are completed afterwards.
 */
abstract class Splitter {
    static final Value[] NO_PARTS = {};

    final Emitter emit;
    private final Value[][] table;
    private final List<Instruction> replaced = new ArrayList<>();
    private final List<Instruction> phis = new ArrayList<>();

    Splitter(Emitter emit) {
        this.emit = emit;
        this.table = new Value[emit.function.valueCount()][];
    }

    abstract boolean splits(Type type);

    /** The types of a phi's parts. */
    abstract List<Type> partTypes(Type type);

    abstract Value[] partsOfConstant(Constant constant);

    /** The parts of an argument that is not passed in pieces. */
    abstract Value[] partsOfArgument(Argument argument);

    /**
     * Emits the code for an instruction that has or uses a split type, and calls one of the {@code define}s, or none.
     */
    abstract void rewrite(Instruction at);

    /** A value's parts in the types that {@link #partTypes} gives. */
    Value[] phiParts(Value value) {
        return parts(value);
    }

    final void run() {
        List<Instruction> work = new ArrayList<>();
        for (Block block : new Dominators(emit.function).reversePostOrder()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (involvesSplitType(at)) {
                    work.add(at);
                }
            }
        }
        for (Argument argument : emit.function.arguments()) {
            if (splits(argument.type()) && !argument.isUnused()) {
                emit.before(emit.function.entry().firstNonPhi());
                table[argument.id()] = partsOfArgument(argument);
            }
        }
        for (Instruction at : work) {
            emit.before(at);
            if (at.is(Opcode.PHI)) {
                phis.add(at);
                define(at, partTypes(at.type()).stream().map(emit.builder::phi).toArray(Value[]::new));
            } else {
                rewrite(at);
            }
        }
        phis.forEach(this::completePhi);
        replaced.forEach(Instruction::erase);
    }

    private boolean involvesSplitType(Instruction at) {
        for (int i = 0; i < at.operandCount(); i++) {
            if (splits(at.operand(i).type())) {
                return true;
            }
        }
        return splits(at.type());
    }

    private void completePhi(Instruction phi) {
        Value[] parts = parts(phi);
        Map<Block, Value[]> seen = new HashMap<>();
        for (int entry = 0; entry < phi.operandCount(); entry++) {
            Block source = phi.incomingBlock(entry);
            Value value = phi.operand(entry);
            emit.before(source.terminator());
            Value[] incoming = seen.computeIfAbsent(source, key -> phiParts(value));
            for (int i = 0; i < parts.length; i++) {
                ((Instruction) parts[i]).addIncoming(incoming[i], source);
            }
        }
    }

    /** A value's parts, which callers must not change. A value of another type is its own only part. */
    final Value[] parts(Value value) {
        if (!splits(value.type())) {
            return new Value[] {value};
        }
        if (value instanceof Constant constant) {
            return partsOfConstant(constant);
        }
        return table[((Local) value).id()];
    }

    /** Replaces an instruction by the parts of its result. */
    final void define(Instruction at, Value... parts) {
        if (splits(at.type()) || at.type().isVoid()) {
            keep(at, parts);
            replaced.add(at);
        } else {
            at.replaceWith(parts[0]);
        }
    }

    /** Notes the parts of the result of an instruction that stays. */
    final void keep(Instruction at, Value... parts) {
        table[at.id()] = parts;
    }

    /** A copy of an instruction for one part, inserted, with these first operands. */
    final Value copyFor(Instruction at, Type type, Value... operands) {
        return emit.builder.emit(copyOf(at, type, operands));
    }

    static Instruction copyOf(Instruction at, Type type, Value... operands) {
        Instruction copy = at.copyWithType(type);
        copy.setName(null);
        for (int i = 0; i < operands.length; i++) {
            copy.setOperand(i, operands[i]);
        }
        return copy;
    }

    final CompileException cannotSplit(Instruction at) {
        Type type = at.type();
        for (int i = 0; i < at.operandCount() && !splits(type); i++) {
            type = at.operand(i).type();
        }
        boolean assembly = at.opcode().isCall() && at.callee() instanceof InlineAsm;
        String what = at.opcode().isCall()
                ? "a call of " + at.callee()
                : "'" + at.opcode().keyword() + "'";
        return emit.refuse((assembly ? "inline assembly" : what) + " with the type " + type);
    }
}
