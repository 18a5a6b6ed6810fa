package dev.irmill.x86.select;

import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;

/** Multiplies by a constant with shifts and {@code lea} where two of them are enough. */
final class Multiplication {
    private static final long[] LEA_FACTORS = {9, 5, 3};

    private Multiplication() {}

    /** For a factor of 1, the result is the input itself. */
    static int byConstant(Emitter out, Values values, int size, int input, long factor) {
        if (factor == 1) {
            return input;
        }
        if (factor == -1) {
            return out.inPlace(Op.NEG, size, input);
        }
        if (factor > 0 && Long.bitCount(factor) == 1) {
            return out.binary(Op.SHL, size, input, Long.numberOfTrailingZeros(factor));
        }
        for (long first : LEA_FACTORS) {
            long rest = factor / first;
            if (factor > 0
                    && factor % first == 0
                    && (Long.bitCount(rest) == 1 || rest == 3 || rest == 5 || rest == 9)) {
                int partial = out.lea(size, input, input, Long.numberOfTrailingZeros(first - 1), 0);
                return byConstant(out, values, size, partial, rest);
            }
        }
        if (factor > 1 && Long.bitCount(factor + 1) == 1 && factor < Integer.MAX_VALUE) {
            return out.binary(Op.SUB, size, byConstant(out, values, size, input, factor + 1), Rm.register(input));
        }
        if (factor > 1 && Long.bitCount(factor - 1) == 1 && factor < Integer.MAX_VALUE) {
            return out.binary(Op.ADD, size, byConstant(out, values, size, input, factor - 1), Rm.register(input));
        }
        if (factor == (int) factor) {
            return out.unaryWithControl(Op.IMUL_IMMEDIATE.code(size), Registers.GENERAL, factor, Rm.register(input));
        }
        return out.binary(Op.IMUL, size, input, Rm.register(values.number(factor)));
    }
}
