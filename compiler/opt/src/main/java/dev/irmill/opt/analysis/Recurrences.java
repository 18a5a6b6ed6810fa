package dev.irmill.opt.analysis;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Opcode;

/** The facts of a loop's variable that starts somewhere and is changed by one operation each time round. */
final class Recurrences {
    private Recurrences() {}

    static IntFacts facts(IntFacts start, Opcode opcode, int flags, IntFacts step) {
        int width = start.width();
        long zeros = 0;
        long ones = 0;
        long umin = 0;
        long umax = start.mask();
        long smin = Bits.minSigned(width);
        long smax = Bits.maxSigned(width);
        boolean nuw = (flags & Flags.NUW) != 0;
        boolean nsw = (flags & Flags.NSW) != 0;
        switch (opcode) {
            case ADD, SUB -> {
                boolean adds = opcode == Opcode.ADD;
                long untouched = Bits.mask(step.trailingZeros());
                zeros = start.zeros() & untouched;
                ones = start.ones() & untouched;
                umin = nuw && adds ? start.umin() : umin;
                umax = nuw && !adds ? start.umax() : umax;
                smin = nsw && (adds ? step.isNonNegative() : step.smax() <= 0) ? start.smin() : smin;
                smax = nsw && (adds ? step.smax() <= 0 : step.isNonNegative()) ? start.smax() : smax;
            }
            case MUL, SHL -> {
                boolean shifts = opcode == Opcode.SHL;
                zeros = Bits.mask(start.trailingZeros());
                umin = (nuw || nsw) && start.isNonZero() && (shifts || step.isNonZero()) ? 1 : 0;
                smin = nsw && start.isNonNegative() && (shifts || step.isNonNegative()) ? 0 : smin;
            }
            case LSHR, UDIV, UREM -> umax = start.umax();
            case ASHR -> {
                smin = Math.min(start.smin(), 0);
                smax = Math.max(start.smax(), -1);
            }
            case AND -> zeros = start.zeros();
            case OR, XOR -> {
                zeros = start.zeros() & step.zeros();
                ones = opcode == Opcode.OR ? start.ones() : 0;
            }
            default -> {}
        }
        return IntFacts.of(width, zeros, ones, umin, umax, smin, smax);
    }
}
