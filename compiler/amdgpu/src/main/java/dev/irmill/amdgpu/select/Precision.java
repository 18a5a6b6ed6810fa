package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.ir.Type;

/** The floating-point formats that the vector unit computes in, with the instructions that all three have. */
enum Precision {
    HALF(Op.V_ADD_F16, Op.V_MUL_F16, Op.V_FMA_F16, Op.V_MIN_F16, Op.V_MAX_F16, Op.V_CMP_F16, Op.V_CMP_CLASS_F16),
    SINGLE(Op.V_ADD_F32, Op.V_MUL_F32, Op.V_FMA_F32, Op.V_MIN_F32, Op.V_MAX_F32, Op.V_CMP_F32, Op.V_CMP_CLASS_F32),
    DOUBLE(Op.V_ADD_F64, Op.V_MUL_F64, Op.V_FMA_F64, Op.V_MIN_F64, Op.V_MAX_F64, Op.V_CMP_F64, Op.V_CMP_CLASS_F64);

    final Op add;
    final Op multiply;
    final Op fma;
    final Op minimum;
    final Op maximum;
    final Op compare;
    final Op classify;

    Precision(Op add, Op multiply, Op fma, Op minimum, Op maximum, Op compare, Op classify) {
        this.add = add;
        this.multiply = multiply;
        this.fma = fma;
        this.minimum = minimum;
        this.maximum = maximum;
        this.compare = compare;
        this.classify = classify;
    }

    static Precision of(Type type) {
        if (type.scalarBits() == Short.SIZE) {
            return HALF;
        }
        return type.scalarBits() == Float.SIZE ? SINGLE : DOUBLE;
    }

    /** The sign, in the top word. */
    int signBit() {
        return this == HALF ? 0x8000 : Integer.MIN_VALUE;
    }

    /** What tells a quiet NaN from a signaling one, in the top word. */
    int quietBit() {
        return switch (this) {
            case HALF -> 1 << 9;
            case SINGLE -> 1 << 22;
            case DOUBLE -> 1 << 19;
        };
    }

    /** One of two instructions. Halves are widened first. */
    Op pick(Op single, Op wide) {
        return this == DOUBLE ? wide : single;
    }

    /** A source for {@link #pick}'s instruction. The low word of a double must be zero. */
    long constant(double value) {
        int bits = this == DOUBLE
                ? (int) (Double.doubleToRawLongBits(value) >> Integer.SIZE)
                : Float.floatToRawIntBits((float) value);
        return Operands.word(bits);
    }
}
