package dev.irmill.ir;

/**
 * The numbers by which stored hashes know the IR's choices, whatever order the enums are declared in. A new constant
 * takes the next free number, and no number ever changes.
 */
final class StableNumbers {
    private StableNumbers() {}

    static int of(Predicate predicate) {
        return switch (predicate) {
            case F_FALSE -> 0;
            case F_OEQ -> 1;
            case F_OGT -> 2;
            case F_OGE -> 3;
            case F_OLT -> 4;
            case F_OLE -> 5;
            case F_ONE -> 6;
            case F_ORD -> 7;
            case F_UNO -> 8;
            case F_UEQ -> 9;
            case F_UGT -> 10;
            case F_UGE -> 11;
            case F_ULT -> 12;
            case F_ULE -> 13;
            case F_UNE -> 14;
            case F_TRUE -> 15;
            case EQ -> 16;
            case NE -> 17;
            case UGT -> 18;
            case UGE -> 19;
            case ULT -> 20;
            case ULE -> 21;
            case SGT -> 22;
            case SGE -> 23;
            case SLT -> 24;
            case SLE -> 25;
        };
    }

    static int of(Ordering ordering) {
        return switch (ordering) {
            case NOT_ATOMIC -> 0;
            case UNORDERED -> 1;
            case MONOTONIC -> 2;
            case ACQUIRE -> 3;
            case RELEASE -> 4;
            case ACQ_REL -> 5;
            case SEQ_CST -> 6;
        };
    }

    static int of(RmwOperation operation) {
        return switch (operation) {
            case XCHG -> 0;
            case ADD -> 1;
            case SUB -> 2;
            case AND -> 3;
            case NAND -> 4;
            case OR -> 5;
            case XOR -> 6;
            case MAX -> 7;
            case MIN -> 8;
            case UMAX -> 9;
            case UMIN -> 10;
            case FADD -> 11;
            case FSUB -> 12;
            case FMAX -> 13;
            case FMIN -> 14;
            case UINC_WRAP -> 15;
            case UDEC_WRAP -> 16;
            case USUB_COND -> 17;
            case USUB_SAT -> 18;
            case FMAXIMUM -> 19;
            case FMINIMUM -> 20;
        };
    }
}
