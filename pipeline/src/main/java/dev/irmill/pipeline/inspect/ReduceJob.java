package dev.irmill.pipeline.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.Reduction;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.job.JobHandler;
import dev.irmill.pipeline.job.JobKind;
import dev.irmill.pipeline.job.JobRequest;
import dev.irmill.pipeline.reduce.Hunt;
import dev.irmill.pipeline.reduce.Reducer;
import dev.irmill.pipeline.reduce.Symptom;
import dev.irmill.pipeline.stage.MidLevelPasses;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageOutput;
import dev.irmill.pipeline.toolchain.Toolchains;
import java.time.Duration;
import java.util.List;

/** Shrinks a stage's input for as long as that stage fails on it, miscompiles it, or makes two things of it. */
public final class ReduceJob {
    private static final JobKind<Question, Answer> KIND = new JobKind<>("reduce", Question.class, Answer.class);

    /** With less time left than this, the best so far is the answer. */
    private static final Duration RESERVE = Duration.ofSeconds(45);

    /**
     * What to hold on to.
     *
     * @param test one of {@link Reduction#TESTS}
     * @param base the options of the other batch of a difference; otherwise as {@code options}
     * @param function that of a difference; otherwise empty
     */
    public record Question(String test, CompileOptions options, CompileOptions base, String function) {}

    /** As in a {@link Reduction}. */
    public record Answer(String finding, int inputBytes, int trials, boolean complete, byte[] text) {}

    private ReduceJob() {}

    /** @param toolchain one that the workers must have, or empty */
    public static JobRequest<Question, Answer> request(
            StageKind stage, String toolchain, Hash input, Question question) {
        return new JobRequest<>(KIND, stage, toolchain, input, question);
    }

    /** @param peers this worker's stages of the same kind, one for each compiler */
    static JobHandler<Question, Answer> handler(Stage stage, List<Stage> peers, Toolchains toolchains, Limits limits) {
        return new JobHandler<>(KIND, stage.kind(), stage.toolchain(), (input, question, job) -> {
            Hunt hunt = switch (question.test()) {
                case Reduction.FAILURE ->
                    Hunt.of(
                            input,
                            failure(stage, question.options()),
                            "the module no longer fails in this stage",
                            limits,
                            job);
                case Reduction.CHECK_PASS ->
                    Hunt.of(
                            input,
                            Symptom.disagreement(MidLevelPasses.of(question.options())),
                            "check-pass finds no disagreement in the module",
                            limits,
                            job);
                default ->
                    Hunt.of(
                            input,
                            new Difference(question, peers, toolchains),
                            "the function does not differ when today's compilers are given this module with the two batches' options",
                            limits,
                            job);
            };
            Reducer.Result result = hunt.run(1, (simplification, soFar) -> {
                job.poll();
                return job.timeLeft().compareTo(RESERVE) > 0;
            });
            return new Answer(hunt.finding(), input.length, result.trials(), result.complete(), result.text());
        });
    }

    private static Symptom failure(Stage stage, CompileOptions options) {
        return Symptom.failure((module, job) -> {
            try {
                StageOutput output = stage.run(new StoredInput(module), options, new PassLog(), job);
                stage.kind().next(options, output.triple());
                return null;
            } catch (RuntimeException | StackOverflowError | AssertionError thrown) {
                return Failure.of(CompileException.during(stage.kind().label(), null, thrown));
            }
        });
    }
}
