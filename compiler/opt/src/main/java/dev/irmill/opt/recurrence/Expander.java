package dev.irmill.opt.recurrence;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the instructions that compute sums, each once. They have no flags, and so never make poison. */
public final class Expander {
    private final IrBuilder builder;
    private final Map<Object, Value> written = new HashMap<>();

    /** All is written before this instruction, which the sums' unknowns must dominate. */
    public Expander(Instruction position) {
        builder = IrBuilder.folding(position.function().module()).before(position);
    }

    public IrBuilder builder() {
        return builder;
    }

    public Value value(Sum sum) {
        if (sum.isConstant()) {
            return sum.type().constant(sum.constant());
        }
        Value known = written.get(sum);
        if (known == null) {
            known = sum.constant() == 0
                    ? terms(sum)
                    : builder.binary(Opcode.ADD, value(sum.variablePart()), sum.constant());
            written.put(sum, known);
        }
        return known;
    }

    /** An integer if the base is null, and else the pointer so far from it. */
    public Value value(@Nullable Value base, Sum offset) {
        if (base == null) {
            return value(offset);
        }
        return offset.is(0) ? base.resolve() : builder.gep(builder.types().i8(), 0, base.resolve(), value(offset));
    }

    /** A value in some iteration. The step is frozen, since it plays no part in the first one and may be poison. */
    public Value valueAt(Affine affine, Sum iteration) {
        if (affine.step().isConstant()) {
            return value(affine.base(), affine.at(iteration));
        }
        Value frozen = builder.unary(Opcode.FREEZE, value(affine.step()));
        Sum step = Sum.of(affine.step().type(), new Atom.Given(frozen));
        return value(affine.base(), new Affine(null, affine.start(), step).at(iteration));
    }

    /** An integer of the program as a sum. */
    public static Sum sumOf(Value integer) {
        IntType type = (IntType) integer.type();
        return integer instanceof ConstantInt number
                ? Sum.of(type, number.signed())
                : Sum.of(type, new Atom.Given(integer));
    }

    private Value terms(Sum sum) {
        Value total = null;
        for (Sum.Term term : sum.terms()) {
            if (term.factor() > 0) {
                Value product = product(term.atom(), term.factor(), sum.type());
                total = total == null ? product : builder.binary(Opcode.ADD, total, product);
            }
        }
        total = total == null ? sum.type().zero() : total;
        for (Sum.Term term : sum.terms()) {
            if (term.factor() < 0) {
                total = builder.binary(Opcode.SUB, total, product(term.atom(), -term.factor(), sum.type()));
            }
        }
        return total;
    }

    private Value product(Atom atom, long factor, IntType type) {
        List<Object> key = List.of(atom, type);
        Value known = written.get(key);
        if (known == null) {
            known = atom(atom, type);
            written.put(key, known);
        }
        return times(builder, known, factor);
    }

    /** A product in its canonical form. */
    public static Value times(IrBuilder builder, Value value, long factor) {
        if (factor > 0 && Long.bitCount(factor) == 1) {
            return factor == 1 ? value : builder.binary(Opcode.SHL, value, Long.numberOfTrailingZeros(factor));
        }
        return builder.binary(Opcode.MUL, value, factor);
    }

    private Value atom(Atom atom, IntType type) {
        if (atom instanceof Atom.Given given) {
            return builder.cast(Opcode.PTRTOINT, given.value().resolve(), type);
        }
        if (atom instanceof Atom.Cast cast) {
            return builder.cast(cast.opcode(), value(cast.operand()), type);
        }
        if (atom instanceof Atom.Binary binary) {
            return builder.binary(binary.opcode(), value(binary.left()), value(binary.right()));
        }
        Atom.Extreme extreme = (Atom.Extreme) atom;
        return builder.intrinsic(extreme.intrinsic(), value(extreme.left()), value(extreme.right()));
    }
}
