package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Global;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dense switch whose cases do nothing but choose the values of one block's phis.
 *
 * @param lowest the label of the first row
 * @param rows for each label from there on, the block from which it enters the join
 */
record SwitchResults(Block join, long lowest, List<Block> rows) {
    private static final int FEWEST_CASES = 4;
    private static final int MOST_ROWS_PER_CASE = 4;

    /** Null for any other switch. */
    static @Nullable SwitchResults of(Instruction choice) {
        int cases = choice.operandCount() - 1;
        if (cases < FEWEST_CASES || choice.operand(0).type().scalarBits() > Long.SIZE) {
            return null;
        }
        Block join = onlyJumps(choice.successor(1)) ? choice.successor(1).successor(0) : choice.successor(1);
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        for (int slot = 1; slot <= cases; slot++) {
            if (sourceOf(choice, slot, join) == null) {
                return null;
            }
            lowest = Math.min(lowest, labelOf(choice, slot));
            highest = Math.max(highest, labelOf(choice, slot));
        }
        if (join == choice.block() || Long.compareUnsigned(highest - lowest, (long) cases * MOST_ROWS_PER_CASE) >= 0) {
            return null;
        }
        // A label that cannot occur may take any row.
        Block filler = sourceOf(choice, Branches.isUnreachable(choice.successor(0)) ? 1 : 0, join);
        @Nullable Block[] sources = new Block[(int) (highest - lowest + 1)];
        Arrays.fill(sources, filler);
        for (int slot = 1; slot <= cases; slot++) {
            sources[(int) (labelOf(choice, slot) - lowest)] = sourceOf(choice, slot, join);
        }
        List<Block> rows = new ArrayList<>();
        for (Block source : sources) {
            if (source == null) {
                return null;
            }
            rows.add(source);
        }
        SwitchResults results = new SwitchResults(join, lowest, rows);
        return join.phis().stream().allMatch(results::canLookUp) ? results : null;
    }

    private static long labelOf(Instruction choice, int slot) {
        return ((ConstantInt) choice.operand(slot)).signed();
    }

    private static boolean onlyJumps(Block block) {
        return block.first() == block.terminator() && block.terminator().is(Opcode.BR);
    }

    /** Null if that edge does not lead straight to the join. */
    private static @Nullable Block sourceOf(Instruction choice, int slot, Block join) {
        Block target = choice.successor(slot);
        if (target == join) {
            return choice.block();
        }
        return onlyJumps(target) && target.successor(0) == join ? target : null;
    }

    /** What a phi of the join becomes in each row. */
    List<Value> columnOf(Instruction phi) {
        return rows.stream().map(phi::incomingValue).toList();
    }

    static boolean isUniform(List<Value> column) {
        return column.stream().allMatch(value -> value == column.get(0));
    }

    private boolean canLookUp(Instruction phi) {
        List<Value> column = columnOf(phi);
        return isUniform(column) || column.stream().allMatch(SwitchResults::isData);
    }

    /** A thread's variable has no fixed address, and the linker may discard a comdat's local with its group. */
    private static boolean isData(Value value) {
        if (value instanceof Symbol symbol) {
            Global global = symbol.global();
            return global.threadLocal() == Global.ThreadLocalMode.NONE
                    && global.dllStorage() == Global.DllStorage.NONE
                    && !(global.comdat() != null && global.linkage().isLocal());
        }
        if (value.type().isPointer()) {
            return value instanceof Constant constant && constant.isZero();
        }
        return (value instanceof ConstantInt || value instanceof ConstantFloat)
                && !value.type().isVector()
                && value.type().scalarBits() <= Long.SIZE;
    }
}
