package dev.irmill.pipeline.worker;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.Texts;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.CacheKeys;
import dev.irmill.pipeline.bus.StageResult;
import dev.irmill.pipeline.bus.Task;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageOutput;
import dev.irmill.pipeline.summary.LogSummary;
import dev.irmill.pipeline.text.ModuleText;
import dev.irmill.pipeline.text.Outline;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One module as one stage is to run it: the stage's input, and the means to pass on its output.
 *
 * @param fetched the blobs that were fetched for the whole parcel
 */
record Assignment(
        Stage stage, Task task, CompileOptions options, Map<Hash, Blob> fetched, BlobStore blobs, HandOvers handOvers)
        implements StageInput {
    private static final int MAX_WARNINGS = 20;
    private static final int MAX_WARNING_LENGTH = 500;
    private static final int MAX_TRIPLE_LENGTH = 200;

    /**
     * What came of it. A stage can succeed and the module still fail, if there is no back end for it.
     *
     * @param blobs to be stored before anything is sent
     * @param handOver to be stored as well, but only until the module ends
     * @param next null if the module has ended
     */
    record Done(
            @Nullable StageResult result,
            List<Blob> blobs,
            @Nullable Blob handOver,
            @Nullable StageKind next,
            @Nullable Failure failure) {
        static Done failed(Failure failure) {
            return new Done(null, List.of(), null, null, failure);
        }
    }

    /** The stage's clock is running, so an outage is not waited out here: see {@link #withInputFetched}. */
    @Override
    public byte[] bytes() {
        Map<Hash, Blob> found = fetched.containsKey(task.input()) ? fetched : blobs.get(List.of(task.input()));
        Blob blob = found.get(task.input());
        if (blob == null) {
            throw new IllegalStateException("the blob " + task.input() + " is not in the store");
        }
        return blob.bytes();
    }

    /** The same, for a stage that found no hand-over and could not reach the store. It waits for as long as it takes. */
    Assignment withInputFetched() {
        Map<Hash, Blob> input = Outages.get("fetch a module", () -> blobs.get(List.of(task.input())));
        return new Assignment(stage, task, options, input, blobs, handOvers);
    }

    @Override
    public @Nullable IrModule takeHandedOver(Job job) {
        return handOvers.take(task, stage.kind(), task.handOver() == null ? null : fetched.get(task.handOver()), job);
    }

    /** Runs the stage and compresses what it made. Whatever the stage throws is passed on. */
    Done run(Job job) {
        String build = stage.build();
        String signature = stage.signature();
        PassLog log = new PassLog();
        long start = System.nanoTime();
        StageOutput output = stage.run(this, options, log, job);
        long nanos = System.nanoTime() - start;
        if (!stage.build().equals(build)) {
            // A toolchain was rebuilt meanwhile, so there is no telling which build made this.
            return run(job);
        }

        Map<ArtifactKind, Blob> artifacts = new EnumMap<>(ArtifactKind.class);
        output.artifacts().forEach((kind, bytes) -> artifacts.put(kind, Blob.of(bytes)));
        List<PassEntry> entries = log.entries();
        if (!entries.isEmpty()) {
            artifacts.put(ArtifactKind.LOG, Blob.of(PassLogJson.write(entries)));
        }

        StageKind next = null;
        Failure failure = null;
        StageKind reached = task.optimized() == null ? stage.kind() : StageKind.MIDEND;
        try {
            next = reached.next(options, output.triple());
        } catch (CompileException noBackEnd) {
            failure = Failure.of(noBackEnd);
        }
        IrModule module = reached == stage.kind() ? output.module() : null;
        Blob handOver = next == null || module == null ? null : handOvers.give(task, next, module);
        StageResult result = new StageResult(
                stage.kind(),
                CacheKeys.of(stage.kind(), signature, task.input(), options),
                build,
                Texts.storable(output.triple(), MAX_TRIPLE_LENGTH),
                hashOf(artifacts.get(ArtifactKind.LL)),
                hashOf(artifacts.get(ArtifactKind.OBJ)),
                hashOf(artifacts.get(ArtifactKind.ASM)),
                hashOf(artifacts.get(ArtifactKind.LOG)),
                nanos,
                warningsOf(log),
                LogSummary.of(log, entries),
                outlineOf(output));
        return new Done(result, List.copyOf(artifacts.values()), handOver, next, failure);
    }

    private static byte @Nullable [] outlineOf(StageOutput output) {
        byte[] ir = output.artifacts().get(ArtifactKind.LL);
        return ir == null ? null : Outline.of(new ModuleText(ir, List.of())).encode();
    }

    private static List<String> warningsOf(PassLog log) {
        if (log.warnings().isEmpty()) {
            return List.of();
        }
        return log.warnings().stream()
                .map(warning -> Texts.storable(warning, MAX_WARNING_LENGTH))
                .distinct()
                .limit(MAX_WARNINGS)
                .toList();
    }

    private static @Nullable Hash hashOf(@Nullable Blob blob) {
        return blob == null ? null : blob.hash();
    }
}
