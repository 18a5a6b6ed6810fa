package dev.irmill.cli.cc;

import dev.irmill.cli.clang.BackEndFlags;
import dev.irmill.cli.clang.ClangFinder;
import dev.irmill.cli.clang.ClangJob;
import dev.irmill.cli.clang.FrontEnd;
import dev.irmill.cli.clang.Plan;
import dev.irmill.cli.client.RecordedBuilds;
import dev.irmill.cli.compile.LocalLimits;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.Refusal;
import dev.irmill.ir.Names;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.stage.Compiled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One run of {@code irmill cc}. It does the jobs that clang's driver would, with irmill where code is generated. */
final class Invocation {
    private static final int KILLED_BY_SIGNAL = 128;

    private final ClientShell shell;
    private final Console console;
    private final Diagnostics diagnostics;
    private final SharedCompiler compiler;
    private final List<String> arguments;

    Invocation(ClientShell shell, SharedCompiler compiler) {
        this.shell = shell;
        this.console = shell.console();
        this.diagnostics = new Diagnostics(console, console.variable("IRMILL_STACK_TRACE") != null);
        this.compiler = compiler;
        this.arguments = shell.words().subList(1, shell.words().size());
    }

    /** Gives the client its orders, up to the last. */
    void run(ClangFinder finder) throws IOException, InterruptedException {
        try {
            String clang = finder.find(console, shell.resolve(""), shell);
            FrontEnd frontEnd = new FrontEnd(shell, clang, shell.words().get(0).equals("c++"));
            PlainCommand plain = PlainCommand.of(arguments);
            if (plain == null || !runPlain(plain, frontEnd)) {
                runPlanned(frontEnd);
            }
        } catch (Refusal refusal) {
            diagnostics.error("irmill", String.valueOf(refusal.getMessage()));
            shell.exit(Console.REFUSED);
        }
    }

    /** False if clang did something else than was foreseen, as a wrapper or a configuration file can make it. */
    private boolean runPlain(PlainCommand plain, FrontEnd frontEnd) throws IOException, InterruptedException {
        String bitcode = shell.scratch() + "/plain.bc";
        String log = shell.scratch() + "/jobs";
        List<String> command = frontEnd.command(plain.arguments());
        command.addAll(List.of("-o", bitcode));
        int exitCode = shell.run(command, Map.of("CC_PRINT_OPTIONS", "1", "CC_PRINT_OPTIONS_FILE", log), null);
        if (exitCode != 0) {
            shell.remove(plain.output());
            shell.exit(explain(exitCode, command));
            return true;
        }
        List<ClangJob> jobs = Plan.parse(0, shell.text(log)).jobs();
        if (jobs.size() != 1) {
            return false;
        }
        ClangJob job = jobs.get(0)
                .without("-emit-llvm-bc")
                .without("-disable-llvm-passes")
                .with("-o", plain.output());
        boolean optimizes = !BackEndFlags.levelOf(job).equals("0");
        if (!job.generatesCode() || optimizes != jobs.get(0).has("-disable-llvm-passes")) {
            return false;
        }
        shell.exit(generate(job, frontEnd.finish(job, bitcode)));
        return true;
    }

    private void runPlanned(FrontEnd frontEnd) throws IOException, InterruptedException {
        Plan plan = frontEnd.plan(inColour(arguments));
        if (arguments.contains("-###") || plan.jobs().stream().noneMatch(ClangJob::generatesCode)) {
            if (!plan.failed() || !frontEnd.droppedLinkTimeOptimization()) {
                shell.become(frontEnd.command(arguments));
                return;
            }
        }
        boolean verbose = arguments.contains("-v") || arguments.contains("--verbose");
        shell.say(verbose ? String.join("", plan.lines()) : plan.diagnostics());
        if (frontEnd.droppedLinkTimeOptimization() && !arguments.contains("-w")) {
            diagnostics.warning("irmill", "-flto has no effect: each file is compiled to machine code by itself");
        }
        shell.exit(plan.failed() ? Console.FAILED : runAll(plan.jobs(), frontEnd, verbose));
    }

