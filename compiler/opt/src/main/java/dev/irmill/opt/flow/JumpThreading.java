package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.BlockDuplicator;
import dev.irmill.opt.ssa.Phis;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The {@code jump-threading} pass. Where the way into a block decides the way out, the predecessors get a copy of the
 * block that jumps straight there. Loop headers are left alone: going past one would give its loop a second entry.
 */
public final class JumpThreading {
    private static final int MAX_COPIED = 6;
    private static final int MAX_ROUNDS = 3;
    private static final int MAX_PREDECESSORS = 400;
    private static final int MAX_DEPTH = 3;
    private static final int MAX_BLOCKS_BACK = 3;

    /** These predecessors of a block always go on to that target. */
    private record Shortcut(Block block, Set<Block> sources, Block target) {}

    private final List<Shortcut> shortcuts = new ArrayList<>();
    private final PassContext context;
    private final BlockDuplicator duplicator;
    private final int maxCopied;

    private JumpThreading(PassContext context, int maxCopied) {
        this.context = context;
        this.duplicator = new BlockDuplicator(context.function());
        this.maxCopied = maxCopied;
    }

    public static boolean run(Function function, PassContext context) {
        int rounds = 0;
        while (rounds < MAX_ROUNDS && function.blockCount() > 2 && new JumpThreading(context, MAX_COPIED).round()) {
            rounds++;
        }
        return rounds > 0;
    }

    /** Threads only through blocks that hold nothing but phis and a branch, as {@code a && b} leaves them. */
    static boolean threadEmptyBlocks(Function function, PassContext context) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            if (block.hasPhis() && block.firstNonPhi().opcode() == Opcode.COND_BR) {
                return new JumpThreading(context, 0).round();
            }
        }
        return false;
    }

    /** All is decided before anything is copied: from then on, an operand's definition no longer tells its value. */
    private boolean round() {
        Dominators dominators = context.dominators();
        for (Block block : dominators.reversePostOrder()) {
            int ways = block.predecessorCount();
            if (ways > 1 && ways <= MAX_PREDECESSORS && isForwardChoice(block, dominators)) {
                findShortcuts(block);
            }
        }
        for (Shortcut shortcut : shortcuts) {
            duplicator.copyFor(shortcut.block(), shortcut.sources(), shortcut.target());
            context.fired(Rewrite.THREAD_JUMP);
        }
        return duplicator.finish(context);
    }

    private static boolean isForwardChoice(Block block, Dominators dominators) {
        Opcode end = block.terminator().opcode();
        if (end != Opcode.COND_BR && end != Opcode.SWITCH) {
            return false;
        }
        for (int i = 0; i < block.predecessorCount(); i++) {
            Block source = block.predecessor(i);
            if (!dominators.isReachable(source) || dominators.orderIndex(source) >= dominators.orderIndex(block)) {
                return false;
            }
        }
        return true;
    }

    private void findShortcuts(Block block) {
        boolean small = duplicator.canCopy(block, maxCopied);
        if (!small && (maxCopied == 0 || !duplicator.canCopy(block, 2 * maxCopied))) {
            return;
        }
        Instruction end = block.terminator();
        Map<Block, Set<Block>> sourcesByTarget = new LinkedHashMap<>();
        for (int i = 0; i < block.predecessorCount(); i++) {
            Block source = block.predecessor(i);
            int slot = Branches.takenSlot(end, valueFrom(source, block, end.operand(0), 0));
            if (slot >= 0 && CfgEdits.canSplitEdge(source, block.predecessorSlot(i))) {
                sourcesByTarget
                        .computeIfAbsent(end.successor(slot), unused -> new HashSet<>())
                        .add(source);
            }
        }
        if (!small && !sourcesByTarget.isEmpty()) {
            context.missed(
                    end, "TooLarge", () -> "a branch is known from a predecessor, but its block is too long to copy");
            return;
        }
        sourcesByTarget.forEach((target, sources) -> shortcuts.add(new Shortcut(block, sources, target)));
    }

    /** What a value in the block is when control comes from this predecessor: a constant if that can be told. */
    private Value valueFrom(Block source, Block block, Value value, int depth) {
        Value translated = Phis.translate(value, block, source);
        if (translated == value && value instanceof Instruction instruction && instruction.block() == block) {
            return instruction.opcode().isPure() && depth < MAX_DEPTH ? evaluate(source, instruction, depth) : value;
        }
        return translated instanceof Local && translated.type().isInt(1)
                ? decide(translated, translated, source, block)
                : translated;
    }

    private Value evaluate(Block source, Instruction instruction, int depth) {
        Instruction copy = instruction.copy();
        for (int i = 0; i < copy.operandCount(); i++) {
            copy.setOperand(i, valueFrom(source, instruction.block(), instruction.operand(i), depth + 1));
        }
        if (copy.opcode() == Opcode.SELECT && copy.operand(0) instanceof ConstantInt choice) {
            return copy.operand(choice.isZero() ? 2 : 1);
        }
        Constant folded =
                copy.operand(0).type().scalar().isFloat() ? null : ConstantFolder.fold(copy, context.layout());
        if (folded != null) {
            return folded;
        }
        if (copy.opcode() != Opcode.ICMP || copy.type().isVector()) {
            return instruction;
        }
        if (copy.predicate().isEquality()
                && copy.operand(1) instanceof ConstantZero
                && Pointers.isNonNull(copy.operand(0), context.function())) {
            return copy.type().types().bool(copy.predicate() == Predicate.NE);
        }
        return decide(copy, instruction, source, instruction.block());
    }

    /** A condition's value by the branches on the way to the block; the fallback if they do not tell. */
    private Value decide(Value condition, Value fallback, Block source, Block block) {
        Block from = source;
        Block to = block;
        for (int step = 0; from != null && step < MAX_BLOCKS_BACK; step++) {
            Truth truth = Branches.truthOnEdge(condition, from, to, context.facts());
            if (truth != Truth.UNKNOWN) {
                return condition.type().types().bool(truth == Truth.TRUE);
            }
            to = from;
            from = from.singlePredecessor();
        }
        return fallback;
    }
}
