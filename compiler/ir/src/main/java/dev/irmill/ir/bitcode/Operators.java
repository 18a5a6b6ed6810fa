package dev.irmill.ir.bitcode;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import java.util.List;

/** The numbers of operators, predicates and flags, which instructions and constant expressions share. */
final class Operators {
    static final List<Opcode> CASTS = List.of(
            Opcode.TRUNC,
            Opcode.ZEXT,
            Opcode.SEXT,
            Opcode.FPTOUI,
            Opcode.FPTOSI,
            Opcode.UITOFP,
            Opcode.SITOFP,
            Opcode.FPTRUNC,
            Opcode.FPEXT,
            Opcode.PTRTOINT,
            Opcode.INTTOPTR,
            Opcode.BITCAST,
            Opcode.ADDRSPACECAST,
            Opcode.PTRTOADDR);

    private static final List<Opcode> BINARY = List.of(
            Opcode.ADD,
            Opcode.SUB,
            Opcode.MUL,
            Opcode.UDIV,
            Opcode.SDIV,
            Opcode.UREM,
            Opcode.SREM,
            Opcode.SHL,
            Opcode.LSHR,
            Opcode.ASHR,
            Opcode.AND,
            Opcode.OR,
            Opcode.XOR);

    private static final int FIRST_INTEGER_PREDICATE = 32;

    // The flag that each bit stands for, from the lowest.
    private static final int[] WRAPPING = {Flags.NUW, Flags.NSW};
    private static final int[] EXACT = {Flags.EXACT};
    private static final int[] DISJOINT = {Flags.DISJOINT};
    private static final int[] NOT_NEGATIVE = {Flags.NNEG};
    private static final int[] SAME_SIGN = {Flags.SAMESIGN};
    private static final int[] OFFSET = {Flags.INBOUNDS, Flags.NUSW, Flags.NUW};
    private static final int[] FAST_MATH = {
        Flags.FAST, Flags.NNAN, Flags.NINF, Flags.NSZ, Flags.ARCP, Flags.CONTRACT, Flags.AFN, Flags.REASSOC
    };
    private static final int[] NONE = {};

    private Operators() {}

    /** The floating-point operators have the numbers of the signed ones. */
    static Opcode takeBinary(Fields fields, Type type) {
        Opcode opcode = fields.takeFrom(BINARY, "binary operator");
        if (!type.scalar().isFloat()) {
            return opcode;
        }
        return switch (opcode) {
            case ADD -> Opcode.FADD;
            case SUB -> Opcode.FSUB;
            case MUL -> Opcode.FMUL;
            case SDIV -> Opcode.FDIV;
            case SREM -> Opcode.FREM;
            default -> opcode;
        };
    }

    static Predicate takePredicate(Fields fields) {
        long number = fields.take();
        int firstInteger = Predicate.EQ.ordinal();
        if (number >= 0 && number < firstInteger) {
            return Predicate.ofOrdinal((int) number);
        }
        int count = Predicate.SLE.ordinal() + 1 - firstInteger;
        return Predicate.ofOrdinal(firstInteger + Fields.index(number - FIRST_INTEGER_PREDICATE, count, "predicate"));
    }

    static int flags(Opcode opcode, long bits) {
        if (bits == 0) {
            return 0;
        }
        int[] meanings = switch (opcode) {
            case ADD, SUB, MUL, SHL, TRUNC -> WRAPPING;
            case UDIV, SDIV, LSHR, ASHR -> EXACT;
            case OR -> DISJOINT;
            case ZEXT, UITOFP -> NOT_NEGATIVE;
            case ICMP -> SAME_SIGN;
            case GEP -> OFFSET;
            case FADD, FSUB, FMUL, FDIV, FREM, FNEG, FCMP, FPTRUNC, FPEXT, PHI, SELECT, CALL -> FAST_MATH;
            default -> NONE;
        };
        int flags = 0;
        for (int i = 0; i < meanings.length; i++) {
            flags |= (bits >>> i & 1) != 0 ? meanings[i] : 0;
        }
        return flags;
    }
}
