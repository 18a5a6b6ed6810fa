package dev.irmill.opt.coro;

import dev.irmill.ir.Block;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The values that a later call of a coroutine needs from an earlier one.
 *
 * <p>Each is written to the frame where it is made, and read back only where a call starts, so nothing touches the
 * frame after the coroutine has been handed over or freed. In between it lives in an alloca, for {@code sroa} to
 * promote.
 */
final class KeptValues {
    private final Coroutine coroutine;
    private final Regions regions;
    private final IrBuilder builder;

    /** For each value, the starts of later calls that need it. */
    private final Map<Local, List<Block>> needs = new LinkedHashMap<>();

    private final Map<Value, Set<Block>> liveIn = new HashMap<>();
    private final Map<Value, Instruction> homes = new HashMap<>();

    KeptValues(Coroutine coroutine, Regions regions) {
        this.coroutine = coroutine;
        this.regions = regions;
        this.builder = IrBuilder.exact(coroutine.function.module());
        for (Block block : coroutine.function.blocks()) {
            if (regions.isResumed(block)) {
                block.forEach(this::noteUses);
            }
        }
    }

    Set<Local> values() {
        return needs.keySet();
    }

    private void noteUses(Instruction user) {
        for (int i = 0; i < user.operandCount(); i++) {
            if (user.operand(i) instanceof Local value && !isKnownToEveryCall(value)) {
                walkBack(value, user.is(Opcode.PHI) ? user.incomingBlock(i) : user.block());
            }
        }
    }

    private boolean isKnownToEveryCall(Local value) {
        return value instanceof Instruction made
                && switch (made.intrinsic()) {
                    case CORO_BEGIN, CORO_SIZE, CORO_ALIGN -> true;
                    default -> made.is(Opcode.ALLOCA) && made.block().isEntry();
                };
    }

    private void walkBack(Local value, Block use) {
        Block home = value instanceof Instruction made ? made.block() : coroutine.function.entry();
        if (use == home) {
            return;
        }
        Set<Block> seen = liveIn.computeIfAbsent(value, unused -> new HashSet<>());
        Deque<Block> work = new ArrayDeque<>(List.of(use));
        while (!work.isEmpty()) {
            Block block = work.pop();
            if (block == home || !regions.isResumed(block) || !seen.add(block)) {
                continue;
            }
            if (regions.isEntry(block)) {
                needs.computeIfAbsent(value, unused -> new ArrayList<>()).add(block);
            } else {
                work.addAll(block.predecessors());
            }
        }
    }

    void moveInto(Frame frame) {
        DataLayout layout = coroutine.function.module().layout();
        for (Local value : values()) {
            builder.before(coroutine.function.entry().insertionPoint());
            homes.put(value, builder.alloca(value.type(), layout.abiAlignment(value.type())));
        }
        coroutine.function.blocks().forEach(block -> block.forEach(this::readFromHomes));
        needs.forEach((value, starts) -> {
            Instruction home = Objects.requireNonNull(homes.get(value));
            boolean early = !(value instanceof Instruction made) || !coroutine.hasFrameAt(made);
            builder.before(Coroutine.placeAfter(value instanceof Instruction made ? made : home));
            builder.store(value, home, home.alignment());
            frame.store(early ? builder.before(coroutine.begin) : builder, value, value);
            for (Block start : starts) {
                builder.before(start.insertionPoint());
                builder.store(frame.load(builder, value), home, home.alignment());
            }
        });
    }

    private void readFromHomes(Instruction user) {
        for (int i = 0; i < user.operandCount(); i++) {
            Instruction home = homes.get(user.operand(i));
            if (home == null) {
                continue;
            }
            boolean phi = user.is(Opcode.PHI);
            Block source = phi ? user.incomingBlock(i) : user.block();
            builder.before(phi ? source.terminator() : user);
            Value read = builder.load(home.sourceType(), home, home.alignment());
            // A phi has an entry for each edge, and those of one block must agree.
            for (int same = i; same < user.operandCount(); same++) {
                if (same == i || (phi && user.incomingBlock(same) == source)) {
                    user.setOperand(same, read);
                }
            }
        }
    }
}
