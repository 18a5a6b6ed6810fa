package dev.irmill.x86.select;

import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import org.jspecify.annotations.Nullable;

/**
 * Puts an {@code i1} into the flags. A compare is done again at each user, which is cheaper than keeping its result.
 */
final class Conditions {
    private final Selection selection;
    private final Values values;
    private final Accesses accesses;
    private final X87Selector x87;
    private final RuleSelector rules;
    private final Emitter out;

    Conditions(Selection selection, Values values, Accesses accesses, X87Selector x87, RuleSelector rules) {
        this.rules = rules;
        this.selection = selection;
        this.values = values;
        this.accesses = accesses;
        this.x87 = x87;
        out = selection.out;
    }

    /** Sets the flags, and returns the condition that then holds exactly if the value is true. */
    Condition test(Value value) {
        return isNot(value) ? testPositive(((Instruction) value).operand(0)).inverse() : testPositive(value);
    }

    /** As {@link #test}, with a condition that one instruction can read. */
    Condition testSimply(Value value) {
        Condition condition = test(value);
        return condition.isCompound() ? testRegister(out.materialize(condition), Op.LONG) : condition;
    }

    static boolean isNot(Value value) {
        return value.is(Opcode.XOR) && ((Instruction) value).operand(1) instanceof ConstantInt one && one.isAllOnes();
    }

    private Condition testPositive(Value value) {
        if (value instanceof Instruction instruction) {
            if (instruction.opcode().isCompare() && isWorthRepeating(instruction)) {
                return compare(instruction);
            }
            if (instruction.opcode() == Opcode.TRUNC
                    && instruction.block() == selection.root().block()) {
                out.emit(Op.TEST_IMMEDIATE.code(Op.BYTE), Operand.immediate(1), accesses.exact(instruction.operand(0)));
                return Condition.NE;
            }
            Condition left = conditionLeftBy(instruction);
            if (left != null) {
                return left;
            }
        }
        return testRegister(values.register(value), Op.LONG);
    }

    private boolean isWorthRepeating(Instruction compare) {
        if (StrictFloat.isStrict(compare)) {
            return false;
        }
        return compare.operand(1) instanceof Constant || selection.folding.isNear(compare, selection.root());
    }

    /** If this is the flag of an overflow intrinsic or {@code cmpxchg} just before the root: where it still stands. */
    private @Nullable Condition conditionLeftBy(Instruction extraction) {
        if (extraction.opcode() != Opcode.EXTRACT_VALUE || extraction.indices().get(0) != 1 || out.hasWrittenFlags()) {
            return null;
        }
        Instruction before = selection.root().previous();
        while (before != null
                && (before.opcode() == Opcode.EXTRACT_VALUE || (isNot(before) && !values.isNeeded(before)))) {
            before = before.previous();
        }
        if (before == null || before != extraction.operand(0)) {
            return null;
        }
        Condition condition = flagOf(before);
        if (condition != null) {
            values.demand(before);
        }
        return condition;
    }

    /** The condition that the instruction's second result is read from; null if it is no such instruction. */
    static @Nullable Condition flagOf(Instruction instruction) {
        if (instruction.opcode() == Opcode.CMPXCHG) {
            return Condition.E;
        }
        return switch (instruction.intrinsic()) {
            case UADD_WITH_OVERFLOW, USUB_WITH_OVERFLOW -> Condition.B;
            case SADD_WITH_OVERFLOW, SSUB_WITH_OVERFLOW, SMUL_WITH_OVERFLOW, UMUL_WITH_OVERFLOW -> Condition.O;
            default -> null;
        };
    }

    private Condition testRegister(int register, int size) {
        out.emit(Op.TEST.code(size), Operand.use(register), Operand.use(register));
        return Condition.NE;
    }

    Condition compare(Instruction compare) {
        if (compare.opcode() == Opcode.FCMP) {
            return compareFloats(compare);
        }
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        Predicate predicate = compare.predicate();
        boolean swap =
                Values.isImmediate(left) || (selection.matchLoad(right) != null && selection.matchLoad(left) == null);
        return swap ? compare(predicate.swapped(), right, left) : compare(predicate, left, right);
    }

    private Condition compare(Predicate predicate, Value left, Value right) {
        int size = Emitter.sizeOf(left.type());
        if (Values.isImmediate(right)) {
            Condition condition = compareWithZero(predicate, left, Values.immediate(right));
            if (condition != null) {
                return condition;
            }
            boolean widens = size == Op.WORD && !predicate.isSigned() && selection.upperBits.isZeroExtended(left);
            if (widens && right instanceof ConstantInt number && number.signed() != (byte) number.signed()) {
                // A 16-bit immediate stalls the decoder.
                out.emit(Op.CMP.code(Op.LONG), Operand.immediate(number.unsigned()), values.use(left));
                return Condition.of(predicate);
            }
        }
        long source = accesses.source(right);
        out.emit(Op.CMP.code(size), source, accesses.exact(left));
        return Condition.of(predicate);
    }

