package dev.irmill.opt.coro;

import dev.irmill.ir.Block;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;

/** Makes the body of a function that resumes or destroys a coroutine, from the blocks that such a call may run. */
final class PartCopier {
    private final Coroutine coroutine;
    private final Regions regions;
    private final Frame frame;
    private final Function part;
    private final Types types;
    private final PartLocations locations;
    private final Map<Block, Block> blocks = new LinkedHashMap<>();
    private final Map<Value, Value> values = new HashMap<>();

    PartCopier(Coroutine coroutine, Regions regions, Frame frame, Function part) {
        this.coroutine = coroutine;
        this.regions = regions;
        this.frame = frame;
        this.part = part;
        this.types = part.types();
        this.locations = new PartLocations(coroutine.function, part);
    }

    /** @param starts where the function goes on, by the number of the suspension that the coroutine stands at */
    void copy(SortedMap<Integer, Block> starts) {
        Block entry = part.addBlock("entry");
        Set<Block> reached = regions.reachedInPart(starts.values());
        for (Block block : coroutine.blocksInOrder()) {
            if (reached.contains(block)) {
                blocks.put(block, part.addBlock(block.name()));
            }
        }
        values.put(frame.address(), part.argument(0));
        frame.localAddresses().forEach(address -> entry.append(copyOf(address)));
        dispatch(IrBuilder.exact(part.module()).atEnd(entry), starts);
        // Each block comes after those that dominate it, so only a phi's operands may be made later.
        blocks.forEach(this::copyBlock);
        blocks.keySet().forEach(block -> block.phis().forEach(this::fill));
    }

    private void dispatch(IrBuilder builder, SortedMap<Integer, Block> starts) {
        if (starts.isEmpty()) {
            builder.unreachable();
            return;
        }
        int last = starts.lastKey();
        Value index = frame.loadIndex(builder, part.argument(0));
        Instruction choice = Instructions.switchOn(index, copyOf(Objects.requireNonNull(starts.get(last))));
        starts.headMap(last)
                .forEach((number, start) -> choice.addCase(types.i32().constant(number), copyOf(start)));
        builder.insert(choice);
    }

    private void copyBlock(Block block, Block copy) {
        for (Instruction at : block) {
            if (at.is(Opcode.PHI)) {
                values.put(at, copy.append(Instructions.phi(at.type())));
            } else if (at.intrinsic() == Intrinsic.CORO_END || at.intrinsic() == Intrinsic.CORO_IS_IN_RAMP) {
                values.put(at, types.bool(at.intrinsic() == Intrinsic.CORO_END));
            } else if (!at.isTerminator()) {
                Instruction twin = copy.append(copyOf(at));
                if (regions.isExit(block) && coroutine.transfers.contains(at)) {
                    twin.setFlags(Flags.MUST_TAIL);
                    break;
                }
            }
        }
        copy.append(terminatorFor(block)).setLocation(locations.of(block.terminator()));
    }

    private Instruction terminatorFor(Block block) {
        Instruction end = block.terminator();
        if (regions.isExit(block) || end.is(Opcode.RET)) {
            return Instructions.retVoid(types);
        }
        int only = regions.slotInPart(block);
        if (only >= 0) {
            return Instructions.br(types, copyOf(block.successor(only)));
        }
        Instruction copy = copyOf(end);
        for (int slot = 0; slot < end.successorCount(); slot++) {
            copy.setSuccessor(slot, copyOf(end.successor(slot)));
        }
        return copy;
    }

    private void fill(Instruction phi) {
        Instruction copy = (Instruction) mapped(phi);
        Map<Block, Value> bySource = new HashMap<>();
        for (int i = 0; i < phi.operandCount(); i++) {
            Block source = blocks.get(phi.incomingBlock(i));
            if (source != null) {
                bySource.put(source, phi.operand(i));
            }
        }
        for (Block source : copy.block().predecessors()) {
            copy.addIncoming(mapped(Objects.requireNonNull(bySource.get(source))), source);
        }
    }

    private Instruction copyOf(Instruction instruction) {
        Instruction copy = instruction.copy();
        values.put(instruction, copy);
        for (int i = 0; i < copy.operandCount(); i++) {
            copy.setOperand(i, mapped(instruction.operand(i)));
        }
        copy.setLocation(locations.of(instruction));
        // These name the scopes and places of the first function.
        copy.setMetadata(copy.metadata().without("llvm.loop").without("DIAssignID"));
        return copy;
    }

    private Value mapped(Value value) {
        Value known = value instanceof Local ? values.get(value) : value;
        // Of all values from the first call, only its stack slots have no place in the frame.
        return known != null ? known : part.entry().prepend(copyOf(asAlloca(value)));
    }

    private static Instruction asAlloca(Value value) {
        if (!value.is(Opcode.ALLOCA)) {
            throw new IllegalStateException(value + " is not kept in the frame");
        }
        return (Instruction) value;
    }

    private Block copyOf(Block block) {
        return Objects.requireNonNull(blocks.get(block));
    }
}
