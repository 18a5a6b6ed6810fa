package dev.irmill.opt.vector;

import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Location;
import dev.irmill.opt.pass.PassContext;
import java.util.List;
import java.util.Objects;

/** Where a function's instructions stood when the pass began, and whether accesses may move down in their block. */
final class BlockOrder {
    /** The budget for one move. */
    private static final int MAX_DISTANCE = 400;

    private final PassContext context;
    private final int[] positions;

    BlockOrder(PassContext context) {
        this.context = context;
        this.positions = new int[context.function().valueCount()];
        int position = 0;
        for (Block block = context.function().firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                positions[at.id()] = position++;
            }
        }
    }

    /** Whether all are old instructions, near each other in one block. */
    boolean areTogether(List<Value> values) {
        for (Value value : values) {
            if (!(value instanceof Instruction at)
                    || at.isErased()
                    || at.id() >= positions.length
                    || at.block() != ((Instruction) values.get(0)).block()) {
                return false;
            }
        }
        int end = positions[last(values).id()];
        return values.stream().allMatch(value -> end - positions[((Instruction) value).id()] <= MAX_DISTANCE);
    }

    Instruction last(List<Value> together) {
        Instruction last = (Instruction) together.get(0);
        for (Value value : together) {
            last = positions[((Instruction) value).id()] > positions[last.id()] ? (Instruction) value : last;
        }
        return last;
    }

    /** Whether loads, or stores, may all happen where the last of them does. */
    boolean maySink(List<Value> accesses) {
        AliasAnalysis alias = context.get(AliasAnalysis.ANALYSIS);
        Instruction end = last(accesses);
        for (Value value : accesses) {
            Instruction access = (Instruction) value;
            Location location = alias.refresh(access);
            for (Instruction at = access; at != end; at = Objects.requireNonNull(at.next())) {
                if (at.opcode().isPure() || accesses.contains(at)) {
                    continue;
                }
                boolean seen = access.is(Opcode.STORE) && (alias.mayRead(at, location) || !Effects.alwaysContinues(at));
                if (seen || alias.mayWrite(at, location)) {
                    return false;
                }
            }
        }
        return true;
    }
}
