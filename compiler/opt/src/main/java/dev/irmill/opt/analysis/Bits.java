package dev.irmill.opt.analysis;

/** Arithmetic on integers of 1 to 64 bits. Unsigned ones are held zero-extended and signed ones sign-extended. */
public final class Bits {
    private Bits() {}

    /** The low {@code count} bits set, for a count from 0 to 64. */
    public static long mask(int count) {
        return count >= Long.SIZE ? -1L : (1L << count) - 1;
    }

    public static long signBit(int width) {
        return 1L << (width - 1);
    }

    public static long signExtend(long value, int width) {
        int spare = Long.SIZE - width;
        return (value << spare) >> spare;
    }

    public static long minSigned(int width) {
        return -1L << (width - 1);
    }

    public static long maxSigned(int width) {
        return ~minSigned(width);
    }

    /** The unsigned {@code <}. */
    public static boolean below(long left, long right) {
        return left + Long.MIN_VALUE < right + Long.MIN_VALUE;
    }

    public static long minUnsigned(long left, long right) {
        return below(left, right) ? left : right;
    }

    public static long maxUnsigned(long left, long right) {
        return below(left, right) ? right : left;
    }

    /** The highest set bit and all below it. */
    public static long fillDown(long value) {
        return value == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(value);
    }

    public static int leadingZeros(long value, int width) {
        return Long.numberOfLeadingZeros(value) - (Long.SIZE - width);
    }

    public static boolean isPowerOfTwo(long value) {
        return Long.bitCount(value) == 1;
    }

    public static long reverse(long value, int width) {
        return Long.reverse(value) >>> (Long.SIZE - width);
    }

    public static long reverseBytes(long value, int width) {
        return Long.reverseBytes(value) >>> (Long.SIZE - width);
    }

    public static boolean unsignedAddOverflows(long left, long right, int width) {
        return below((left + right) & mask(width), left);
    }

    public static boolean signedAddOverflows(long left, long right, int width) {
        long sum = signExtend(left + right, width);
        return ((sum ^ left) & (sum ^ right)) < 0;
    }

    public static boolean signedSubOverflows(long left, long right, int width) {
        long difference = signExtend(left - right, width);
        return ((left ^ right) & (left ^ difference)) < 0;
    }

    public static boolean unsignedMulOverflows(long left, long right, int width) {
        long high = Math.multiplyHigh(left, right) + ((left >> 63) & right) + ((right >> 63) & left);
        return high != 0 || ((left * right) & ~mask(width)) != 0;
    }

    public static boolean signedMulOverflows(long left, long right, int width) {
        long low = left * right;
        return Math.multiplyHigh(left, right) != low >> 63 || signExtend(low, width) != low;
    }

    public static long saturatingAdd(long left, long right, int width) {
        return signedAddOverflows(left, right, width) ? signedLimit(left < 0, width) : left + right;
    }

    public static long saturatingSub(long left, long right, int width) {
        return signedSubOverflows(left, right, width) ? signedLimit(left < 0, width) : left - right;
    }

    public static long saturatingMul(long left, long right, int width) {
        return signedMulOverflows(left, right, width) ? signedLimit((left ^ right) < 0, width) : left * right;
    }

    public static long saturatingUnsignedAdd(long left, long right, int width) {
        return unsignedAddOverflows(left, right, width) ? mask(width) : left + right;
    }

    public static long saturatingUnsignedSub(long left, long right) {
        return below(left, right) ? 0 : left - right;
    }

    public static long saturatingUnsignedMul(long left, long right, int width) {
        return unsignedMulOverflows(left, right, width) ? mask(width) : left * right;
    }

    private static long signedLimit(boolean negative, int width) {
        return negative ? minSigned(width) : maxSigned(width);
    }
}
