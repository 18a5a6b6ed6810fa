package dev.irmill.opt.memory;

import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The {@code dse} pass: removes a store, memset or memcpy whose bytes are overwritten, or whose stack slot dies, before
 * anything can read them. It walks backwards through each block, starting from what holds for its only successor.
 */
public final class DeadStores {
    private static final int MAX_TRACKED = 16;

    private final PassContext context;
    private final AliasAnalysis alias;

    /** Memory whose present contents nothing will read. */
    private final List<Location> unread = new ArrayList<>();

    private boolean changed;

    private DeadStores(PassContext context) {
        this.context = context;
        this.alias = context.get(AliasAnalysis.ANALYSIS);
    }

    public static boolean run(Function function, PassContext context) {
        DeadStores pass = new DeadStores(context);
        Dominators dominators = context.dominators();
        List<Block> order = dominators.reversePostOrder();
        List<List<Location>> unreadAtStart = new ArrayList<>(Collections.nCopies(order.size(), List.of()));
        for (int i = order.size() - 1; i >= 0; i--) {
            Block block = order.get(i);
            pass.unread.clear();
            if (block.terminator().opcode() == Opcode.BR) {
                pass.unread.addAll(unreadAtStart.get(dominators.orderIndex(block.successor(0))));
            } else if (block.terminator().opcode() == Opcode.RET) {
                pass.addFrame(function);
            }
            pass.walk(block);
            unreadAtStart.set(i, List.copyOf(pass.unread));
        }
        return pass.changed;
    }

    private void addFrame(Function function) {
        for (Instruction at = function.entry().first();
                at != null && at.opcode() == Opcode.ALLOCA && unread.size() < MAX_TRACKED / 2;
                at = at.next()) {
            addSlot(at);
        }
    }

    private void addSlot(Value pointer) {
        long size = pointer instanceof Instruction alloca ? Allocas.fixedSize(alloca, context.layout()) : -1;
        if (size > 0) {
            add(alias.at(pointer, size, null));
        }
    }

    private void add(Location location) {
        if (unread.size() == MAX_TRACKED) {
            unread.remove(0);
        }
        unread.add(location);
    }

    private void walk(Block block) {
        Instruction at = block.last();
        while (at != null) {
            Instruction earlier = at.previous();
            if (!at.opcode().isPure()) {
                visit(at);
            }
            at = earlier;
        }
        // Before its definition a base is the address of an earlier iteration.
        unread.removeIf(location -> location.base() instanceof Instruction base && base.block() == block);
    }

    private void visit(Instruction instruction) {
        Intrinsic intrinsic = instruction.intrinsic();
        if (intrinsic == Intrinsic.LIFETIME_END) {
            addSlot(instruction.operand(0));
            return;
        }
        boolean bulk = (intrinsic.isMemoryCopy() || intrinsic.isMemorySet())
                && !Effects.isVolatileMemoryIntrinsic(instruction);
        if (bulk || (instruction.opcode() == Opcode.STORE && instruction.isSimpleAccess())) {
            Location written = alias.locationOf(instruction);
            if (isUnread(written)) {
                instruction.erase();
                context.fired(Rewrite.DEAD_STORE);
                changed = true;
                return;
            }
            if (written.size() != Location.ANYWHERE) {
                add(written);
            }
        }
        boolean mayLeave = !Effects.alwaysContinues(instruction) || instruction.isTerminator();
        if (unread.isEmpty() || !(instruction.opcode().isCall() || Effects.mayRead(instruction))) {
            return;
        }
        for (int i = unread.size() - 1; i >= 0; i--) {
            Location location = unread.get(i);
            // The type of the later store says nothing about a read of what an earlier one wrote.
            if ((mayLeave && !location.object().is(Opcode.ALLOCA)) || alias.mayRead(instruction, location.untagged())) {
                unread.remove(i);
            }
        }
    }

    private boolean isUnread(Location written) {
        for (int i = 0; i < unread.size(); i++) {
            if (unread.get(i).covers(written)) {
                return true;
            }
        }
        return false;
    }
}
