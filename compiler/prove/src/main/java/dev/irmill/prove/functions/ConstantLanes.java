package dev.irmill.prove.functions;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The values of constants. */
final class ConstantLanes {
    private final Trace trace;
    private final Operations operations;

    ConstantLanes(Trace trace, Operations operations) {
        this.trace = trace;
        this.operations = operations;
    }

    List<Lane> of(Constant constant) {
        Type type = constant.type();
        if (trace.shapes.lanesOf(type).isEmpty()) {
            return List.of();
        }
        if (constant instanceof ConstantExpr expression && expression.opcode().isPure()) {
            List<List<Lane>> operands =
                    expression.operands().stream().map(this::of).toList();
            return operations.evaluate(expression.toInstruction(), operands);
        }
        if (constant instanceof Symbol symbol) {
            return addressOf(symbol.global());
        }
        if (!type.isVector() && !type.isAggregate()) {
            return List.of(scalar(constant));
        }
        List<Lane> lanes = new ArrayList<>();
        for (int i = 0; i < type.elementCount(); i++) {
            lanes.addAll(of(Objects.requireNonNull(constant.element(i))));
        }
        return lanes;
    }

    private Lane scalar(Constant constant) {
        Pool pool = trace.pool;
        int width = trace.shapes.widthOf(constant.type());
        if (constant instanceof ConstantInt number) {
            return Lane.of(pool.bits(width, number.bigUnsigned()));
        }
        if (constant instanceof ConstantFloat real) {
            Expr bits = pool.bits(Long.SIZE, real.highBits()).concat(pool.bits(Long.SIZE, real.lowBits()));
            return Lane.of(bits.extract(0, width));
        }
        if (!constant.isZero() && !constant.isUndefOrPoison()) {
            throw new Unsupported("the address of a block, or a like constant");
        }
        Expr bits = constant instanceof Undef ? trace.choices.undef(width) : pool.bits(width, 0);
        Lane lane = new Lane(bits, pool.truth(constant instanceof Poison));
        if (!constant.type().isPointer()) {
            return lane;
        }
        return constant.isZero() ? trace.pointerTo(lane) : trace.pointerInto(trace.allocations.none(), lane);
    }

    private List<Lane> addressOf(Global global) {
        if (global instanceof Alias alias) {
            if (alias.isIfunc() || alias.isInterposable()) {
                throw new Unsupported("an alias that the loader resolves");
            }
            return of(alias.target());
        }
        int width = trace.shapes.widthOf(global.symbol().type());
        Expr object = trace.allocations.global(global, width);
        if (global instanceof GlobalVariable variable && variable.isConstant()) {
            Constant contents = variable.definitiveInitializer();
            if (contents != null) {
                long size = trace.shapes.layout().allocSize(contents.type());
                trace.memory.addConstant(object, size, () -> bytesOf(contents, size));
            }
        }
        return List.of(new Lane(trace.pool.bits(width, 0), trace.pool.truth(false), object));
    }

    /** The padding of a global is zeros. */
    private List<Lane> bytesOf(Constant contents, long size) {
        Type type = contents.type();
        DataLayout layout = trace.shapes.layout();
        List<Lane> bytes = new ArrayList<>();
        if (type.isAggregate()) {
            // An array of nothing may have billions of elements.
            for (int i = 0; i < type.elementCount() && bytes.size() < layout.storeSize(type); i++) {
                long end = i + 1 < type.elementCount() ? layout.offsetOf(type, i + 1L) : layout.storeSize(type);
                bytes.addAll(bytesOf(Objects.requireNonNull(contents.element(i)), end - bytes.size()));
            }
        } else {
            bytes.addAll(new Encodings(trace).bytesOf(of(contents), type));
        }
        while (bytes.size() < size) {
            bytes.add(trace.memory.plain(Lane.of(trace.pool.bits(Byte.SIZE, 0))));
        }
        return bytes;
    }
}
