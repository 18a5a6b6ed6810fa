package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Dereferenceable;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code licm} pass: moves an instruction out of as many loops as its value is the same in.
 *
 * <p>A hoisted value holds a register throughout the loop. So what costs nothing where it stands, such as a constant
 * offset or a compare that a branch will absorb, moves only along with a user that does; and code that runs in only
 * some iterations stays in a large loop, such as an interpreter's.
 */
public final class InvariantMotion {
    private static final int MAX_SIZE_FOR_CONDITIONAL_CODE = 150;
    private static final int MAX_LEVELS = 4;
    private static final int MAX_DEPTH = 4;

    private record Move(Instruction instruction, Loop outOf) {}

    private final PassContext context;
    private final Loops loops;
    private final AliasAnalysis alias;
    private final Map<Loop, LoopSummary> summaries = new HashMap<>();
    private final List<Move> moves = new ArrayList<>();

    /** By id: the outermost loop that an instruction is going to leave. */
    private final @Nullable Loop[] leaves;

    private InvariantMotion(Function function, PassContext context) {
        this.context = context;
        this.loops = context.loops();
        this.alias = context.get(AliasAnalysis.ANALYSIS);
        this.leaves = new Loop[function.valueCount()];
    }

    public static boolean run(Function function, PassContext context) {
        if (context.loops().innerFirst().isEmpty()) {
            return false;
        }
        InvariantMotion pass = new InvariantMotion(function, context);
        for (Block block : pass.loops.nestedOrder()) {
            Loop loop = pass.loops.loopOf(block);
            for (Instruction at = block.first(); at != null && loop != null; at = at.next()) {
                pass.consider(at, loop);
            }
        }
        boolean changed = pass.move();
        if (changed) {
            context.keepOnly(Analysis.CONTROL_FLOW);
        }
        Promotion promotion = new Promotion();
        for (int level = 0; level < MAX_LEVELS && LoopPass.run(promotion, context); level++) {
            changed = true;
        }
        return changed;
    }

    private void consider(Instruction instruction, Loop innermost) {
        boolean load = instruction.opcode() == Opcode.LOAD && instruction.isSimpleAccess();
        if (isFree(instruction) || !(load || instruction.opcode().isPure() || Effects.isSpeculatable(instruction))) {
            return;
        }
        Loop outermost = null;
        Block position = instruction.block();
        Loop loop = innermost;
        for (int level = 0; level < MAX_LEVELS && loop != null && canLeave(instruction, position, loop); level++) {
            outermost = loop;
            position = loop.header();
            loop = loop.parent();
        }
        if (outermost != null) {
            schedule(instruction, outermost);
            context.fired(load ? Rewrite.HOIST_LOAD : Rewrite.HOIST_EXPRESSION);
        }
    }

    /** The position is the instruction's block, or the header of the inner loop that it has left already. */
    private boolean canLeave(Instruction instruction, Block position, Loop loop) {
        if (!hasInvariantOperands(instruction, loop, 0)) {
            return false;
        }
        LoopSummary summary = summaries.computeIfAbsent(loop, key -> new LoopSummary(key, loops));
        boolean small = summary.size() <= MAX_SIZE_FOR_CONDITIONAL_CODE && !summary.hasCalls();
        if (summary.entering.isEmpty() || !(small || summary.runsEachIteration(position))) {
            return false;
        }
        if (instruction.opcode() != Opcode.LOAD) {
            return Effects.isSpeculatable(instruction) || isSureToRun(instruction, loop);
        }
        if (summary.mayWrite(alias.locationOf(instruction), alias)) {
            context.missed(
                    instruction,
                    "LoadWithLoopInvariantAddressInvalidated",
                    () -> "the loop may change what this loads");
            return false;
        }
        if (isSureToRun(instruction, loop)) {
            return true;
        }
        if (Dereferenceable.canLoad(
                instruction.pointer(), instruction.type(), instruction.alignment(), context.layout())) {
            instruction.setMetadata(instruction.metadata().only(Set.of("tbaa", "nontemporal")));
            return true;
        }
        context.missed(
                instruction,
                "LoadWithLoopInvariantAddressCondExecuted",
                () -> "this load may not run, and could fault");
        return false;
    }

    /** Whether entering the loop is sure to reach the instruction, through any inner loops that it lies in. */
    private boolean isSureToRun(Instruction instruction, Loop outer) {
        Block position = instruction.block();
        for (Loop loop = loops.loopOf(position); loop != null && outer.contains(loop); loop = loop.parent()) {
            if (!Objects.requireNonNull(summaries.get(loop)).isSureToRun(position)) {
                return false;
            }
            position = loop.header();
        }
        return true;
    }

    private boolean hasInvariantOperands(Instruction instruction, Loop loop, int depth) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (instruction.operand(i) instanceof Instruction operand && isInside(operand, loop)) {
                boolean comesAlong =
                        depth < MAX_DEPTH && isFree(operand) && hasInvariantOperands(operand, loop, depth + 1);
                if (!comesAlong) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean isInside(Instruction instruction, Loop loop) {
        Loop left = leaves[instruction.id()];
        return left != null ? loop.contains(left.parent()) : loops.contains(loop, instruction.block());
    }

    private static boolean isFree(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ICMP, FCMP, TRUNC, BITCAST, PTRTOINT, INTTOPTR -> true;
            case GEP -> instruction.operandCount() == 2 && instruction.operand(1) instanceof Constant;
            default -> false;
        };
    }

    private void schedule(Instruction instruction, Loop loop) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (instruction.operand(i) instanceof Instruction operand && isInside(operand, loop)) {
                schedule(operand, loop);
            }
        }
        leaves[instruction.id()] = loop;
        moves.add(new Move(instruction, loop));
    }

    /** Nothing moves until all is decided, because new preheaders would void the analyses. */
    private boolean move() {
        Map<Loop, Block> preheaders = new HashMap<>();
        for (Move move : moves) {
            Block preheader = preheaders.computeIfAbsent(
                    move.outOf(), loop -> Preheaders.of(loop, Preheaders.enteringBlocks(loop, loops)));
            move.instruction().moveBefore(preheader.terminator());
        }
        return !moves.isEmpty();
    }
}
