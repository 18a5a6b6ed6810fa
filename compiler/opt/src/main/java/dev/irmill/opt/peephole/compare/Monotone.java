package dev.irmill.opt.peephole.compare;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.ValueFacts;
import org.jspecify.annotations.Nullable;

/**
 * An instruction of one variable operand whose result, where it is not poison, only rises or only falls with it.
 *
 * <p>Values are handled as ranks: an unsigned number as it is, and a signed one with its sign bit flipped, so that
 * both orders are the unsigned order of ranks. Results that would overflow, and so be poison, saturate.
 *
 * @param input the index of the variable operand
 */
record Monotone(Instruction function, int input, long constant, boolean signed, boolean falling) {
    /** The function, if it is monotonic. It may be in either order, of which the wanted one is tried first. */
    static @Nullable Monotone of(Instruction function, boolean preferSigned) {
        if (function.operandCount() == 0
                || !ValueFacts.tracks(function.operand(0).type())) {
            return null;
        }
        boolean nuw = function.has(Flags.NUW);
        boolean signedWrap = function.has(Flags.NSW) && (preferSigned || !nuw);
        Opcode opcode = function.opcode();
        if (opcode.isCast()) {
            boolean lossless = opcode == Opcode.ZEXT || opcode == Opcode.SEXT || nuw || signedWrap;
            return lossless ? new Monotone(function, 0, 0, opcode == Opcode.SEXT || signedWrap, false) : null;
        }
        if (!opcode.isIntBinary() && !(Forms.isIntegerIntrinsic(function) && function.argumentCount() == 2)) {
            return null;
        }
        ConstantInt right = Forms.number(function.operand(1));
        ConstantInt left = Forms.number(function.operand(0));
        if (right != null) {
            return ofLeftOperand(function, right, signedWrap);
        }
        if (left == null) {
            return null;
        }
        return switch (opcode) {
            case SHL -> nuw ? new Monotone(function, 1, left.signed(), false, false) : null;
            case LSHR, UDIV -> new Monotone(function, 1, left.signed(), false, true);
            case ASHR -> new Monotone(function, 1, left.signed(), false, !left.isNegative());
            default -> null;
        };
    }

    private static @Nullable Monotone ofLeftOperand(Instruction function, ConstantInt number, boolean signedWrap) {
        long constant = number.signed();
        Opcode opcode = function.opcode();
        boolean monotonic = switch (opcode) {
            case ADD, MUL -> signedWrap || function.has(Flags.NUW);
            case SHL ->
                (signedWrap || function.has(Flags.NUW))
                        && Forms.shiftAmount(function) >= 0
                        && Forms.shiftAmount(function) < Long.SIZE - 1;
            case LSHR, ASHR -> Forms.shiftAmount(function) >= 0;
            case UDIV, SDIV -> constant != 0 && constant != -1;
            case AND -> Bits.isPowerOfTwo(-constant) && constant < 0;
            case OR -> Bits.isPowerOfTwo(constant + 1);
            case CALL ->
                switch (function.intrinsic()) {
                    case UMIN, UMAX, SMIN, SMAX, UADD_SAT, USUB_SAT, SADD_SAT, CTLZ -> true;
                    default -> false;
                };
            default -> false;
        };
        if (!monotonic) {
            return null;
        }
        Intrinsic intrinsic = function.intrinsic();
        boolean signed = signedWrap
                || opcode == Opcode.ASHR
                || opcode == Opcode.SDIV
                || intrinsic == Intrinsic.SMIN
                || intrinsic == Intrinsic.SMAX
                || intrinsic == Intrinsic.SADD_SAT;
        boolean flips = signed && constant < 0 && (opcode == Opcode.MUL || opcode == Opcode.SDIV);
        return new Monotone(function, 0, constant, signed, flips || intrinsic == Intrinsic.CTLZ);
    }

    Value variable() {
        return function.operand(input);
    }

    long rank(long value, int width) {
        return (signed ? value ^ Bits.signBit(width) : value) & Bits.mask(width);
    }

    /** The rank of the result for the input of this rank. */
    long at(long inputRank) {
        int from = variable().type().scalarBits();
        int width = function.type().scalarBits();
        long value = signed ? Bits.signExtend(rank(inputRank, from), from) : inputRank;
        return rank(input == 1 ? withVariableRight(value, width) : withVariableLeft(value, width), width);
    }

    private long withVariableRight(long value, int width) {
        long unsigned = constant & Bits.mask(width);
        long amount = Bits.minUnsigned(value, width - 1);
        return switch (function.opcode()) {
            case SHL -> Bits.saturatingUnsignedMul(unsigned, 1L << amount, width);
            case LSHR -> unsigned >>> amount;
            case ASHR -> constant >> amount;
            default -> Long.divideUnsigned(unsigned, Bits.maxUnsigned(value, 1));
        };
    }

    private long withVariableLeft(long value, int width) {
        long unsigned = constant & Bits.mask(width);
        return switch (function.opcode()) {
            case ZEXT, SEXT -> value;
            case TRUNC ->
                signed
                        ? Math.max(Bits.minSigned(width), Math.min(value, Bits.maxSigned(width)))
                        : Bits.minUnsigned(value, Bits.mask(width));
            case MUL, SHL -> {
                long factor = function.opcode() == Opcode.SHL ? 1L << unsigned : signed ? constant : unsigned;
                yield signed
                        ? Bits.saturatingMul(value, factor, width)
                        : Bits.saturatingUnsignedMul(value, factor, width);
            }
            case LSHR -> value >>> unsigned;
            case ASHR -> value >> unsigned;
            case UDIV -> Long.divideUnsigned(value, unsigned);
            case SDIV -> value / constant;
            case AND -> value & constant;
            case OR -> value | constant;
            default ->
                switch (function.intrinsic()) {
                    case UMIN -> Bits.minUnsigned(value, unsigned);
                    case UMAX -> Bits.maxUnsigned(value, unsigned);
                    case SMIN -> Math.min(value, constant);
                    case SMAX -> Math.max(value, constant);
                    case USUB_SAT -> Bits.saturatingUnsignedSub(value, unsigned);
                    case CTLZ -> Bits.leadingZeros(value, width);
                    default ->
                        signed
                                ? Bits.saturatingAdd(value, constant, width)
                                : Bits.saturatingUnsignedAdd(value, unsigned, width);
                };
        };
    }
}
