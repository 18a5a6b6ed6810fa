package dev.irmill.results.flow;

import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.CacheKeys;
import dev.irmill.pipeline.bus.Task;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.results.flow.Outbox.Waiting;
import dev.irmill.results.flow.StageResults.Hit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes modules as far as the cache can, in two queries however many they are. */
final class CachePlanner {
    /**
     * What remains to be done for a module.
     *
     * @param stage the first that must run; null, as is the task, if the module has ended
     */
    record Plan(
            Waiting waiting,
            Progress progress,
            @Nullable StageKind stage,
            @Nullable Task task) {}

    private final StageResults results;
    private final CompileOptions options;
    private final CompileOptions withCode;
    private final Map<StageKind, String> builds;

    /** Only results of these builds count. A stage without one always runs. */
    CachePlanner(StageResults results, CompileOptions options, Map<StageKind, String> builds) {
        this.results = results;
        this.options = options;
        this.withCode = options.alsoEmitting(ArtifactKind.OBJ);
        this.builds = builds;
    }

    List<Plan> plan(List<Waiting> modules) {
        List<Hash> keys = new ArrayList<>();
        for (Waiting module : modules) {
            keys.addAll(frontEndKeys(module));
            key(StageKind.MIDEND, module.source()).ifPresent(keys::add);
        }
        Map<Hash, Hit> early = results.find(keys);
        List<Plan> plans =
                modules.stream().map(module -> upToBackEnd(module, early)).toList();

        Map<Hash, Hit> late = results.find(
                plans.stream().flatMap(plan -> backEndKey(plan).stream()).toList());
        return plans.stream()
                .map(plan -> backEndKey(plan)
                        .map(late::get)
                        .map(hit -> complete(plan, hit))
                        .orElse(plan))
                .toList();
    }

    private Optional<Hash> key(StageKind stage, Hash input) {
        return Optional.ofNullable(builds.get(stage)).map(build -> CacheKeys.of(stage, build, input, options));
    }

    /** A module that was admitted to a back end has also been read, which is all that a batch without code asks. */
    private List<Hash> frontEndKeys(Waiting module) {
        String build = builds.get(StageKind.FRONTEND);
        if (build == null) {
            return List.of();
        }
        Hash own = CacheKeys.of(StageKind.FRONTEND, build, module.source(), options);
        return options.needsBackEnd()
                ? List.of(own)
                : List.of(own, CacheKeys.of(StageKind.FRONTEND, build, module.source(), withCode));
    }

    private Optional<Hash> backEndKey(Plan plan) {
        StageKind stage = plan.stage();
        Task task = plan.task();
        return stage == null || task == null || !stage.isBackEnd() ? Optional.empty() : key(stage, task.input());
    }

    private Plan upToBackEnd(Waiting module, Map<Hash, Hit> hits) {
        Hit frontend = frontEndKeys(module).stream()
                .map(hits::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Hit midend = key(StageKind.MIDEND, module.source()).map(hits::get).orElse(null);
        Long frontendId = frontend == null ? null : frontend.id();
        if (midend == null) {
            Progress progress = new Progress(module.module(), frontendId, null, null, null, null, false);
            StageKind first = frontend == null ? StageKind.first(options) : StageKind.MIDEND;
            return new Plan(module, progress, first, task(module, module.source()));
        }

        if (frontend == null && StageKind.first(options) == StageKind.FRONTEND) {
            // The mid-end's result is from before the front end had these limits, or was asked about this processor.
            Progress progress = new Progress(module.module(), null, midend.id(), null, null, null, false);
            Task check = new Task(module.module(), module.weight(), module.source(), null, midend.ll(), List.of());
            return new Plan(module, progress, StageKind.FRONTEND, check);
        }
        StageKind next = null;
        Failure failure = null;
        try {
            next = StageKind.MIDEND.next(options, midend.triple());
        } catch (CompileException noBackEnd) {
            failure = Failure.of(noBackEnd);
        }
        boolean cached = next == null && failure == null;
        Progress progress = new Progress(module.module(), frontendId, midend.id(), null, null, failure, cached);
        Task task = next == null ? null : task(module, Objects.requireNonNull(midend.ll()));
        return new Plan(module, progress, next, task);
    }

    private static Task task(Waiting module, Hash input) {
        return new Task(module.module(), module.weight(), input, null, null, List.of());
    }

    private static Plan complete(Plan plan, Hit backend) {
        Progress before = plan.progress();
        Target target = Objects.requireNonNull(plan.stage()).target();
        Progress progress =
                new Progress(before.module(), before.frontend(), before.midend(), backend.id(), target, null, true);
        return new Plan(plan.waiting(), progress, null, null);
    }
}
