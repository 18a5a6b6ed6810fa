package dev.irmill.opt.peephole.bits;

import dev.irmill.ir.Attributes;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/**
 * Simplifies operands of which the user reads only some bits.
 *
 * <p>An operand with other uses can only be bypassed. One without can be changed in the bits that nobody reads, and
 * every instruction between it and the root then loses its flags, which spoke of those bits too.
 */
public final class DemandedBits {
    private static final int MAX_DEPTH = 5;

    private final Rewriter rewriter;
    private final ValueFacts facts;

    public DemandedBits(Rewriter rewriter) {
        this.rewriter = rewriter;
        this.facts = rewriter.facts();
    }

    public @Nullable Value combine(Instruction root) {
        if (!ValueFacts.tracks(root.type())
                || !ValueFacts.tracks(root.operand(0).type())) {
            return null;
        }
        boolean changed = reduceOperands(root, Bits.mask(root.type().scalarBits()), 0);
        return changed ? rewriter.fired(Rewrite.DEMANDED_BITS, root) : null;
    }

    /** An existing value that agrees with the instruction in these bits. */
    public static @Nullable Value bypass(Instruction instruction, long demanded, ValueFacts facts) {
        Opcode opcode = instruction.opcode();
        if (opcode.isBitwise() || opcode == Opcode.ADD || opcode == Opcode.SUB) {
            IntFacts left = facts.of(instruction.operand(0));
            IntFacts right = facts.of(instruction.operand(1));
            if ((demanded & ~unchangedBits(opcode, left, right)) == 0) {
                return instruction.operand(0);
            }
            return opcode != Opcode.SUB && (demanded & ~unchangedBits(opcode, right, left)) == 0
                    ? instruction.operand(1)
                    : null;
        }
        int width = instruction.type().scalarBits();
        if (opcode == Opcode.ASHR) {
            long signCopies =
                    ~Bits.mask(width - facts.of(instruction.operand(0)).signBits());
            if ((demanded & ~signCopies) == 0) {
                return instruction.operand(0);
            }
        }
        if (!(opcode.isShift() || opcode.isCast()) || !(instruction.operand(0) instanceof Instruction inner)) {
            return null;
        }
        long intact = 0;
        if (opcode.isCast()) {
            boolean roundTrip = inner.opcode() == Opcode.TRUNC && (opcode == Opcode.ZEXT || opcode == Opcode.SEXT);
            intact = roundTrip && inner.operand(0).type() == instruction.type()
                    ? Bits.mask(inner.type().scalarBits())
                    : 0;
        } else if (inner.opcode().isShift() && (inner.opcode() == Opcode.SHL) != (opcode == Opcode.SHL)) {
            int amount = Forms.shiftAmount(instruction);
            if (amount >= 0 && amount == Forms.shiftAmount(inner)) {
                intact = opcode == Opcode.SHL ? -1L << amount : Bits.mask(width - amount);
            }
        }
        return intact != 0 && (demanded & ~intact) == 0 ? inner.operand(0) : null;
    }

    /** The bits in which {@code kept op other} is sure to equal {@code kept}. */
    private static long unchangedBits(Opcode opcode, IntFacts kept, IntFacts other) {
        return switch (opcode) {
            case AND -> other.ones() | kept.zeros();
            case OR -> other.zeros() | kept.ones();
            case XOR -> other.zeros();
            default -> {
                boolean noCarry = opcode == Opcode.ADD && (kept.possibleOnes() & other.possibleOnes()) == 0;
                yield noCarry ? other.zeros() : Bits.mask(other.trailingZeros());
            }
        };
    }

    private boolean reduceOperands(Instruction user, long demanded, int depth) {
        int count = Forms.inputCount(user);
        for (int i = 0; i < count && count <= 3; i++) {
            Value operand = user.operand(i);
            if (!(operand instanceof Instruction || (depth > 0 && operand instanceof Constant))
                    || !ValueFacts.tracks(operand.type())) {
                continue;
            }
            long all = Bits.mask(operand.type().scalarBits());
            long wanted = demandedOf(user, i, demanded) & all;
            if (wanted == all) {
                continue;
            }
            Value reduced = operand instanceof Instruction inner
                    ? reduce(inner, wanted, depth)
                    : reduceConstant(user, operand, demanded);
            if (reduced != null) {
                user.clearFlags(Flags.POISON_GENERATING);
                rewriter.setOperand(user, i, reduced);
                return true;
            }
        }
        return false;
    }

    private @Nullable Value reduce(Instruction instruction, long demanded, int depth) {
        IntFacts known = facts.of(instruction);
        if ((demanded & ~(known.zeros() | known.ones())) == 0) {
            return Constants.integer(instruction.type(), known.ones());
        }
        Value bypassed = bypass(instruction, demanded, facts);
        if (bypassed != null || !instruction.hasOneUse() || depth >= MAX_DEPTH) {
            return bypassed;
        }
        Value cheaper = withoutSignCopies(instruction, demanded);
        if (cheaper != null) {
            return cheaper;
        }
        return instruction.opcode() != Opcode.PHI && reduceOperands(instruction, demanded, depth + 1)
                ? instruction
                : null;
    }

