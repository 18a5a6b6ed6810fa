package dev.irmill.ir.interp;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Integer instructions on scalars. Values of up to 64 bits take a path of their own, for speed. */
final class IntegerSemantics {
    private IntegerSemantics() {}

    static Scalar binary(Opcode opcode, int flags, int width, Scalar left, Scalar right) {
        if (opcode.isDivision()) {
            checkDivision(opcode, width, left, right);
        }
        if (left.isPoison() || right.isPoison()) {
            return Scalar.POISON;
        }
        if (width > Long.SIZE) {
            return left.isExact() && right.isExact()
                    ? wide(opcode, flags, width, left, right)
                    : unknown(opcode, flags, width, left, right);
        }
        if (left.region != null || right.region != null) {
            Scalar address = addressArithmetic(opcode, flags, width, left, right);
            if (address != null) {
                return address;
            }
        }
        return left.isExact() && right.isExact()
                ? narrow(opcode, flags, width, left, right)
                : partlyKnown(opcode, flags, width, left, right);
    }

    private static void checkDivision(Opcode opcode, int width, Scalar dividend, Scalar divisor) {
        if (divisor.decide("a divisor") == 0) {
            throw Halt.undefined("division by zero");
        }
        boolean byMinusOne = width <= Long.SIZE
                ? divisor.bits == Scalar.mask(width)
                : divisor.unsigned().bitCount() == width;
        if ((opcode == Opcode.SDIV || opcode == Opcode.SREM) && byMinusOne) {
            dividend.decide("the dividend of a division by -1");
            if (dividend.unsigned().getLowestSetBit() == width - 1) {
                throw Halt.undefined("signed division overflows");
            }
        }
    }

    private static Scalar narrow(Opcode opcode, int flags, int width, Scalar left, Scalar right) {
        long mask = Scalar.mask(width);
        long a = left.bits;
        long b = right.bits;
        long signedA = left.signedBits(width);
        long signedB = right.signedBits(width);
        if (opcode.isShift() && Long.compareUnsigned(b, width) >= 0) {
            return Scalar.POISON;
        }
        if (width > Integer.SIZE - 1 && (flags & (Flags.NSW | Flags.NUW)) != 0) {
            // Below 32 bits a long holds the exact result. From there on only a big integer is sure to.
            boolean small = (a | b) >>> (Integer.SIZE - 1) == 0 && (opcode != Opcode.SHL || b < Integer.SIZE);
            if (!small) {
                return wide(opcode, flags, width, left, right);
            }
        }
        long unsigned = exactly(opcode, a, b);
        long signed = opcode == Opcode.SHL ? signedA << b : exactly(opcode, signedA, signedB);
        Scalar result = Scalar.of(
                switch (opcode) {
                    case UDIV -> Long.divideUnsigned(a, b);
                    case UREM -> Long.remainderUnsigned(a, b);
                    case SDIV -> (signedA / signedB) & mask;
                    case SREM -> (signedA % signedB) & mask;
                    case LSHR -> a >>> b;
                    case ASHR -> (signedA >> b) & mask;
                    default -> unsigned & mask;
                });
        boolean broken = switch (opcode) {
            case ADD, SUB, MUL, SHL ->
                ((flags & Flags.NUW) != 0 && (unsigned < 0 || unsigned != result.bits))
                        || ((flags & Flags.NSW) != 0 && signed != result.signedBits(width));
            case UDIV -> (flags & Flags.EXACT) != 0 && result.bits * b != a;
            case SDIV -> (flags & Flags.EXACT) != 0 && signedA % signedB != 0;
            case LSHR, ASHR -> (flags & Flags.EXACT) != 0 && ((result.bits << b) & mask) != a;
            case OR -> (flags & Flags.DISJOINT) != 0 && (a & b) != 0;
            default -> false;
        };
        return broken ? Scalar.POISON : result;
    }

