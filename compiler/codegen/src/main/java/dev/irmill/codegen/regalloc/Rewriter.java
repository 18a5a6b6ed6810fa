package dev.irmill.codegen.regalloc;

import static dev.irmill.codegen.regalloc.RegisterState.HOME;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a {@link MovePlan}: inserts the moves into the blocks, and into new blocks on the edges that need them.
 */
final class Rewriter {
    /** For each move that is hoisted above a branch, the share of its runs that must take the move's edge. */
    private static final float HOISTING_SHARE = 0.2f;

    private final Liveness liveness;
    private final MachineFunction function;
    private final MovePlan plan;
    private final SpillSlots slots;
    private final ParallelMove moves;
    private @Nullable MachineBlock hoistedInto;
    private int foldedReloads;

    Rewriter(Liveness liveness, MovePlan plan, SpillSlots slots) {
        this.liveness = liveness;
        this.plan = plan;
        this.slots = slots;
        function = liveness.function;
        moves = new ParallelMove(function, liveness.file);
    }

    RegisterAllocator.Result run(long usedRegisters) {
        function.setCurrentLocation(null);
        for (int index = 0; index < liveness.blocks.length; index++) {
            rewrite(liveness.blocks[index], plan.sequence(index));
        }
        rewriteEdges();
        for (MachineBlock block : liveness.blocks) {
            block.leaveSsa();
        }
        return new RegisterAllocator.Result(usedRegisters, moves.stores(), moves.loads() + foldedReloads);
    }

    private void rewrite(MachineBlock block, IntList sequence) {
        boolean anySlots = !plan.valuesWithSlots().isEmpty();
        IntList code = block.code();
        code.clear();
        for (int i = 0; i < sequence.size(); i++) {
            int item = sequence.get(i);
            if (item >= 0) {
                code.add(item);
                if (anySlots) {
                    nameFoldedSlots(item);
                }
            } else if (!MovePlan.isDefinition(item)) {
                emitGroup(MovePlan.subject(item), code);
            } else if (plan.isStoredAtDefinition(MovePlan.subject(item))) {
                int value = MovePlan.subject(item);
                moves.add(home(value), plan.defRegister(value), function.registerClass(value));
                moves.emit(code);
            }
        }
    }

    private void nameFoldedSlots(int instruction) {
        for (int i = 0, count = function.operandCount(instruction); i < count; i++) {
            long operand = function.operand(instruction, i);
            if (Operand.kind(operand) == LinearScan.SPILLED) {
                function.setOperand(instruction, i, Operand.slot(slots.slotOf(Operand.index(operand))));
                foldedReloads++;
            }
        }
    }

    private void emitGroup(int group, IntList code) {
        for (int move = plan.firstMove(group); move < plan.firstMove(group + 1); move++) {
            int target = plan.target(move);
            int source = plan.source(move);
            int to = plan.to(move);
            int from = plan.from(move);
            if (to != HOME || !isAtHomeAlready(target, source)) {
                int registerClass = function.registerClass(target);
                moves.add(to == HOME ? home(target) : to, from == HOME ? home(source) : from, registerClass);
            }
        }
        moves.emit(code);
    }

    /** Whether the target's home, if it is ever read, is sure to hold the source. */
    private boolean isAtHomeAlready(int target, int source) {
        return !slots.hasSlot(target)
                || (plan.isStoredAtDefinition(source) && slots.slotOf(source) == slots.slotOf(target));
    }

    private int home(int value) {
        if (liveness.recipes.contains(value)) {
            return ParallelMove.recipePlace(value);
        }
        return ParallelMove.slotPlace(slots.slotOf(value));
    }