    /** Uses {@code test} or {@code bt}; null if neither serves. */
    private @Nullable Condition compareWithZero(Predicate predicate, Value left, long right) {
        Condition condition = switch (predicate) {
            case EQ, NE, SLE -> right == 0 ? Condition.of(predicate) : null;
            case SLT -> right == 0 ? Condition.S : right == 1 ? Condition.LE : null;
            case SGT -> right == 0 ? Condition.G : right == -1 ? Condition.NS : null;
            case UGT -> right == 0 ? Condition.NE : null;
            case SGE -> right == 0 ? Condition.NS : null;
            default -> null;
        };
        if (condition == null || selection.matchLoad(left) != null) {
            return null;
        }
        Condition flag = predicate.isEquality() ? rules.setFlags(left) : null;
        if (flag != null) {
            return predicate == Predicate.NE ? flag : flag.inverse();
        }
        Instruction and = selection.match(left, Opcode.AND);
        if (and != null && predicate.isEquality()) {
            Condition nonZero = testBits(and.operand(0), and.operand(1));
            return predicate == Predicate.NE ? nonZero : nonZero.inverse();
        }
        testRegister(values.register(left), Emitter.sizeOf(left.type()));
        return condition;
    }

    /** Returns the condition under which two values have a bit in common. */
    private Condition testBits(Value left, Value right) {
        int size = Emitter.sizeOf(left.type());
        if (right instanceof ConstantInt mask) {
            Instruction shift = mask.isOne() ? selection.match(left, Opcode.LSHR) : null;
            if (shift != null && !(shift.operand(1) instanceof Constant)) {
                return testBit(shift.operand(0), shift.operand(1));
            }
            if (testMask(left, mask.unsigned(), size)) {
                return Condition.NE;
            }
            if (Long.bitCount(mask.unsigned()) == 1) {
                long bit = Operand.immediate(Long.numberOfTrailingZeros(mask.unsigned()));
                out.emit(Op.BT_IMMEDIATE.code(Op.QUAD), bit, values.use(left));
                return Condition.B;
            }
        }
        for (int side = 0; side < 2; side++) {
            Instruction shift = selection.match(side == 0 ? left : right, Opcode.SHL);
            if (shift != null && shift.operand(0) instanceof ConstantInt one && one.isOne()) {
                return testBit(side == 0 ? right : left, shift.operand(1));
            }
        }
        long source = values.use(right);
        out.emit(Op.TEST.code(size), source, accesses.exact(left));
        return Condition.NE;
    }

    /** Tests with the narrowest immediate that covers the mask, if any does. */
    private boolean testMask(Value value, long mask, int size) {
        int skipped = Long.numberOfTrailingZeros(mask | Long.MIN_VALUE) / Byte.SIZE;
        long shifted = mask >>> (skipped * Byte.SIZE);
        boolean inMemory = selection.matchLoad(value) != null;
        if (inMemory && shifted >>> Byte.SIZE == 0 && mask != 0) {
            Rm address = accesses.exact(value).plus(skipped);
            out.emit(Op.TEST_IMMEDIATE.code(Op.BYTE), Operand.immediate((byte) shifted), address);
        } else if (mask >>> Byte.SIZE == 0) {
            out.emit(Op.TEST_IMMEDIATE.code(Op.BYTE), Operand.immediate((byte) mask), accesses.exact(value));
        } else if (mask >>> Integer.SIZE == 0) {
            out.emit(Op.TEST_IMMEDIATE.code(Op.LONG), Operand.immediate(Values.lowHalf(mask)), accesses.working(value));
        } else if (mask == (int) mask) {
            out.emit(Op.TEST_IMMEDIATE.code(size), Operand.immediate(mask), accesses.exact(value));
        } else {
            return false;
        }
        return true;
    }

    private Condition testBit(Value bits, Value position) {
        out.emit(Op.BT.code(Emitter.workingSizeOf(bits.type())), values.use(position), values.use(bits));
        return Condition.B;
    }

    /**
     * An unordered result sets the zero, parity and carry flags, so only "above" and its inverse exclude or include it.
     */
    private Condition compareFloats(Instruction compare) {
        Predicate predicate = compare.predicate();
        if (predicate == Predicate.F_TRUE || predicate == Predicate.F_FALSE) {
            return testRegister(values.number(predicate == Predicate.F_TRUE ? 1 : 0), Op.LONG);
        }
        boolean swap = switch (predicate) {
            case F_OLT, F_OLE, F_UGT, F_UGE -> true;
            default -> false;
        };
        Value left = compare.operand(swap ? 1 : 0);
        Value right = compare.operand(swap ? 0 : 1);
        boolean signaling = StrictFloat.isSignaling(compare);
        if (X87Selector.isExtended(left.type())) {
            x87.compare(left, right, signaling);
        } else {
            boolean single = left.type().scalarBits() == Float.SIZE;
            Op op = signaling ? (single ? Op.COMISS : Op.COMISD) : (single ? Op.UCOMISS : Op.UCOMISD);
            long first = values.use(left);
            out.emit(op.code(), first, accesses.exact(right));
        }
        return switch (swap ? predicate.swapped() : predicate) {
            case F_OGT -> Condition.A;
            case F_OGE -> Condition.AE;
            case F_ULT -> Condition.B;
            case F_ULE -> Condition.BE;
            case F_ONE -> Condition.NE;
            case F_UEQ -> Condition.E;
            case F_ORD -> Condition.NP;
            case F_UNO -> Condition.P;
            case F_OEQ -> Condition.E_AND_NP;
            default -> Condition.NE_OR_P;
        };
    }
}
