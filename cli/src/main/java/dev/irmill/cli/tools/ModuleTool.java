package dev.irmill.cli.tools;

import dev.irmill.cli.compile.LocalLimits;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Levels;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.console.WrongUsage;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.upgrade.LayoutUpgrades;
import dev.irmill.opt.Level;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.stage.CompileThreads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Spec;

/** What {@code opt} and {@code llc} share: one module is read, and one output is written once it is whole. */
public abstract class ModuleTool extends Subcommand {
    /** Stands for standard input or output in place of a file. */
    static final String STANDARD = "-";

    static final Flag OUTPUT = Flag.withValue("FILE", "Where the output goes; - is standard output.", "-o");

    private static final Flag TRIPLE = Flag.withValue("TRIPLE", "Replace the module's target triple.", "-mtriple");

    /** Every command has these two, so picocli knows them already. */
    private static final Flag HELP = Flag.toggle("", "-h", "-help");

    private static final Flag STACK_TRACE = Flag.toggle("", "-stack-trace");

    /** In the order of {@link Level}. */
    private static final List<Flag> LEVELS = levelFlags();

    private final List<Flag> flags = new ArrayList<>();

    ToolArguments arguments = new ToolArguments(List.of(), List.of());
    TraceFlags trace = new TraceFlags(arguments);
    String input = STANDARD;

    ModuleTool(Console console, List<Flag> own) {
        super(console);
        flags.addAll(List.of(OUTPUT, TRIPLE));
        flags.addAll(LEVELS);
        flags.addAll(TraceFlags.ALL);
        flags.addAll(own);
    }

    private static List<Flag> levelFlags() {
        List<Flag> flags = new ArrayList<>();
        for (Level level : Level.values()) {
            flags.add(Flag.toggle(Levels.helpOf(level), Levels.flagOf(level)));
        }
        return flags;
    }

    /** picocli writes the help and the completion script. */
    @Spec
    void addFlagsTo(CommandSpec command) {
        command.addPositional(PositionalParamSpec.builder()
                .arity("0..1")
                .paramLabel("FILE")
                .description("Text or bitcode. Default: standard input.")
                .build());
        flags.forEach(flag -> command.addOption(flag.describe()));
    }

    /**
     * Takes the words after the tool's name. Returns false if they ask for help.
     *
     * @throws WrongUsage if they cannot be read
     */
    public final boolean accept(List<String> words) {
        List<Flag> all = new ArrayList<>(flags);
        all.addAll(List.of(HELP, STACK_TRACE));
        arguments = new ToolArguments(all, words);
        trace = new TraceFlags(arguments);
        input = Objects.requireNonNullElse(arguments.file(), STANDARD);
        return !arguments.isOn(HELP);
    }

    @Override
    protected final boolean showsStackTraces() {
        return arguments.isOn(STACK_TRACE);
    }

    /** The last one given. */
    final @Nullable Level level() {
        Flag last = arguments.lastOf(LEVELS);
        return last == null ? null : Level.values()[LEVELS.indexOf(last)];
    }

    /** Does the tool's work, on a thread with a compiler's stack. */
    abstract void process(PassLog log, Job job) throws IOException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        CompileThreads threads = new CompileThreads();
        int cores = Runtime.getRuntime().availableProcessors();
        Job job =
                new Job(Duration.ofDays(365), share -> threads.newThread(share).start(), cores);
        PassLog log = new PassLog();
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            process(log, job);
            return true;
        });
        threads.newThread(task).start();
        try {
            task.get();
        } catch (ExecutionException e) {
            return report(Objects.requireNonNullElse(e.getCause(), e));
        }
        log.warnings().forEach(warning -> diagnostics().warning(inputName(), warning));
        return Console.OK;
    }

    private int report(Throwable thrown) throws IOException {
        if (thrown instanceof IOException failure) {
            throw failure;
        }
        if (thrown instanceof Refusal refusal) {
            throw refusal;
        }
        diagnostics().failure(inputName(), Failure.of(CompileException.during("the compiler", null, thrown)));
        return Console.FAILED;
    }

    final IrModule read(@Nullable String dataLayout, Job job) throws IOException {
        byte[] bytes;
        try (InputStream in = input.equals(STANDARD) ? console.in() : Files.newInputStream(Path.of(input))) {
            bytes = in.readAllBytes();
        }
        IrModule module = IrReader.read(bytes, LocalLimits.of(console).modules(), job, dataLayout);
        String triple = arguments.value(TRIPLE);
        if (triple != null) {
            module.setTriple(triple);
            if (module.layout().text().isEmpty()) {
                module.setLayout(DataLayout.parse(LayoutUpgrades.implied(triple)));
            }
        }
        return module;
    }

    final void write(String destination, byte[] bytes) throws IOException {
        if (destination.equals(STANDARD)) {
            console.copyOut(new ByteArrayInputStream(bytes));
            return;
        }
        Path file = Path.of(destination);
        if (!input.equals(STANDARD) && Files.isRegularFile(file) && Files.isSameFile(file, Path.of(input))) {
            throw new Refusal("the output " + destination + " would overwrite the input");
        }
        OutputStream out = Files.newOutputStream(file);
        try (out) {
            out.write(bytes);
        } catch (IOException e) {
            // Half a file would pass for the output in the next step of a build.
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                Files.delete(file);
            }
            throw new IOException("cannot write " + destination + ": " + e.getMessage(), e);
        }
    }

    private String inputName() {
        return input.equals(STANDARD) ? "<stdin>" : input;
    }
}
