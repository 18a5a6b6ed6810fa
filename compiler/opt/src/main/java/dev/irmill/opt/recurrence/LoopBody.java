package dev.irmill.opt.recurrence;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.ssa.BlockDuplicator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A loop with one way in and one way round, and what it holds. It describes the loop as it was found, and stays true
 * while other loops change.
 */
public final class LoopBody {
    /** The budget of all loop passes: a larger loop is an interpreter or a parser, which they cannot help. */
    private static final int MAX_BLOCKS = 120;

    private final Loops loops;
    private final Loop loop;
    private final Block entering;
    private final Block latch;
    private final List<Instruction> accesses = new ArrayList<>();
    private int size;
    private boolean innermost = true;
    private boolean copyable = true;
    private boolean hasCalls;
    private boolean convergent;
    private boolean mayStop;
    private boolean hasSideExits;
    private boolean hasInnerCycle;

    private LoopBody(Loop loop, Loops loops, Block entering, Block latch) {
        this.loops = loops;
        this.loop = loop;
        this.entering = entering;
        this.latch = latch;
        for (Block block : blocks()) {
            noteEdges(block);
            for (Instruction at = block.first(); at != null; at = at.next()) {
                note(at);
            }
        }
    }

    /** Null for a loop of another shape, or a very large one. */
    static @Nullable LoopBody of(Loop loop, Loops loops) {
        Block header = loop.header();
        if (header.predecessorCount() != 2 || loops.blocksOf(loop).size() > MAX_BLOCKS) {
            return null;
        }
        int inside = loops.contains(loop, header.predecessor(0)) ? 0 : 1;
        Block entering = header.predecessor(1 - inside);
        Block latch = header.predecessor(inside);
        return isPlain(entering) && isPlain(latch) ? new LoopBody(loop, loops, entering, latch) : null;
    }

    private static boolean isPlain(Block block) {
        Opcode end = block.terminator().opcode();
        return end == Opcode.BR || end == Opcode.COND_BR || end == Opcode.SWITCH;
    }

    private void noteEdges(Block block) {
        innermost &= loops.loopOf(block) == loop;
        copyable &= isPlain(block) && !block.isAddressTaken();
        Dominators order = loops.dominators();
        for (int slot = 0; slot < block.successorCount(); slot++) {
            Block target = block.successor(slot);
            if (!contains(target)) {
                hasSideExits |= block != latch;
            } else if (target != header()) {
                hasInnerCycle |= order.orderIndex(target) <= order.orderIndex(block);
            }
        }
        for (int i = 0; i < block.predecessorCount(); i++) {
            copyable &= order.isReachable(block.predecessor(i));
        }
    }

    private void note(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.PHI || opcode == Opcode.BR) {
            return;
        }
        size++;
        if (opcode.isPure() || opcode == Opcode.COND_BR || opcode == Opcode.SWITCH) {
            return;
        }
        if (Effects.mayRead(instruction) || Effects.mayWrite(instruction)) {
            accesses.add(instruction);
        }
        mayStop |= !Effects.alwaysContinues(instruction);
        if (opcode.isCall()) {
            Intrinsic intrinsic = instruction.intrinsic();
            hasCalls |= intrinsic == Intrinsic.NONE || intrinsic.isMemoryCopy() || intrinsic.isMemorySet();
            convergent |= instruction.callHas(Attr.CONVERGENT);
        }
        copyable &= BlockDuplicator.canRepeat(instruction);
    }

    public Loop loop() {
        return loop;
    }

    public Block header() {
        return loop.header();
    }

    /** The header's predecessor outside the loop. */
    public Block entering() {
        return entering;
    }

    public Block latch() {
        return latch;
    }

    /** In reverse post-order. */
    public List<Block> blocks() {
        return loops.blocksOf(loop);
    }

    public boolean contains(Block block) {
        return loops.contains(loop, block);
    }

    /** Whether an instruction of the loop gives the value. */
    public boolean defines(Value value) {
        return value instanceof Instruction instruction && contains(instruction.block());
    }

    public boolean isHeaderPhi(Value value) {
        return value.is(Opcode.PHI) && ((Instruction) value).block() == header();
    }

    /** Whether each iteration that goes round passes the block. */
    public boolean runsEachIteration(Block block) {
        return loops.dominators().dominates(block, latch);
    }

    /** Where the latch leads out of the loop; null if it ends in no such branch. */
    public @Nullable Block latchExit() {
        if (latch.terminator().opcode() != Opcode.COND_BR) {
            return null;
        }
        Block other = latch.successor(latch.successor(0) == header() ? 1 : 0);
        return contains(other) ? null : other;
    }

    /** Whether each iteration is sure to reach the latch. */
    public boolean endsOnlyAtLatch() {
        return !hasSideExits && !mayStop && !hasInnerCycle;
    }

    public boolean hasSideExits() {
        return hasSideExits;
    }

    /** Whether an instruction may unwind, end the program or never return. */
    public boolean mayStop() {
        return mayStop;
    }

    /** All that may read or write memory, in order. */
    public List<Instruction> accesses() {
        return accesses;
    }

    /** The values that are used beyond the loop: they have more uses than it accounts for. */
    public List<Instruction> usedOutside() {
        Map<Value, Integer> inside = new HashMap<>();
        List<Instruction> all = new ArrayList<>();
        for (Block block : blocks()) {
            for (Instruction user = block.first(); user != null; user = user.next()) {
                all.add(user);
                for (int i = 0; i < user.operandCount(); i++) {
                    inside.merge(user.operand(i), 1, Integer::sum);
                }
            }
        }
        all.removeIf(value -> value.useCount() == inside.getOrDefault(value, 0));
        return all;
    }

    /** The instructions, less phis and jumps. */
    public int size() {
        return size;
    }

    public boolean isInnermost() {
        return innermost && !hasInnerCycle;
    }

    public boolean hasCalls() {
        return hasCalls;
    }

    /** Whether iterations may be written out one after the other. */
    public boolean canRepeat() {
        return copyable;
    }

    /** Whether there may be two versions, of which a test chooses one. A GPU's threads would part at that test. */
    public boolean canVersion() {
        return copyable && !convergent;
    }
}
