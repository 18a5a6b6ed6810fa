package dev.irmill.pipeline.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.blame.Blame;
import dev.irmill.pipeline.blame.CodePair;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blame.PassAlignment;
import dev.irmill.pipeline.blame.Verdict;
import dev.irmill.pipeline.reduce.Symptom;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.text.PassOutput;
import dev.irmill.pipeline.toolchain.ToolchainReplay;
import dev.irmill.pipeline.toolchain.Toolchains;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The symptom that one stage makes two things of a function under two batches' options, from the same pass on. */
record Difference(ReduceJob.Question question, List<Stage> stages, Toolchains toolchains) implements Symptom {
    private record Run(ModuleTrails trails, String passList) {}

    @Override
    public @Nullable String of(byte[] module, Job job) {
        Run base = run(module, question.base(), job);
        Run head = run(module, question.options(), job);
        PassAlignment passes = new PassAlignment(base.passList(), head.passList());
        String pass =
                stages.get(0).kind().isBackEnd() ? inCode(base, head, passes) : inIr(module, base, head, passes, job);
        return pass == null ? null : question.function() + " differs, first at " + pass;
    }

    private Run run(byte[] module, CompileOptions options, Job job) {
        Stage stage = stages.stream()
                .filter(each -> each.toolchain().equals(options.toolchain()))
                .findFirst()
                .orElseThrow(() -> CompileException.unsupported("no worker has both batches' toolchains"));
        PassLog log = new PassLog();
        try {
            stage.run(new StoredInput(module), options, log, job);
        } catch (RuntimeException | StackOverflowError | AssertionError thrown) {
            throw CompileException.during(stage.kind().label(), null, thrown);
        }
        List<Trail> trails = Trail.of(log.entries());
        return new Run(
                stage.kind().isBackEnd() ? ModuleTrails.of(List.of(), trails) : ModuleTrails.of(trails, List.of()),
                String.join(",", log.passList()));
    }

    private @Nullable String inCode(Run base, Run head, PassAlignment passes) {
        CodePair code = CodePair.of(question.function(), base.trails(), head.trails());
        return code != null && code.differs(function -> false)
                ? code.parting(passes).pass()
                : null;
    }

    private @Nullable String inIr(byte[] module, Run base, Run head, PassAlignment passes, Job job) {
        boolean traced = !question.base().usesToolchain() && !question.options().usesToolchain();
        Blame.Setting setting = new Blame.Setting(passes, traced, true, true, traced, true);
        Blame blame = new Blame(base.trails(), head.trails(), setting, function -> false);
        if (!blame.differingFunctions().contains(question.function())) {
            return null;
        }
        if (question.base().usesToolchain() && question.options().usesToolchain()) {
            String pass = PassOutput.firstDifferingPass(
                    replay(module, question.base(), job), replay(module, question.options(), job));
            return Objects.requireNonNullElse(pass, Verdict.COMPILER);
        }
        return traced ? String.join(" or ", blame.explain(question.function()).causes()) : Verdict.COMPILER;
    }

    private List<PassOutput> replay(byte[] module, CompileOptions options, Job job) {
        return ToolchainReplay.changes(
                toolchains.find(options.toolchain()).orElseThrow(), module, options, question.function(), job);
    }
}
