package dev.irmill.cli.clang;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has clang plan a command line, and run a job only as far as IR that no optimizer has seen. */
public final class FrontEnd {
    /** What these ask for is put into the IR by a pass, which clang also runs when it optimizes nothing. */
    private static final List<String> INSTRUMENTATION = List.of(
            "-fsanitize=",
            "-fsanitize-coverage-",
            "-fexperimental-sanitize-metadata=",
            "-fmemory-profile",
            "-fprofile-instrument",
            "-fprofile-arcs",
            "-ftest-coverage",
            "-coverage-notes-file",
            "-coverage-data-file",
            "-finstrument-functions",
            "-fpass-plugin=");

    /**
     * How a job ended.
     *
     * @param bitcode null if clang failed, or was told to make something else
     */
    public record Result(int exitCode, byte @Nullable [] bitcode) {}

    private final Shell shell;
    private final List<String> driver;
    private int files;
    private boolean droppedLinkTimeOptimization;

    public FrontEnd(Shell shell, String clang, boolean isCxx) {
        this.shell = shell;
        this.driver = isCxx ? List.of(clang, "--driver-mode=g++") : List.of(clang);
    }

    /** The command line that gives these words to clang. */
    public List<String> command(List<String> arguments) {
        List<String> command = new ArrayList<>(driver);
        command.addAll(arguments);
        return command;
    }

    /** Under {@code -flto} LLVM would make the code as it links, so such a plan is made again without. */
    public Plan plan(List<String> arguments) throws IOException {
        Plan plan = ask(arguments);
        if (!plan.defersCode() || arguments.contains("-emit-llvm")) {
            return plan;
        }
        droppedLinkTimeOptimization = true;
        List<String> plain = new ArrayList<>(arguments);
        plain.add(plain.contains("--") ? plain.indexOf("--") : plain.size(), "-fno-lto");
        return ask(plain);
    }

    public boolean droppedLinkTimeOptimization() {
        return droppedLinkTimeOptimization;
    }

    private Plan ask(List<String> arguments) throws IOException {
        List<String> command = command(arguments);
        command.add(driver.size(), "-###");
        String log = shell.scratch() + "/plan";
        int exitCode = shell.run(command, Map.of("TMPDIR", shell.scratch()), log);
        return Plan.parse(exitCode, shell.text(log));
    }

    /** Runs a job that {@link ClangJob#generatesCode}. */
    public Result makeIr(ClangJob job) throws IOException {
        String file = freshFile("module");
        ClangJob stopped = stopAtIr(job, file);
        List<String> words = new ArrayList<>(stopped.words());
        if (!BackEndFlags.levelOf(job).equals("0")) {
            words.add(2, "-disable-llvm-passes");
        }
        int exitCode = shell.run(words, Map.of(), null);
        return exitCode == 0 ? finish(job, file) : new Result(exitCode, null);
    }

    /** Takes up the bitcode that a job has written to a file. */
    public Result finish(ClangJob job, String file) throws IOException {
        if (BackEndFlags.levelOf(job).equals("0") || job.find(INSTRUMENTATION) == null) {
            return new Result(0, shell.read(file));
        }
        String instrumented = freshFile("instrumented");
        List<String> words = new ArrayList<>(stopAtIr(job, instrumented)
                .withoutDependencies()
                .with("-x", "ir")
                .words());
        words.replaceAll(word -> BackEndFlags.isLevel(word) ? "-O0" : word);
        words.set(words.size() - 1, file);
        int exitCode = shell.run(words, Map.of(), null);
        return new Result(exitCode, exitCode == 0 ? shell.read(instrumented) : null);
    }

    private static ClangJob stopAtIr(ClangJob job, String file) {
        List<String> words = new ArrayList<>(job.with("-o", file).words());
        words.replaceAll(word -> word.equals("-emit-obj") || word.equals("-S") ? "-emit-llvm-bc" : word);
        return new ClangJob(words);
    }

    private String freshFile(String purpose) {
        return shell.scratch() + "/" + purpose + files++ + ".bc";
    }
}
