package dev.irmill.pipeline.inspect;

import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.job.JobHandler;
import dev.irmill.pipeline.job.JobKind;
import dev.irmill.pipeline.job.JobRequest;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageOutput;
import dev.irmill.pipeline.summary.Trail;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Runs a back end again on a module's optimized IR, for the assembly that its batch did not keep. */
public final class AssemblyJob {
    private static final JobKind<CompileOptions, Answer> KIND =
            new JobKind<>("assembly", CompileOptions.class, Answer.class);

    /** The module's assembly, and the hashes of each function's code, to tell whether it is the same as then. */
    public record Answer(byte[] text, Map<String, Hashes> code) {}

    /** As in a {@link PassEntry}. */
    public record Hashes(long fingerprint, long bytesFingerprint) {}

    private AssemblyJob() {}

    public static JobRequest<CompileOptions, Answer> request(Hash optimized, Target target, CompileOptions options) {
        return new JobRequest<>(KIND, StageKind.backEndOf(target), "", optimized, options);
    }

    static JobHandler<CompileOptions, Answer> handler(Stage backEnd) {
        return new JobHandler<>(KIND, backEnd.kind(), "", (ir, options, job) -> run(backEnd, ir, options, job));
    }

    private static Answer run(Stage backEnd, byte[] ir, CompileOptions batch, Job job) {
        CompileOptions options = batch.alsoEmitting(ArtifactKind.OBJ, ArtifactKind.ASM);
        PassLog log = new PassLog();
        StageOutput output = backEnd.run(new StoredInput(ir), options, log, job);
        Map<String, Hashes> code = new HashMap<>();
        for (Trail trail : Trail.of(log.entries())) {
            code.put(
                    trail.function(),
                    new Hashes(trail.last().fingerprint(), trail.last().bytesFingerprint()));
        }
        return new Answer(Objects.requireNonNull(output.artifacts().get(ArtifactKind.ASM)), code);
    }
}
