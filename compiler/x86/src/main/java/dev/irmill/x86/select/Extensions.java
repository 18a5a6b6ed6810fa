package dev.irmill.x86.select;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;

/** Fills the bits of a register above an integer. */
final class Extensions {
    private final Selection selection;
    private final Values values;
    private final Emitter out;

    Extensions(Selection selection, Values values) {
        this.selection = selection;
        this.values = values;
        out = selection.out;
    }

    /** A register with the value zero-extended to at least this size. */
    int zeroExtended(Value value, int size) {
        if (selection.upperBits.isZeroExtended(value) || Emitter.sizeOf(value.type()) >= size) {
            return values.register(value);
        }
        return zeroExtend(Emitter.sizeOf(value.type()), Rm.register(values.register(value)));
    }

    /** Extends to all 64 bits. */
    int zeroExtend(int from, Rm input) {
        return out.unary(from == Op.BYTE ? Op.MOVZB : from == Op.WORD ? Op.MOVZW : Op.LOAD, Op.LONG, input);
    }

    /** A register with the value sign-extended to at least this size. */
    int signExtended(Value value, int size) {
        int from = Emitter.sizeOf(value.type());
        if (from >= size || selection.upperBits.isNonNegative(value)) {
            return values.register(value);
        }
        if (value instanceof ConstantInt number) {
            return values.number(number.signed());
        }
        if (value.type().isInt(1)) {
            return out.inPlace(Op.NEG, size, values.register(value));
        }
        return signExtend(from, size, Rm.register(values.register(value)));
    }

    int signExtend(int from, int to, Rm input) {
        return out.unary(from == Op.BYTE ? Op.MOVSB : from == Op.WORD ? Op.MOVSW : Op.MOVSL, to, input);
    }
}
