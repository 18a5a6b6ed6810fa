package dev.irmill.prove.semantics;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;

/** The integer instructions, on one lane. */
public final class Integers {
    private Integers() {}

    public static Lane binary(Opcode opcode, FlagSet flags, Lane left, Lane right) {
        Expr a = left.bits();
        Expr b = right.bits();
        Op op = operationOf(opcode);
        Expr result = a.apply(op, b);
        Expr broken = switch (opcode) {
            case ADD, SUB, MUL, SHL ->
                flags.has(Flags.NUW)
                        .and(overflows(op, a, b, false))
                        .or(flags.has(Flags.NSW).and(overflows(op, a, b, true)));
            case UDIV, SDIV -> {
                Expr remainder = a.apply(opcode == Opcode.UDIV ? Op.UREM : Op.SREM, b);
                yield flags.has(Flags.EXACT).and(remainder.eq(0).not());
            }
            case LSHR, ASHR ->
                flags.has(Flags.EXACT).and(result.apply(Op.SHL, b).ne(a));
            case OR -> flags.has(Flags.DISJOINT).and(a.and(b).eq(0).not());
            default -> a.pool().truth(false);
        };
        if (opcode.isShift()) {
            broken = broken.or(b.isBelow(b.width()).not());
        }
        return new Lane(result, left.poison().or(right.poison()).or(broken));
    }

    private static Op operationOf(Opcode opcode) {
        return switch (opcode) {
            case AND -> Op.BIT_AND;
            case OR -> Op.BIT_OR;
            case XOR -> Op.BIT_XOR;
            default -> Op.valueOf(opcode.name());
        };
    }

    /** When a division or remainder has undefined behavior. */
    static Expr traps(Opcode opcode, Lane dividend, Lane divisor) {
        Expr traps = divisor.poison().or(divisor.bits().eq(0));
        if (opcode == Opcode.UDIV || opcode == Opcode.UREM) {
            return traps;
        }
        Expr least = dividend.bits().eq(traps.pool().signBit(dividend.width()));
        return traps.or(divisor.bits().eq(-1).and(least.or(dividend.poison())));
    }

    /** Whether the exact result of an addition, subtraction, multiplication or left shift does not fit. */
    public static Expr overflows(Op op, Expr a, Expr b, boolean signed) {
        Expr result = a.apply(op, b);
        return switch (op) {
            case ADD -> signed ? result.slt(a).ne(b.isNegative()) : result.ult(a);
            case SUB -> signed ? result.isNegative().ne(a.slt(b)) : a.ult(b);
            case MUL ->
                b.width() > 1 && b.equals(b.like(1))
                        ? a.pool().truth(false)
                        : a.test(signed ? Op.SMUL_OVERFLOWS : Op.UMUL_OVERFLOWS, b);
            default -> result.apply(signed ? Op.ASHR : Op.LSHR, b).ne(a);
        };
    }

    public static Expr holds(Predicate predicate, Expr a, Expr b) {
        Op less = predicate.isSigned() ? Op.SLT : Op.ULT;
        return switch (predicate) {
            case EQ -> a.eq(b);
            case NE -> a.ne(b);
            case ULT, SLT -> a.test(less, b);
            case UGT, SGT -> b.test(less, a);
            case ULE, SLE -> b.test(less, a).not();
            default -> a.test(less, b).not();
        };
    }

    static Lane compare(Predicate predicate, FlagSet flags, Lane left, Lane right) {
        Expr a = left.bits();
        Expr b = right.bits();
        Expr broken = flags.has(Flags.SAMESIGN).and(a.isNegative().ne(b.isNegative()));
        return new Lane(
                holds(predicate, a, b).toBits(1),
                left.poison().or(right.poison()).or(broken));
    }

    public static Lane resize(Opcode opcode, FlagSet flags, Lane value, int width) {
        Expr bits = value.bits();
        Expr result = bits.resize(width, opcode == Opcode.SEXT);
        Expr broken = flags.has(Flags.NNEG).and(bits.isNegative());
        if (opcode == Opcode.TRUNC) {
            broken = flags.has(Flags.NUW)
                    .and(result.resize(bits.width(), false).ne(bits))
                    .or(flags.has(Flags.NSW)
                            .and(result.resize(bits.width(), true).ne(bits)));
        }
        return new Lane(result, value.poison().or(broken));
    }
}
