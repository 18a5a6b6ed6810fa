package dev.irmill.opt.vector;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.IntTransfer;
import dev.irmill.opt.analysis.ValueFacts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Finds the 32-bit arithmetic on extended bytes whose values all fit 16 bits, as most of what C does to pixels does.
 * Its vectors get 16-bit lanes, which hold each value as a signed number.
 */
final class NarrowLanes {
    private final Set<Instruction> narrow = new HashSet<>();
    private final Map<Value, IntFacts> ranges = new HashMap<>();
    private final ValueFacts facts;

    /** Takes instructions that will be widened, operands first. */
    NarrowLanes(Collection<Instruction> instructions, ValueFacts facts) {
        this.facts = facts;
        for (Instruction at : instructions) {
            if (canNarrow(at)) {
                narrow.add(at);
            }
        }
    }

    private boolean canNarrow(Instruction at) {
        if (at.is(Opcode.ZEXT) || at.is(Opcode.SEXT)) {
            return at.type().scalarBits() > Short.SIZE && at.operand(0).type().scalarBits() <= Short.SIZE && fits(at);
        }
        if (narrow.isEmpty()
                || !keepsMeaning(at)
                || at.operand(Lanes.inputs(at) - 1).type().isInt(1)) {
            return false;
        }
        boolean fed = false;
        for (int i = at.is(Opcode.SELECT) ? 1 : 0; i < Lanes.inputs(at); i++) {
            Value input = at.operand(i);
            fed |= narrow.contains(input);
            if (!narrow.contains(input) && !(input instanceof ConstantInt && fits(input))) {
                return false;
            }
        }
        return fed && (at.is(Opcode.ICMP) || fits(at));
    }

    private boolean keepsMeaning(Instruction at) {
        return switch (at.opcode()) {
            case ADD, SUB, MUL, AND, OR, XOR, SELECT, ICMP -> true;
            case SHL, ASHR, LSHR ->
                at.operand(1) instanceof ConstantInt count
                        && IntegerFolds.isBelow(count, Short.SIZE)
                        && (!at.is(Opcode.LSHR) || isNarrowAndUnsigned(at.operand(0)));
            case CALL ->
                switch (at.intrinsic()) {
                    case ABS, SMAX, SMIN, UMAX, UMIN -> true;
                    default -> false;
                };
            default -> false;
        };
    }

    private boolean isNarrowAndUnsigned(Value value) {
        return narrow.contains(value) && !mayBeNegative(value);
    }

    private boolean fits(Value value) {
        IntFacts range = rangeOf(value);
        return range.smin() >= Short.MIN_VALUE && range.smax() <= Short.MAX_VALUE;
    }

    /** The general facts look only a few operations deep. These are carried along from the extensions. */
    private IntFacts rangeOf(Value value) {
        IntFacts range = ranges.get(value);
        if (range == null) {
            range = facts.of(value);
            if (value instanceof Instruction at && (narrow.contains(at.operand(0)) || at.is(Opcode.SELECT))) {
                range = range.and(derived(at));
            }
            ranges.put(value, range);
        }
        return range;
    }

    private IntFacts derived(Instruction at) {
        if (at.opcode().isIntBinary()) {
            return IntTransfer.binary(at.opcode(), 0, rangeOf(at.operand(0)), rangeOf(at.operand(1)));
        }
        if (at.intrinsic() == Intrinsic.ABS) {
            IntFacts input = rangeOf(at.operand(0));
            return IntFacts.ofSigned(input.width(), 0, Math.max(input.smax(), -input.smin()));
        }
        int first = at.is(Opcode.SELECT) ? 1 : 0;
        return at.opcode().isCast() ? facts.of(at) : rangeOf(at.operand(first)).or(rangeOf(at.operand(first + 1)));
    }

    boolean contains(Value value) {
        return narrow.contains(value);
    }

    /** The lanes of a value's vector. */
    Type laneOf(Value value) {
        return narrow.contains(value) && !value.is(Opcode.ICMP)
                ? value.type().types().i16()
                : value.type();
    }

    /** The lanes that an instruction wants an operand in. A cast between integers takes them as they are. */
    Type inputOf(Instruction at, int operand) {
        Value input = at.operand(operand);
        if (at.is(Opcode.TRUNC) && at.type().scalarBits() <= Short.SIZE) {
            return laneOf(input);
        }
        return narrow.contains(at) && !at.opcode().isCast() && !input.type().isInt(1)
                ? input.type().types().i16()
                : input.type();
    }

    /** Whether a narrow value needs more than zeros to become wide again. */
    boolean mayBeNegative(Value value) {
        return !rangeOf(value).isNonNegative();
    }
}
