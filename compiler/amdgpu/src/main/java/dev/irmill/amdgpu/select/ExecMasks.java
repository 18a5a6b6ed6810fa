package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.written;

import dev.irmill.amdgpu.flow.WaveFlow;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Block;
import java.util.BitSet;
import java.util.List;

/**
 * Emits the branches and the changes of {@code exec} that {@link WaveFlow} has planned.
 *
 * <p>Each IR block becomes a gate, which gathers parked lanes and skips ahead if there are none, and a body.
 */
final class ExecMasks {
    private final Emitter emit;
    private final Conditions conditions;
    private final WaveFlow flow;
    private final MachineFunction code;
    private final long exec;
    private final List<Block> blocks;
    private final MachineBlock[] gates;
    private final MachineBlock[] bodies;

    /** For each position, the mask of the lanes that are parked there. */
    private final long[] parked;

    ExecMasks(Units units, WaveFlow flow) {
        this.emit = units.emit();
        this.conditions = units.conditions();
        this.flow = flow;
        this.code = emit.wave().code();
        this.exec = emit.wave().exec();
        this.blocks = flow.order().blocks();
        this.gates = new MachineBlock[blocks.size()];
        this.bodies = new MachineBlock[blocks.size()];
        this.parked = new long[blocks.size()];
        for (int position = 0; position < blocks.size(); position++) {
            Block block = blocks.get(position);
            bodies[position] = position == 0 ? code.blocks().get(0) : code.newBlock();
            bodies[position].setLoopDepth(flow.order().loops().depth(block));
            gates[position] = flow.mayBeEmpty(block) ? code.newBlock() : bodies[position];
            gates[position].setLoopDepth(bodies[position].loopDepth());
            parked[position] = emit.wave().newMask();
        }
    }

    private int position(Block block) {
        return flow.order().position(block);
    }

    private void start(MachineBlock block) {
        code.blocks().add(block);
        emit.enter(block);
    }

    /** Emits a block's gate, and goes on in its body. */
    void enter(Block block) {
        int position = position(block);
        if (position > 0) {
            start(gates[position]);
        }
        if (needsLanes(block) && flow.isEnteredDirectly(block)) {
            write(Op.S_OR_B32, exec, exec, parked[position]);
        } else if (needsLanes(block)) {
            write(Op.S_MOV_B32, exec, parked[position]);
        }
        if (flow.mayBeEmpty(block)) {
            BitSet waiting = flow.waiting(block);
            Block next = blocks.get(waiting.nextSetBit(0));
            clearUnusedMasks(next, waiting);
            emit.append(Op.S_CBRANCH_EXECZ, gate(next));
            emit.append(Op.S_BRANCH, Operand.block(bodies[position]));
            start(bodies[position]);
        }
    }

    /** The exit needs none: lanes that are parked there are simply done. */
    private boolean needsLanes(Block block) {
        return flow.gathers(block) && block.successorCount() > 0;
    }

    /** Emits the terminator of any block but the exit. The condition is that of a two-way branch. */
    void leave(Block block, long condition) {
        for (int i = 0; i < block.successorCount(); i++) {
            emit.wave().addLaneEdge(bodies[position(block)], bodies[position(block.successor(i))]);
        }
        if (block.successorCount() == 1) {
            jump(block.successor(0), flow.waiting(block));
        } else if (flow.divergence().isDivergent(block.terminator())) {
            fork(block, condition);
        } else {
            branch(block, condition);
        }
    }

    private void fork(Block block, long condition) {
        int nearer = flow.nearerSuccessor(block);
        Block further = block.successor(1 - nearer);
        BitSet waiting = flow.waiting(block);
        long mask = parked[position(further)];
        if (!waiting.get(position(further)) && flow.order().rejoins(block, further)) {
            // The lanes that go on will come there too, so it does no harm to park them as well.
            write(nearer == 0 ? Op.S_AND_SAVEEXEC_B32 : Op.S_AND_NOT0_SAVEEXEC_B32, mask, condition);
            waiting.set(position(further));
        } else {
            park(
                    further,
                    emit.here(emit.wave().onMasks(nearer == 0 ? Op.S_AND_NOT1_B32 : Op.S_AND_B32), exec, condition),
                    waiting);
            write(nearer == 0 ? Op.S_AND_B32 : Op.S_AND_NOT1_B32, exec, exec, condition);
        }
        jump(block.successor(nearer), waiting);
    }

    private void branch(Block block, long condition) {
        BitSet waiting = flow.waiting(block);
        MachineBlock[] targets = new MachineBlock[2];
        for (int i = 0; i < targets.length; i++) {
            Block wanted = block.successor(i);
            if (flow.next(wanted, waiting) == wanted) {
                clearUnusedMasks(wanted, waiting);
                targets[i] = gates[position(wanted)];
            } else {
                targets[i] = code.newBlock();
                targets[i].setLoopDepth(flow.order().loops().depth(block));
            }
        }
        conditions.toScc(condition);
        emit.append(Op.S_CBRANCH_SCC1, Operand.block(targets[0]));
        emit.append(Op.S_BRANCH, Operand.block(targets[1]));
        for (int i = 0; i < targets.length; i++) {
            if (targets[i] != gates[position(block.successor(i))]) {
                start(targets[i]);
                jump(block.successor(i), flow.waiting(block));
            }
        }
    }

    private void jump(Block wanted, BitSet waiting) {
        Block next = flow.next(wanted, waiting);
        if (next != wanted) {
            park(wanted, exec, waiting);
            if (flow.isEnteredDirectly(next)) {
                write(Op.S_MOV_B32, exec, ZERO);
            }
        }
        clearUnusedMasks(next, waiting);
        emit.append(Op.S_BRANCH, gate(next));
    }

    private void park(Block target, long lanes, BitSet waiting) {
        long mask = parked[position(target)];
        if (waiting.get(position(target))) {
            write(Op.S_OR_B32, mask, mask, lanes);
        } else {
            emit.copyMask(mask, lanes);
        }
        waiting.set(position(target));
    }

    /** Empties the masks that the next block expects from other paths, and that this one has not written. */
    private void clearUnusedMasks(Block next, BitSet waiting) {
        BitSet expected = flow.waiting(next);
        expected.set(position(next), flow.gathers(next));
        expected.andNot(waiting);
        for (int position = expected.nextSetBit(0); position >= 0; position = expected.nextSetBit(position + 1)) {
            emit.copyMask(parked[position], ZERO);
        }
    }

    private long gate(Block block) {
        return Operand.block(gates[position(block)]);
    }

    private void write(Op op, long mask, long... sources) {
        long[] operands = new long[1 + sources.length];
        operands[0] = written(mask);
        System.arraycopy(sources, 0, operands, 1, sources.length);
        emit.append(emit.wave().onMasks(op), operands);
    }
}
