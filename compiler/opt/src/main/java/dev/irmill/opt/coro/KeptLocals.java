package dev.irmill.opt.coro;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.Allocas;
import dev.irmill.opt.memory.Captures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the allocas that must move into a coroutine's frame.
 *
 * <p>To move too many is as wrong as to move too few: the first call goes on after the coroutine has suspended, and by
 * then the frame may be freed.
 */
final class KeptLocals {
    private final Coroutine coroutine;
    private final Regions regions;
    private final Map<Value, List<Instruction>> users = new HashMap<>();

    /** For each alloca and block, whether the last lifetime marker there is a start. */
    private final Map<Value, Map<Block, Boolean>> markers = new HashMap<>();

    private final Set<Value> started = new HashSet<>();
    private final List<Instruction> allocas = new ArrayList<>();

    private KeptLocals(Coroutine coroutine, Regions regions) {
        this.coroutine = coroutine;
        this.regions = regions;
        coroutine.function.blocks().forEach(block -> block.forEach(this::note));
    }

    /** The promise is not among them. */
    static List<Instruction> find(Coroutine coroutine, Regions regions, Captures captures) {
        KeptLocals finder = new KeptLocals(coroutine, regions);
        List<Instruction> kept = new ArrayList<>();
        for (Instruction alloca : finder.allocas) {
            if (finder.mustBeKept(alloca, captures.isCaptured(alloca)) && alloca != coroutine.promise) {
                kept.add(alloca);
            }
        }
        return kept;
    }

    private void note(Instruction at) {
        if (at.is(Opcode.ALLOCA)) {
            allocas.add(at);
        } else if (at.intrinsic().isLifetimeMarker()) {
            boolean starts = at.intrinsic() == Intrinsic.LIFETIME_START;
            markers.computeIfAbsent(at.operand(0), alloca -> new HashMap<>()).put(at.block(), starts);
            if (starts) {
                started.add(at.operand(0));
            }
        } else {
            for (int i = 0; i < at.operandCount(); i++) {
                Value object = Captures.objectOf(at.operand(i));
                if (object.is(Opcode.ALLOCA)) {
                    users.computeIfAbsent(object, alloca -> new ArrayList<>()).add(at);
                }
            }
        }
    }

    private boolean mustBeKept(Instruction alloca, boolean escapes) {
        if (!alloca.block().isEntry()
                || Allocas.fixedSize(alloca, coroutine.function.module().layout()) < 0) {
            if (regions.leadsToSuspension(alloca.block())) {
                throw coroutine.refuse("a dynamic alloca before a suspension");
            }
            return false;
        }
        if (alloca.metadata().has("coro.outside.frame")) {
            return false;
        }
        List<Block> places = users.getOrDefault(alloca, List.of()).stream()
                .map(Instruction::block)
                .toList();
        boolean usedLater = places.stream().anyMatch(regions::isResumed);
        if (!usedLater && (!escapes || places.stream().anyMatch(regions::isAfterEnd))) {
            return false;
        }
        if (started.contains(alloca)) {
            return spansSuspension(Objects.requireNonNull(markers.get(alloca)));
        }
        return places.stream().anyMatch(regions::leadsToSuspension);
    }

    private boolean spansSuspension(Map<Block, Boolean> lifetime) {
        List<Block> starts = lifetime.keySet().stream().filter(lifetime::get).toList();
        Set<Block> alive = Regions.closure(
                starts, block -> lifetime.getOrDefault(block, true) ? Regions.successorsOf(block) : List.of());
        return alive.stream().anyMatch(regions::isEntry);
    }
}
