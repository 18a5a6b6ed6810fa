package dev.irmill.pipeline.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.Tracing;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.job.JobHandler;
import dev.irmill.pipeline.job.JobKind;
import dev.irmill.pipeline.job.JobRequest;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageModules;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.text.PassOutput;
import dev.irmill.pipeline.toolchain.Toolchain;
import dev.irmill.pipeline.toolchain.ToolchainReplay;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Takes a source through its passes again, and keeps one function's text along the way. */
public final class ReplayJob {
    private static final JobKind<Question, Answer> KIND = new JobKind<>("replay", Question.class, Answer.class);
    private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^;.*\\n");

    /**
     * What to replay.
     *
     * @param passList those of irmill's passes that ran then, since a level's list may have changed
     */
    public record Question(String function, CompileOptions options, String passList) {}

    /**
     * The function after each pass that changed it.
     *
     * @param build of the mid-end that ran now
     * @param fingerprints those of the function's trail; a toolchain gives none
     */
    public record Answer(String build, List<Step> steps, List<Long> fingerprints) {}

    /** The function after one pass, which is empty if the pass deleted it. */
    public record Step(String pass, int step, String ir) {}

    private ReplayJob() {}

    public static JobRequest<Question, Answer> request(Hash source, Question question) {
        return new JobRequest<>(KIND, StageKind.MIDEND, question.options().toolchain(), source, question);
    }

    static JobHandler<Question, Answer> byOptimizer(Stage midend, Limits limits) {
        return new JobHandler<>(KIND, StageKind.MIDEND, "", (source, question, job) -> {
            PassList passes = passesOf(question);
            IrModule module = StageModules.verified(new StoredInput(source), question.options(), limits, job);
            return optimize(module, passes, question.function(), midend.build(), job);
        });
    }

    private static PassList passesOf(Question question) {
        try {
            return PassList.parse(question.passList())
                    .forProcessor(question.options().processor());
        } catch (IllegalArgumentException e) {
            throw CompileException.unsupported("the compiler has changed since this batch ran: " + e.getMessage());
        }
    }

    private static Answer optimize(IrModule module, PassList passes, String function, String build, Job job) {
        Recording recording = new Recording(function, new ArrayList<>());
        module.definitions().forEach(definition -> recording.changed(PassEntry.INPUT, 0, definition));
        PassLog log = new PassLog();
        Optimizer.run(module, passes, log, job, new Tracing(false, Tracing.NO_LIMIT, recording));
        List<Long> fingerprints = Trail.of(log.entries()).stream()
                .filter(trail -> trail.function().equals(function))
                .flatMap(trail -> trail.steps().stream())
                .map(Trail.Step::fingerprint)
                .toList();
        return new Answer(build, recording.steps(), fingerprints);
    }

    static JobHandler<Question, Answer> byToolchain(Stage midend, Toolchain toolchain) {
        return new JobHandler<>(KIND, StageKind.MIDEND, midend.toolchain(), (source, question, job) -> {
            List<Step> steps = new ArrayList<>();
            for (PassOutput change :
                    ToolchainReplay.changes(toolchain, source, question.options(), question.function(), job)) {
                String ir = COMMENT_LINE.matcher(change.text()).replaceAll("").strip();
                steps.add(new Step(change.pass(), steps.size() + 1, ir));
            }
            return new Answer(midend.build(), steps, List.of());
        });
    }

    private record Recording(String function, List<Step> steps) implements Tracing.Listener {
        @Override
        public void changed(String pass, int step, Function changed) {
            if (changed.loggedName().equals(function)) {
                String ir =
                        changed.isDeclaration() ? "" : IrPrinter.toText(changed).strip();
                steps.add(new Step(pass, step, ir));
            }
        }
    }
}
