package dev.irmill.opt.analysis;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;

/** Decides integer compares from ranges and from how one operand is built on the other, as {@code x & y <= x}. */
public final class Orderings {
    private static final int MAX_DEPTH = 2;

    private final ValueFacts facts;
    private final boolean signed;

    private Orderings(ValueFacts facts, boolean signed) {
        this.facts = facts;
        this.signed = signed;
    }

    public static Truth decide(Predicate predicate, Value left, Value right, ValueFacts facts) {
        return Truth.ofOutcomes(predicate, outcomes(left, right, predicate.isSigned(), facts));
    }

    /** The {@link Predicate#outcomes() outcomes} that comparing two integers or pointers can have. */
    public static int outcomes(Value left, Value right, boolean signed, ValueFacts facts) {
        if (left == right) {
            return Predicate.EQUAL;
        }
        int possible = Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;
        if (ValueFacts.tracks(left.type())) {
            possible = facts.of(left).outcomes(facts.of(right), signed);
            if (right instanceof Constant) {
                return possible;
            }
        } else if (Forms.isZero(right)) {
            possible &= signed ? possible : ~Predicate.LESS;
            return facts.isNonZero(left) ? possible & ~Predicate.EQUAL : possible;
        }
        if (!left.type().scalar().isInt()) {
            return possible;
        }
        Orderings orderings = new Orderings(facts, signed);
        possible &= orderings.ofSums(left, right);
        possible &= orderings.bound(left, right, 0);
        possible &= mirrored(orderings.bound(right, left, 0));
        boolean differ = orderings.isOffsetFrom(left, right) || orderings.isOffsetFrom(right, left);
        return differ ? possible & ~Predicate.EQUAL : possible;
    }

    /** The outcomes with the operands exchanged. */
    public static int mirrored(int outcomes) {
        int less = (outcomes & Predicate.GREATER) != 0 ? Predicate.LESS : 0;
        int greater = (outcomes & Predicate.LESS) != 0 ? Predicate.GREATER : 0;
        return (outcomes & ~(Predicate.LESS | Predicate.GREATER)) | less | greater;
    }

    /** The outcomes of {@code a ? c}, given those of {@code a ? b} and {@code b ? c}. */
    static int chain(int first, int second) {
        int either = first | second;
        int directions = either & (Predicate.LESS | Predicate.GREATER);
        boolean opposed = ((first & Predicate.LESS) != 0 && (second & Predicate.GREATER) != 0)
                || ((first & Predicate.GREATER) != 0 && (second & Predicate.LESS) != 0);
        return directions | (opposed ? Predicate.EQUAL : first & second & Predicate.EQUAL);
    }

    /** The outcomes of comparing a value with another, by following the first's operands. */
    private int bound(Value value, Value other, int depth) {
        if (value == other) {
            return Predicate.EQUAL;
        }
        int possible = Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;
        if (depth >= MAX_DEPTH || !(value instanceof Instruction instruction)) {
            return possible;
        }
        if (!instruction.opcode().isIntBinary() && !isBinaryIntrinsic(instruction)) {
            return possible;
        }
        for (int i = 0; i < 2; i++) {
            int step = againstOperand(instruction, i);
            if ((step & Predicate.LESS) == 0 || (step & Predicate.GREATER) == 0) {
                Value operand = instruction.operand(i);
                int rest = bound(operand, other, depth + 1) & mirrored(bound(other, operand, depth + 1));
                possible &= chain(step, rest);
            }
        }
        return possible;
    }

    private static boolean isBinaryIntrinsic(Instruction instruction) {
        return Forms.isIntegerIntrinsic(instruction) && instruction.argumentCount() == 2;
    }

    /** The outcomes of comparing an instruction with one of its own operands. */
    private int againstOperand(Instruction instruction, int index) {
        int any = Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;
        int atMost = Predicate.LESS | Predicate.EQUAL;
        int atLeast = Predicate.GREATER | Predicate.EQUAL;
        Value other = instruction.operand(1 - index);
        boolean exact = instruction.has(signed ? Flags.NSW : Flags.NUW);
        return switch (instruction.opcode()) {
            case ADD -> exact ? signOf(other) : any;
            case SUB -> exact && index == 0 ? mirrored(signOf(other)) : any;
            case AND -> !signed || facts.of(other).isNegative() ? atMost : any;
            case OR -> !signed || facts.of(other).isNonNegative() ? atLeast : any;
            case LSHR, UDIV -> !signed && index == 0 ? atMost : any;
            case UREM -> signed ? any : (index == 0 ? atMost : Predicate.LESS);
            case SHL -> !signed && exact && index == 0 ? atLeast : any;
            case CALL ->
                switch (instruction.intrinsic()) {
                    case UMIN -> signed ? any : atMost;
                    case UMAX, UADD_SAT -> signed ? any : atLeast;
                    case USUB_SAT -> !signed && index == 0 ? atMost : any;
                    case SMIN -> signed ? atMost : any;
                    case SMAX -> signed ? atLeast : any;
                    default -> any;
                };
            default -> any;
        };
    }

    /** Two exact sums with a term in common compare as their other terms do. */
    private int ofSums(Value left, Value right) {
        if (left instanceof Instruction first
                && right instanceof Instruction second
                && isExactSum(first)
                && isExactSum(second)
                && first.operand(0) == second.operand(0)) {
            return facts.of(first.operand(1)).outcomes(facts.of(second.operand(1)), signed);
        }
        return Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;
    }

    private boolean isExactSum(Instruction sum) {
        return sum.has(Flags.DISJOINT) || (sum.opcode() == Opcode.ADD && sum.has(signed ? Flags.NSW : Flags.NUW));
    }

    private int signOf(Value value) {
        IntFacts known = facts.of(value);
        return known.outcomes(IntFacts.constant(known.width(), 0), signed);
    }

    private boolean isOffsetFrom(Value value, Value base) {
        if (!(value instanceof Instruction instruction)) {
            return false;
        }
        Value offset = switch (instruction.opcode()) {
            case ADD, XOR -> Forms.otherOperand(instruction, base);
            case SUB -> instruction.operand(0) == base ? instruction.operand(1) : null;
            default -> null;
        };
        return offset != null && facts.isNonZero(offset);
    }
}
