package dev.irmill.pipeline.worker;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.codec.ModuleCodec;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.bus.Task;
import dev.irmill.pipeline.stage.Builds;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gets a module from one stage to the next without its text being read twice.
 *
 * <p>If this process hosts the next stage, the module waits here as it is. Otherwise, or if too many wait, it is stored
 * in {@link ModuleCodec}'s form. Either is only a short cut: without it, the next stage reads the standard format.
 */
final class HandOvers {
    /** A module that has waited so long went to another process, and may be dropped. */
    private static final long PATIENCE_NANOS = Duration.ofMinutes(5).toNanos();

    private record Key(long module, StageKind stage) {}

    private record Waiting(IrModule module, long memory, long since) {}

    private final Set<StageKind> hosted = EnumSet.noneOf(StageKind.class);
    private final long budget;

    /** The oldest first. */
    private final Map<Key, Waiting> waiting = new LinkedHashMap<>();

    private long used;

    HandOvers(List<Stage> stages, long budget) {
        stages.stream().filter(stage -> stage.toolchain().isEmpty()).forEach(stage -> hosted.add(stage.kind()));
        this.budget = budget;
    }

    /** Keeps the module for the next stage, or returns the blob that must be stored instead. */
    @Nullable
    Blob give(Task task, StageKind next, IrModule module) {
        return hosted.contains(next) && keep(task, next, module)
                ? null
                : Blob.of(ModuleCodec.encode(module, Builds.ofIr()));
    }

    private synchronized boolean keep(Task task, StageKind next, IrModule module) {
        long now = System.nanoTime();
        long memory = Footprint.atRest(task);
        Key key = new Key(task.module(), next);
        remove(key);
        dropOverdue(now);
        if (used + memory > budget) {
            return false;
        }
        waiting.put(key, new Waiting(module, memory, now));
        used += memory;
        return true;
    }

    private void dropOverdue(long now) {
        while (!waiting.isEmpty()) {
            Map.Entry<Key, Waiting> oldest = waiting.entrySet().iterator().next();
            if (now - oldest.getValue().since() <= PATIENCE_NANOS) {
                return;
            }
            remove(oldest.getKey());
        }
    }

    private synchronized @Nullable Waiting remove(Key key) {
        Waiting removed = waiting.remove(key);
        used -= removed == null ? 0 : removed.memory();
        return removed;
    }

    synchronized boolean has(Task task, StageKind stage) {
        return waiting.containsKey(new Key(task.module(), stage));
    }

    /** The module that waits here, else the one in the blob; null if there is none, or it is of another build. */
    @Nullable
    IrModule take(Task task, StageKind stage, @Nullable Blob stored, Job job) {
        Waiting kept = remove(new Key(task.module(), stage));
        if (kept != null) {
            return kept.module();
        }
        return stored == null ? null : ModuleCodec.decode(stored.bytes(), Builds.ofIr(), job);
    }
}
