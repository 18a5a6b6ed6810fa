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
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "opt",
        description = "Optimize one module and print it as text, with LLVM's flags.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class OptCommand extends ModuleTool {
    /** Little-endian, and nothing else said. */
    private static final String LLVM_DEFAULT_LAYOUT = "e";

    private static final Flag PASSES =
            Flag.withValue("LIST", "The passes to run, such as sroa,instcombine.", "-passes", "-p");
    private static final Flag TEXT = Flag.toggle("Write text, which is all that irmill writes.", "-S", "-f");
    private static final Flag CPU = Flag.withValue("CPU", "The processor of functions that name none.", "-mcpu");
    private static final Flag LAYOUT = Flag.withValue("LAYOUT", "Replace the module's data layout.", "-data-layout");
    private static final Flag NO_OUTPUT = Flag.toggle("Do not print the module.", "-disable-output");
    private static final Flag REMARKS =
            Flag.withValue("FILE", "Write remarks in LLVM's YAML format.", "-pass-remarks-output");
    private static final Flag PRINT_PIPELINE =
            Flag.toggle("Print the pass list, as -passes takes it, and stop.", "-print-pipeline-passes");

    public OptCommand(Console console) {
        super(console, List.of(PASSES, TEXT, CPU, LAYOUT, NO_OUTPUT, REMARKS, PRINT_PIPELINE));
    }

    @Override
    void process(PassLog log, Job job) throws IOException {
        String passes = arguments.value(PASSES);
        Level level = level();
        PassList list = passList(passes, level);
        if (arguments.isOn(PRINT_PIPELINE)) {
            console.out().println(list);
            return;
        }

        IrModule module = read(arguments.value(LAYOUT), job);
        boolean optimizes = passes != null || (level != null && level != Level.O0);
        if (optimizes && StageModules.dependsOnDefaultTarget(module)) {
            // Passes turn fields into offsets, so whoever reads the output must lay the types out as they did.
            module.setLayout(DataLayout.parse(LLVM_DEFAULT_LAYOUT));
            log.warn("the module has neither triple nor data layout, so opt lays out its types as LLVM does by default"
                    + " and says so in its output; compile would use x86-64's layout, which differs for them."
                    + " Give -mtriple=x86_64-linux-gnu for that one");
        }
        String cpu = NativeProcessor.resolve(arguments.value(CPU, ""));
        Optimizer.run(module, list.forProcessor(cpu), log, job, trace.of(module, console.err()));
        String remarksFile = arguments.value(REMARKS);
        if (remarksFile != null) {
            write(remarksFile, RemarksYaml.write(log.entries()).getBytes(StandardCharsets.UTF_8));
        }
        if (!arguments.isOn(NO_OUTPUT)) {
            write(arguments.value(OUTPUT, STANDARD), IrPrinter.print(module));
        }
    }

    private static PassList passList(@Nullable String passes, @Nullable Level level) {
        if (passes != null && level != null) {
            throw new Refusal("give either -O or -passes; -passes='default<O2>,...' adds to a level");
        }
        try {
            return passes == null ? PassList.of(Objects.requireNonNullElse(level, Level.O0)) : PassList.parse(passes);
        } catch (IllegalArgumentException e) {
            throw new Refusal(e.getMessage(), e);
        }
    }
}
