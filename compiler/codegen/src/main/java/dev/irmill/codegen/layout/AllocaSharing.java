package dev.irmill.codegen.layout;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes one alloca of several whose lifetimes never overlap, so that a frame is as large as its fullest moment needs.
 * It runs on the IR, while the lifetime markers are still there, and removes those of the allocas that it looked at.
 *
 * <p>An alloca may be alive wherever a path leads from a start of its lifetime without passing an end. Two conflict if
 * one may be alive where the other starts.
 */
public final class AllocaSharing {
    /** The allocas of a function beyond so many keep their own space, which bounds the work for each block. */
    private static final int MOST_ALLOCAS = 1024;

    private final Function function;
    private final BiPredicate<Instruction, Instruction> compatible;
    private final List<Instruction> allocas = new ArrayList<>();
    private final Map<Value, Integer> numbers = new HashMap<>();
    private final Map<Block, List<Instruction>> markers = new LinkedHashMap<>();

    private AllocaSharing(Function function, BiPredicate<Instruction, Instruction> compatible) {
        this.compatible = compatible;
        this.function = function;
    }

    /** Only allocas that are compatible become one. */
    public static void run(Function function, BiPredicate<Instruction, Instruction> compatible) {
        int count = 0;
        for (Instruction at = function.entry().first(); at != null && count < 2; at = at.next()) {
            count += isCandidate(at) ? 1 : 0;
        }
        AllocaSharing sharing = new AllocaSharing(function, compatible);
        if (count > 1 && sharing.findMarkers() && sharing.allocas.size() > 1) {
            sharing.share(sharing.findConflicts());
        }
    }

    private static boolean isCandidate(Value value) {
        return value instanceof Instruction alloca
                && alloca.opcode() == Opcode.ALLOCA
                && alloca.block().isEntry()
                && alloca.operand(0) instanceof ConstantInt count
                && count.isOne()
                && alloca.flags() == 0
                && !alloca.sourceType().isScalable();
    }

    /** Returns false if the function calls {@code setjmp}, after which any lifetime may resume. */
    private boolean findMarkers() {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.opcode().isCall()) {
                    continue;
                }
                if (at.callHas(Attr.RETURNS_TWICE)) {
                    return false;
                }
                if (at.intrinsic().isLifetimeMarker() && isCandidate(at.operand(0))) {
                    markers.computeIfAbsent(block, key -> new ArrayList<>()).add(at);
                    boolean starts = at.intrinsic() == Intrinsic.LIFETIME_START && allocas.size() < MOST_ALLOCAS;
                    if (starts && numbers.putIfAbsent(at.operand(0), allocas.size()) == null) {
                        allocas.add((Instruction) at.operand(0));
                    }
                }
            }
        }
        return true;
    }

    /** For each alloca, those that may be alive where it starts. */
    private BitSet[] findConflicts() {
        BitSet[] conflicts = new BitSet[allocas.size()];
        Arrays.setAll(conflicts, number -> new BitSet());
        @Nullable BitSet[] onEntry = new BitSet[function.blockCount()];
        boolean[] queued = new boolean[onEntry.length];
        Deque<Block> work = new ArrayDeque<>(List.of(function.entry()));
        onEntry[function.entry().id()] = new BitSet();
        while (!work.isEmpty()) {
            Block block = work.remove();
            queued[block.id()] = false;
            BitSet alive = passThrough(block, Objects.requireNonNull(onEntry[block.id()]), conflicts);
            for (int slot = 0; slot < block.successorCount(); slot++) {
                Block target = block.successor(slot);
                BitSet known = onEntry[target.id()];
                BitSet joined = union(known, alive);
                onEntry[target.id()] = joined;
                if (!joined.equals(known) && !queued[target.id()]) {
                    queued[target.id()] = true;
                    work.add(target);
                }
            }
        }
        return conflicts;
    }

    /** Sets are never changed once a block has them, so that blocks without markers can share one. */
    private static BitSet union(@Nullable BitSet known, BitSet more) {
        if (known == null || known.equals(more)) {
            return more;
        }
        BitSet joined = (BitSet) known.clone();
        joined.or(more);
        return joined;
    }

    private BitSet passThrough(Block block, BitSet onEntry, BitSet[] conflicts) {
        List<Instruction> inBlock = markers.get(block);
        if (inBlock == null) {
            return onEntry;
        }
        BitSet alive = (BitSet) onEntry.clone();
        for (Instruction marker : inBlock) {
            Integer number = numbers.get(marker.operand(0));
            if (number != null && marker.intrinsic() == Intrinsic.LIFETIME_START) {
                conflicts[number].or(alive);
                alive.set(number);
            } else if (number != null) {
                alive.clear(number);
            }
        }
        return alive;
    }

    /** Each alloca, the largest first, joins the first group that it has no conflict with. */
    private void share(BitSet[] conflicts) {
        DataLayout layout = function.module().layout();
        List<Instruction> bySize = new ArrayList<>(allocas);
        bySize.sort(Comparator.comparingLong(alloca -> -layout.allocSize(alloca.sourceType())));
        markers.values().forEach(inBlock -> inBlock.forEach(Instruction::erase));
        List<Group> groups = new ArrayList<>();
        for (Instruction alloca : bySize) {
            int number = Objects.requireNonNull(numbers.get(alloca));
            int index = 0;
            while (index < groups.size() && !admits(groups.get(index), alloca, number, conflicts[number])) {
                index++;
            }
            if (index == groups.size()) {
                groups.add(new Group(alloca, new BitSet(), new BitSet()));
            }
            join(groups.get(index), alloca, number, conflicts[number]);
        }
    }

    private void join(Group group, Instruction alloca, int number, BitSet conflicts) {
        group.members().set(number);
        group.conflicts().or(conflicts);
        Instruction keeper = group.keeper();
        if (keeper != alloca) {
            Instruction first = function.entry().firstNonPhi();
            if (first != keeper) {
                keeper.moveBefore(first);
            }
            keeper.setAlignment(Math.max(keeper.alignment(), alloca.alignment()));
            alloca.replaceWith(keeper);
        }
    }

    private boolean admits(Group group, Instruction alloca, int number, BitSet itsConflicts) {
        return alloca.type() == group.keeper().type()
                && !group.conflicts().get(number)
                && !group.members().intersects(itsConflicts)
                && compatible.test(group.keeper(), alloca);
    }

    private record Group(Instruction keeper, BitSet members, BitSet conflicts) {}
}
