package dev.irmill.opt.peephole.condition;

import dev.irmill.ir.Constants;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A formula of at most two operations over three booleans, each read at most once, with its table for the 27 ways in
 * which they can be false, true or poison.
 *
 * @param opcode a bitwise operation or a select; null for an input or a constant
 * @param ones a bit for each row in which the formula is true
 * @param poison a bit for each row in which it is poison
 * @param reads a bit for each input
 */
record BooleanForm(@Nullable Opcode opcode, List<BooleanForm> operands, int ones, int poison, int reads, int cost) {
    static final int INPUTS = 3;
    static final int ROWS = 27;

    /** An input's state in a row, beside 0 and 1. */
    static final int POISON = 2;

    private static final int[] PLACE_VALUES = {1, 3, 9};
    private static final BooleanForm FALSE = new BooleanForm(null, List.of(), 0, 0, 0, 0);
    private static final BooleanForm TRUE = new BooleanForm(null, List.of(), -1, 0, 0, 0);

    /** The cheapest first. */
    private static final List<BooleanForm> ALL = enumerate();

    static int state(int row, int input) {
        return row / PLACE_VALUES[input] % (POISON + 1);
    }

    /** The cheapest form over the first inputs that has these values, and no poison, in the rows that matter. */
    static @Nullable BooleanForm find(int ones, int rows, int inputs) {
        for (BooleanForm form : ALL) {
            if (((form.poison | (form.ones ^ ones)) & rows) == 0 && form.reads >>> inputs == 0) {
                return form;
            }
        }
        return null;
    }

    private static List<BooleanForm> enumerate() {
        List<BooleanForm> inputs = new ArrayList<>();
        for (int input = 0; input < INPUTS; input++) {
            int ones = 0;
            int poison = 0;
            for (int row = 0; row < ROWS; row++) {
                ones |= state(row, input) == 1 ? 1 << row : 0;
                poison |= state(row, input) == POISON ? 1 << row : 0;
            }
            inputs.add(new BooleanForm(null, List.of(), ones, poison, 1 << input, 0));
        }
        List<BooleanForm> single = joinedWith(inputs, inputs);
        List<BooleanForm> all = new ArrayList<>(List.of(FALSE, TRUE));
        all.addAll(inputs);
        all.addAll(single);
        all.addAll(joinedWith(single, inputs));
        return all;
    }

    private static List<BooleanForm> joinedWith(List<BooleanForm> forms, List<BooleanForm> inputs) {
        List<BooleanForm> bitwise = new ArrayList<>();
        List<BooleanForm> selects = new ArrayList<>();
        for (BooleanForm form : forms) {
            bitwise.add(bitwise(Opcode.XOR, form, TRUE));
            for (BooleanForm input : inputs) {
                if ((form.reads & input.reads) == 0) {
                    bitwise.add(bitwise(Opcode.AND, form, input));
                    bitwise.add(bitwise(Opcode.OR, form, input));
                    bitwise.add(bitwise(Opcode.XOR, form, input));
                    selects.addAll(List.of(select(form, input, FALSE), select(form, TRUE, input)));
                    selects.addAll(List.of(select(input, form, FALSE), select(input, TRUE, form)));
                    addChoices(form, input, inputs, selects);
                }
            }
        }
        bitwise.addAll(selects);
        return bitwise;
    }

    private static void addChoices(
            BooleanForm form, BooleanForm condition, List<BooleanForm> inputs, List<BooleanForm> to) {
        for (BooleanForm other : inputs) {
            if (((form.reads | condition.reads) & other.reads) == 0) {
                to.addAll(List.of(select(condition, form, other), select(condition, other, form)));
            }
        }
    }

    private static BooleanForm bitwise(Opcode opcode, BooleanForm left, BooleanForm right) {
        int ones = opcode == Opcode.XOR
                ? left.ones ^ right.ones
                : opcode == Opcode.AND ? left.ones & right.ones : left.ones | right.ones;
        return new BooleanForm(
                opcode,
                List.of(left, right),
                ones,
                left.poison | right.poison,
                left.reads | right.reads,
                left.cost + right.cost + 1);
    }

    private static BooleanForm select(BooleanForm condition, BooleanForm first, BooleanForm second) {
        return new BooleanForm(
                Opcode.SELECT,
                List.of(condition, first, second),
                (condition.ones & first.ones) | (~condition.ones & second.ones),
                condition.poison | (condition.ones & first.poison) | (~condition.ones & second.poison),
                condition.reads | first.reads | second.reads,
                condition.cost + first.cost + second.cost + 1);
    }

    Value build(Value[] inputs, Type type, IrBuilder builder) {
        if (opcode == null) {
            return reads == 0 ? Constants.integer(type, ones) : inputs[Integer.numberOfTrailingZeros(reads)];
        }
        Value first = operands.get(0).build(inputs, type, builder);
        Value second = operands.get(1).build(inputs, type, builder);
        return opcode == Opcode.SELECT
                ? builder.select(first, second, operands.get(2).build(inputs, type, builder))
                : builder.binary(opcode, first, second);
    }
}