    private void rewriteEdges() {
        // The plan lists each block's edges together. A block's detours are known by their targets' ids.
        @Nullable MachineBlock[] detours = new MachineBlock[function.blockCount()];
        List<MovePlan.Edge> edges = plan.edges();
        List<MachineBlock> order = new ArrayList<>(liveness.blocks.length);
        Map<MachineBlock, List<MachineBlock>> loopExits = new HashMap<>();
        int next = 0;
        for (MachineBlock source : liveness.blocks) {
            if (!loopExits.isEmpty()) {
                order.addAll(loopExits.getOrDefault(source, List.of()));
            }
            order.add(source);
            boolean changed = false;
            for (; next < edges.size() && edges.get(next).source() == source; next++) {
                MachineBlock target = edges.get(next).target();
                MachineBlock detour = placeMoves(edges.get(next));
                if (detour == null) {
                    continue;
                }
                changed = true;
                detours[target.id()] = detour;
                if (target.loopDepth() < source.loopDepth() && liveness.indexOf(target) > liveness.indexOf(source)) {
                    loopExits.computeIfAbsent(target, key -> new ArrayList<>()).add(detour);
                } else {
                    order.add(detour);
                }
            }
            if (changed) {
                function.retarget(source, detours);
            }
        }
        function.setBlocks(order);
        function.recomputePredecessors();
    }

    /** Puts an edge's few moves before the branch, if that harms nothing that the other edge needs. It saves a jump. */
    private boolean hoist(MovePlan.Edge edge, IntList moved) {
        MachineBlock source = edge.source();
        boolean often = source.frequencyTo(edge.target()) >= source.frequency() * HOISTING_SHARE * moved.size();
        if (source == hoistedInto || source.successors().size() != 2 || !often) {
            return false;
        }
        long needed = registersNeeded(source, 1 - source.edgeTo(edge.target()));
        for (int i = 0; i < moved.size(); i++) {
            long to = function.operand(moved.get(i), 0);
            if (function.opcode(moved.get(i)) == Pseudo.SWAP
                    || !Operand.isPhysical(to)
                    || (needed & 1L << Operand.index(to)) != 0) {
                return false;
            }
        }
        IntList code = source.code();
        int position = code.size();
        while (position > 0 && isPlainBranch(code.get(position - 1))) {
            position--;
        }
        if (code.size() - position < 2) {
            return false;
        }
        for (int i = 0; i < moved.size(); i++) {
            code.insert(position + i, moved.get(i));
        }
        hoistedInto = source;
        return true;
    }

    private boolean isPlainBranch(int instruction) {
        return function.operandCount(instruction) == 1 && Operand.isBlock(function.operand(instruction, 0));
    }

    /** The registers whose values one edge carries out of a block. */
    private long registersNeeded(MachineBlock source, int edge) {
        RegisterState.Snapshot exit = plan.exit(liveness.indexOf(source));
        int target = liveness.indexOf(source.successors().get(edge));
        long needed = 0;
        for (long rest = exit.occupied(); rest != 0; rest &= rest - 1) {
            int register = Long.numberOfTrailingZeros(rest);
            needed |= liveness.isLiveIn(exit.valueIn(register), target) ? 1L << register : 0;
        }
        for (int argument : source.arguments(edge)) {
            int register = exit.registerOf(argument);
            needed |= register == HOME ? 0 : 1L << register;
        }
        return needed;
    }

    /** Returns the new block for an edge's moves, if they need one. */
    private @Nullable MachineBlock placeMoves(MovePlan.Edge edge) {
        MachineBlock source = edge.source();
        MachineBlock target = edge.target();
        int jump = liveness.file.jumpOpcode();
        if (source.successors().size() == 1 && function.opcode(source.code().last()) == jump) {
            int last = source.code().removeLast();
            emitGroup(edge.group(), source.code());
            source.code().add(last);
            return null;
        }
        IntList code = new IntList();
        emitGroup(edge.group(), code);
        if (code.isEmpty() || hoist(edge, code)) {
            return null;
        }
        code.add(function.create(jump, Operand.block(target)));
        MachineBlock detour = function.newBlock();
        detour.setCode(code);
        detour.setFrequency(source.frequencyTo(target));
        detour.setLoopDepth(Math.min(source.loopDepth(), target.loopDepth()));
        detour.setCold(source.isCold() || target.isCold());
        detour.setLandingPad(target.isLandingPad());
        detour.addSuccessor(target);
        return detour;
    }
}