    private @Nullable Value withoutSignCopies(Instruction instruction, long demanded) {
        int width = instruction.type().scalarBits();
        Instruction unsigned = null;
        if (instruction.opcode() == Opcode.SEXT
                && (demanded & ~Bits.mask(instruction.operand(0).type().scalarBits())) == 0) {
            unsigned = Instructions.cast(Opcode.ZEXT, instruction.operand(0), instruction.type());
        } else if (instruction.opcode() == Opcode.ASHR) {
            int amount = Forms.shiftAmount(instruction);
            if (amount >= 0 && (demanded & ~Bits.mask(width - amount)) == 0) {
                unsigned = Instructions.binary(
                        Opcode.LSHR, instruction.operand(0), instruction.operand(1), instruction.flags());
            }
        }
        return unsigned == null ? null : rewriter.insertBefore(instruction, unsigned);
    }

    /**
     * An xor that flips every demanded bit is a not. Other constants stay: fewer bits seldom make a better immediate.
     */
    private static @Nullable Value reduceConstant(Instruction user, Value operand, long demanded) {
        ConstantInt number = Forms.number(operand);
        boolean flipsAll = user.opcode() == Opcode.XOR && number != null && (demanded & ~number.signed()) == 0;
        return flipsAll && !Forms.isAllOnes(operand) && Long.bitCount(demanded) > 1
                ? Constants.integer(operand.type(), -1)
                : null;
    }

    /** The bits of an operand on which these bits of the result depend. */
    private long demandedOf(Instruction user, int index, long demanded) {
        int width = user.operand(index).type().scalarBits();
        return switch (user.opcode()) {
            case AND -> demanded & ~facts.of(user.operand(1 - index)).zeros();
            case OR -> demanded & ~facts.of(user.operand(1 - index)).ones();
            case XOR, TRUNC, ZEXT -> demanded;
            case ADD, SUB -> Bits.fillDown(demanded);
            case MUL ->
                Bits.fillDown(demanded)
                        >>> Math.min(
                                width - 1, facts.of(user.operand(1 - index)).trailingZeros());
            case SHL, LSHR, ASHR -> index == 0 ? demandedOfShifted(user, demanded, width) : -1;
            case SEXT -> (demanded & ~Bits.mask(width)) != 0 ? demanded | Bits.signBit(width) : demanded;
            case SELECT -> index == 0 ? -1 : demanded;
            case ICMP -> index == 0 ? demandedByCompare(user) : -1;
            case CALL -> demandedOfArgument(user, index, demanded, width);
            default -> -1;
        };
    }

    private static long demandedOfShifted(Instruction shift, long demanded, int width) {
        int amount = Forms.shiftAmount(shift);
        if (shift.opcode() == Opcode.SHL) {
            return amount < 0 ? Bits.fillDown(demanded) : demanded >>> amount;
        }
        if (amount < 0) {
            return -Long.lowestOneBit(demanded);
        }
        boolean readsSign = shift.opcode() == Opcode.ASHR && (demanded & ~Bits.mask(width - amount)) != 0;
        return (demanded << amount) | (readsSign ? Bits.signBit(width) : 0);
    }

    /** In {@code x < 48} the low four bits cannot matter, and in a sign test only one does. */
    private static long demandedByCompare(Instruction compare) {
        ConstantInt bound = Forms.number(compare.operand(1));
        if (bound == null) {
            return -1;
        }
        long threshold = switch (compare.predicate()) {
            case ULT, SLT -> bound.signed();
            case UGT, SGT -> bound.signed() + 1;
            default -> 1;
        };
        return -Long.lowestOneBit(threshold | Bits.signBit(bound.width()));
    }

    private static long demandedOfArgument(Instruction call, int index, long demanded, int width) {
        if (!call.callSite().attributes().equals(Attributes.EMPTY)
                || !call.metadata().isEmpty()) {
            return -1;
        }
        return switch (call.intrinsic()) {
            case BSWAP -> Bits.reverseBytes(demanded, width);
            case BITREVERSE -> Bits.reverse(demanded, width);
            case FSHL -> {
                ConstantInt amount = Forms.number(call.operand(2));
                if (amount == null
                        || amount.signed() <= 0
                        || amount.signed() >= width
                        || call.operand(0) == call.operand(1)) {
                    yield -1;
                }
                yield index == 0
                        ? demanded >>> amount.signed()
                        : index == 1 ? demanded << (width - amount.signed()) : -1;
            }
            default -> -1;
        };
    }
}
