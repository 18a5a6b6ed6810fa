package dev.irmill.cli.tools;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.NativeProcessor;
import dev.irmill.cli.console.Refusal;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.RemarksYaml;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.Level;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.stage.StageModules;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "opt",
        description = "Optimize one module and print it as text, with LLVM's flags.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class OptCommand extends ModuleTool {
    /** Little-endian, and nothing else said. */
    private static final String LLVM_DEFAULT_LAYOUT = "e";

    @Option(
            names = {"-passes", "-p"},
            paramLabel = "LIST",
            description = "The passes to run, such as sroa,instcombine.")
    @Nullable
    String passes;

    @Option(
            names = {"-S", "-f"},
            description = "Write text, which is all that irmill writes.")
    boolean text;

    @Option(names = "-mcpu", paramLabel = "CPU", description = "The processor of functions that name none.")
    String cpu = "";

    @Option(names = "-data-layout", paramLabel = "LAYOUT", description = "Replace the module's data layout.")
    @Nullable
    String dataLayout;

    @Option(names = "-disable-output", description = "Do not print the module.")
    boolean disableOutput;

    @Option(names = "-pass-remarks-output", paramLabel = "FILE", description = "Write remarks in LLVM's YAML format.")
    @Nullable
    String remarksFile;

    @Option(names = "-print-pipeline-passes", description = "Print the pass list, as -passes takes it, and stop.")
    boolean printPipeline;

    public OptCommand(Console console) {
        super(console);
    }

    @Override
    void process(PassLog log, Job job) throws IOException {
        PassList list = passList();
        if (printPipeline) {
            console.out().println(list);
            return;
        }

        IrModule module = read(dataLayout, job);
        if ((passes != null || level.orElse(Level.O0) != Level.O0) && StageModules.dependsOnDefaultTarget(module)) {
            // Passes turn fields into offsets, so whoever reads the output must lay the types out as they did.
            module.setLayout(DataLayout.parse(LLVM_DEFAULT_LAYOUT));
            log.warn("the module has neither triple nor data layout, so opt lays out its types as LLVM does by default"
                    + " and says so in its output; compile would use x86-64's layout, which differs for them."
                    + " Give -mtriple=x86_64-linux-gnu for that one");
        }
        Optimizer.run(
                module, list.forProcessor(NativeProcessor.resolve(cpu)), log, job, trace.of(module, console.err()));
        if (remarksFile != null) {
            write(remarksFile, RemarksYaml.write(log.entries()).getBytes(StandardCharsets.UTF_8));
        }
        if (!disableOutput) {
            write(Objects.requireNonNullElse(output, STANDARD), IrPrinter.print(module));
        }
    }

    private PassList passList() {
        if (passes != null && level.isGiven()) {
            throw new Refusal("give either -O or -passes; -passes='default<O2>,...' adds to a level");
        }
        try {
            return passes == null ? PassList.of(level.orElse(Level.O0)) : PassList.parse(passes);
        } catch (IllegalArgumentException e) {
            throw new Refusal(e.getMessage(), e);
        }
    }
}