    /** The planner's output goes to a file, so it would not choose colour. The user's own choice comes later, and wins. */
    private List<String> inColour(List<String> given) {
        List<String> words = new ArrayList<>(given);
        if (console.interactive() && console.variable("NO_COLOR") == null) {
            words.add(0, "-fcolor-diagnostics");
        }
        return words;
    }

    /** As in clang, a failure stops only the jobs that need its output. */
    private int runAll(List<ClangJob> jobs, FrontEnd frontEnd, boolean verbose)
            throws IOException, InterruptedException {
        Set<String> missing = new HashSet<>();
        int result = Console.OK;
        for (ClangJob job : jobs) {
            if (job.words().stream().anyMatch(missing::contains)) {
                missing.add(job.output());
                continue;
            }
            shell.say(verbose ? job.spelled() : "");
            int exitCode = job.generatesCode() ? generate(job, frontEnd.makeIr(job)) : runTool(job);
            if (exitCode != 0) {
                missing.add(job.output());
                result = result == Console.OK ? exitCode : result;
            }
        }
        return result;
    }

    private int runTool(ClangJob job) throws IOException {
        int exitCode = shell.run(job.words(), Map.of(), null);
        if (exitCode == 0) {
            return Console.OK;
        }
        shell.remove(job.output());
        if (exitCode > 0 && job.find(List.of("-cc1")) == null) {
            String tool = job.has("-m") ? "linker" : "assembler";
            diagnostics.error(
                    "irmill", tool + " command failed with exit code " + exitCode + " (use -v to see invocation)");
        }
        return explain(exitCode, job.words());
    }

    private int explain(int exitCode, List<String> command) {
        if (exitCode >= 0) {
            return exitCode;
        }
        diagnostics.error("irmill", Names.display(command.get(0)) + " was ended by signal " + -exitCode);
        return KILLED_BY_SIGNAL - exitCode;
    }

    /** A job that fails leaves no output, not even an earlier one. */
    private int generate(ClangJob job, FrontEnd.Result ir) throws IOException, InterruptedException {
        byte[] bitcode = ir.bitcode();
        int exitCode = explain(ir.exitCode(), job.words());
        try {
            exitCode = bitcode == null ? exitCode : compile(job, bitcode);
        } catch (Refusal refusal) {
            diagnostics.error(Names.display(job.input()), String.valueOf(refusal.getMessage()));
            exitCode = Console.FAILED;
        }
        if (exitCode != 0) {
            shell.remove(job.output());
        }
        return exitCode;
    }

    private int compile(ClangJob job, byte[] bitcode) throws IOException, InterruptedException {
        String source = Names.display(job.input());
        CompileOptions options = BackEndFlags.optionsOf(job);
        Compiled compiled = compiler.compile(bitcode, options, LocalLimits.of(console));
        RecordedBuilds.record(console, shell.resolve(job.input()), outputOf(job), options, bitcode);
        if (!job.has("-w")) {
            compiled.warnings().stream().distinct().forEach(warning -> diagnostics.warning(source, warning));
            if (job.has("-split-dwarf-output")) {
                diagnostics.warning(source, "-gsplit-dwarf has no effect: the debug information stays in the object");
            }
        }
        if (compiled.failure() != null) {
            diagnostics.failure(source, compiled.failure());
            return Console.FAILED;
        }
        shell.write(job.output(), compiled.artifacts().values().iterator().next());
        return Console.OK;
    }

    /** What tells two compilations of one source apart. A temporary file's name tells nothing. */
    private String outputOf(ClangJob job) {
        return job.output().startsWith(shell.scratch())
                ? ""
                : shell.resolve(job.output()).toString();
    }
}