    private static long exactly(Opcode opcode, long a, long b) {
        return switch (opcode) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case SHL -> a << b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            default -> 0;
        };
    }

    private static Scalar wide(Opcode opcode, int flags, int width, Scalar left, Scalar right) {
        BigInteger a = left.unsigned();
        BigInteger b = right.unsigned();
        if (opcode.isShift() && b.compareTo(BigInteger.valueOf(width)) >= 0) {
            return Scalar.POISON;
        }
        BigInteger signedB = opcode.isShift() ? b : right.signed(width);
        BigInteger unsigned = exactly(opcode, a, b);
        BigInteger signed = exactly(opcode, left.signed(width), signedB);
        boolean isSigned = opcode == Opcode.SDIV || opcode == Opcode.SREM || opcode == Opcode.ASHR;
        Scalar result = Scalar.wrap(isSigned ? signed : unsigned, width);
        boolean broken = ((flags & Flags.NUW) != 0 && !unsigned.equals(result.unsigned()))
                || ((flags & Flags.NSW) != 0 && !signed.equals(result.signed(width)))
                || ((flags & Flags.DISJOINT) != 0 && a.and(b).signum() != 0);
        if ((flags & Flags.EXACT) != 0) {
            BigInteger back = exactly(opcode.isShift() ? Opcode.SHL : Opcode.MUL, result.unsigned(), b);
            broken = !Scalar.wrap(back, width).unsigned().equals(a);
        }
        return broken ? Scalar.POISON : result;
    }

    /** The result among the integers, with no bound on its size. */
    static BigInteger exactly(Opcode opcode, BigInteger a, BigInteger b) {
        return switch (opcode) {
            case ADD -> a.add(b);
            case SUB -> a.subtract(b);
            case MUL -> a.multiply(b);
            case UDIV, SDIV -> a.divide(b);
            case UREM, SREM -> a.remainder(b);
            case SHL -> a.shiftLeft(b.intValue());
            case LSHR, ASHR -> a.shiftRight(b.intValue());
            case AND -> a.and(b);
            case OR -> a.or(b);
            default -> a.xor(b);
        };
    }

    /** An address plus or minus a number stays an address, and two in one region have a known distance. */
    private static @Nullable Scalar addressArithmetic(Opcode opcode, int flags, int width, Scalar left, Scalar right) {
        if (opcode == Opcode.SUB && left.region == right.region) {
            return narrow(opcode, flags, width, left, right);
        }
        Scalar address = left.region != null ? left : right;
        Scalar number = left.region != null ? right : left;
        boolean moves = opcode == Opcode.ADD || (opcode == Opcode.SUB && address == left);
        if (!moves || !number.isExact() || number.region != null) {
            return null;
        }
        Scalar moved = narrow(opcode, flags, width, left, right);
        return moved.isPoison()
                ? moved
                : Scalar.address(moved.bits, address.open, Objects.requireNonNull(address.region));
    }

    private static Scalar partlyKnown(Opcode opcode, int flags, int width, Scalar left, Scalar right) {
        long mask = Scalar.mask(width);
        long mayBeSetLeft = (left.bits | left.open) & mask;
        long mayBeSetRight = (right.bits | right.open) & mask;
        boolean undef = left.isUndef() || right.isUndef();
        if (opcode.isBitwise()) {
            long open = left.open | right.open;
            if (opcode == Opcode.AND) {
                open &= mayBeSetLeft & mayBeSetRight;
            } else if (opcode == Opcode.OR) {
                open &= ~((left.bits & ~left.open) | (right.bits & ~right.open));
            }
            boolean mayOverlap = (flags & Flags.DISJOINT) != 0 && (mayBeSetLeft & mayBeSetRight) != 0;
            return mayOverlap
                    ? Scalar.POISON
                    : Scalar.partly(exactly(opcode, left.bits, right.bits), open & mask, undef);
        }
        if (opcode.isShift() && right.isExact()) {
            // A promise holds for every value if it holds with all open bits clear, with all set, and for them alone.
            Scalar cleared = narrow(opcode, flags, width, Scalar.of(left.bits & ~left.open), right);
            Scalar set = narrow(opcode, flags, width, Scalar.of(mayBeSetLeft), right);
            boolean signMayChange = (flags & Flags.NSW) != 0 && (left.open & mask) >>> (width - 1) != 0;
            if (cleared.isPoison() || set.isPoison() || signMayChange) {
                return Scalar.POISON;
            }
            return Scalar.partly(cleared.bits, cleared.bits ^ set.bits, undef);
        }
        return unknown(opcode, flags, width, left, right);
    }

    private static Scalar unknown(Opcode opcode, int flags, int width, Scalar left, Scalar right) {
        BigInteger largestAmount = right.isExact()
                ? right.unsigned()
                : Scalar.of((right.bits | right.open) & Scalar.mask(width)).unsigned();
        boolean mayShiftTooFar = opcode.isShift() && largestAmount.compareTo(BigInteger.valueOf(width)) >= 0;
        return flags != 0 || mayShiftTooFar ? Scalar.POISON : Scalar.anyOf(left, right);
    }

    /** A compare of integers, or of pointers by their addresses. */
    static Scalar compare(Predicate predicate, int flags, int width, Scalar left, Scalar right) {
        if (left.isPoison() || right.isPoison()) {
            return Scalar.POISON;
        }
        boolean sameSign = (flags & Flags.SAMESIGN) != 0;
        boolean signSuffices = left.kind == Scalar.Kind.NON_ZERO
                && right.isExact()
                && right.bits == 0
                && (predicate.isEquality() || left.open != -1);
        boolean sameRegion = left.region != null && left.region == right.region;
        if (!(left.isExact() && right.isExact()) && !sameRegion && !signSuffices) {
            boolean differ = width <= Long.SIZE && ((left.bits ^ right.bits) & ~left.open & ~right.open) != 0;
            if (sameSign) {
                return Scalar.POISON;
            }
            if (predicate.isEquality() && (differ || areApart(left, right) || areApart(right, left))) {
                return Scalar.of(predicate == Predicate.NE);
            }
            return Scalar.partly(0, 1, left.isUndef() || right.isUndef());
        }
        int unsigned;
        int signed;
        if (width <= Long.SIZE) {
            unsigned = Integer.signum(Long.compareUnsigned(left.bits, right.bits));
            signed = Integer.signum(Long.compare(left.signedBits(width), right.signedBits(width)));
        } else {
            unsigned = left.unsigned().compareTo(right.unsigned());
            signed = left.signed(width).compareTo(right.signed(width));
        }
        if (sameSign && unsigned != signed) {
            return Scalar.POISON;
        }
        return Scalar.of(
                switch (predicate) {
                    case EQ -> unsigned == 0;
                    case NE -> unsigned != 0;
                    case UGT -> unsigned > 0;
                    case UGE -> unsigned >= 0;
                    case ULT -> unsigned < 0;
                    case ULE -> unsigned <= 0;
                    case SGT -> signed > 0;
                    case SGE -> signed >= 0;
                    case SLT -> signed < 0;
                    default -> signed <= 0;
                });
    }

    /** Whether one points at a byte of its region, and the other is null or points at a byte of its own. */
    private static boolean areApart(Scalar one, Scalar other) {
        if (one.region == null || !one.region.contains(one.bits, 1)) {
            return false;
        }
        return other.region == null ? other.isExact() && other.bits == 0 : other.region.contains(other.bits, 1);
    }

    /** A trunc, zext or sext. Casts between pointers and integers are these too. */
    static Scalar resize(boolean signed, int flags, int from, int to, Scalar value) {
        if (value.isPoison() || (from == to && flags == 0)) {
            return value;
        }
        if (!value.isExact()) {
            if (flags != 0) {
                return Scalar.POISON;
            }
            if (from > Long.SIZE || to > Long.SIZE) {
                return Scalar.anyOf(value, value);
            }
            long open = resize(signed, 0, from, to, Scalar.of(value.open & Scalar.mask(from))).bits;
            return Scalar.partly(resize(signed, 0, from, to, Scalar.of(value.bits)).bits, open, value.isUndef());
        }
        if (from <= Long.SIZE && to <= Long.SIZE) {
            Scalar result = Scalar.of((signed ? value.signedBits(from) : value.bits) & Scalar.mask(to));
            boolean broken = ((flags & Flags.NNEG) != 0 && value.signedBits(from) < 0)
                    || ((flags & Flags.NUW) != 0 && result.bits != value.bits)
                    || ((flags & Flags.NSW) != 0 && result.signedBits(to) != value.signedBits(from));
            return broken ? Scalar.POISON : result;
        }
        Scalar result = Scalar.wrap(signed ? value.signed(from) : value.unsigned(), to);
        boolean broken = ((flags & Flags.NNEG) != 0 && value.signed(from).signum() < 0)
                || ((flags & Flags.NUW) != 0 && !result.unsigned().equals(value.unsigned()))
                || ((flags & Flags.NSW) != 0 && !result.signed(to).equals(value.signed(from)));
        return broken ? Scalar.POISON : result;
    }
}
