package dev.irmill.opt.analysis;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** A condition that holds exactly when some bits of a value are ({@code equal}), or are not, as given. */
public record MaskCheck(Value subject, long mask, long bits, boolean equal) {
    /** Reads {@code (x & mask) == bits} and what amounts to it: sign tests, {@code x < 16}, a truncation to i1. */
    public static @Nullable MaskCheck of(Value condition) {
        if (!(condition instanceof Instruction test)) {
            return null;
        }
        if (test.opcode() == Opcode.TRUNC
                && Forms.isBoolean(test)
                && ValueFacts.tracks(test.operand(0).type())) {
            return new MaskCheck(test.operand(0), 1, 1, true);
        }
        ConstantInt bound = test.opcode() == Opcode.ICMP ? Forms.number(test.operand(1)) : null;
        if (bound == null) {
            return null;
        }
        Range range = Range.satisfying(test.predicate(), bound.unsigned(), bound.width());
        boolean equal = isAlignedBlock(range);
        Range block = equal ? range : range.complement();
        if (!isAlignedBlock(block)) {
            return null;
        }
        Value subject = test.operand(0);
        long mask = ~block.span() & Bits.mask(bound.width());
        Instruction trunc = Forms.as(subject, Opcode.TRUNC);
        if (trunc != null && ValueFacts.tracks(trunc.operand(0).type())) {
            subject = trunc.operand(0);
        }
        Instruction and = Forms.as(subject, Opcode.AND);
        ConstantInt kept = and == null ? null : Forms.number(and.operand(1));
        if (and != null && kept != null && (block.first() & ~kept.unsigned()) == 0) {
            subject = and.operand(0);
            mask &= kept.unsigned();
        }
        return new MaskCheck(subject, mask, block.first(), true).when(equal);
    }

    private static boolean isAlignedBlock(Range range) {
        long span = range.span();
        return !range.isEmpty() && !range.isFull() && (span & (span + 1)) == 0 && (range.first() & span) == 0;
    }

    /** This test or its opposite. The test of a single bit is always an equality. */
    public MaskCheck when(boolean truth) {
        if (truth) {
            return this;
        }
        if (equal && Bits.isPowerOfTwo(mask)) {
            return new MaskCheck(subject, mask, bits ^ mask, true);
        }
        return new MaskCheck(subject, mask, bits, !equal);
    }

    /** What this test's holding says about another of the same subject. */
    public Truth implies(MaskCheck other) {
        boolean agree = ((bits ^ other.bits) & mask & other.mask) == 0;
        if (!equal) {
            return agree && (mask & ~other.mask) == 0 ? Truth.of(!other.equal) : Truth.UNKNOWN;
        }
        if (!agree) {
            return Truth.of(!other.equal);
        }
        return (other.mask & ~mask) == 0 ? Truth.of(other.equal) : Truth.UNKNOWN;
    }

    /** The one test that holds when both do, of the same subject; null if there is none. */
    public @Nullable MaskCheck and(MaskCheck other) {
        if (!equal) {
            return other.equal ? other.and(this) : null;
        }
        if (((bits ^ other.bits) & mask & other.mask) != 0) {
            return null;
        }
        // Where this test settles all but one of the other's bits, that one must make the difference.
        long open = other.mask & ~mask;
        if (!other.equal && !Bits.isPowerOfTwo(open)) {
            return null;
        }
        return new MaskCheck(subject, mask | open, bits | ((other.equal ? other.bits : ~other.bits) & open), true);
    }
}
