package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.testing.Command;
import dev.irmill.x86.settings.HostProcessor;
import dev.irmill.x86.settings.ModuleSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs irmill's code beside LLVM's for the functions of a table, on edge cases and random inputs. */
final class SideBySide {
    private static final CodegenOptions OPTIONS = new CodegenOptions(2, "", true, true, true);
    private static final Map<String, Subtarget> SUBTARGETS = new ConcurrentHashMap<>();

    private final Workbench bench;
    private final OperationTable table;
    private final Path theirs;
    private final Path driver;

    /** LLVM compiles for a function with these attributes. */
    SideBySide(Path folder, OperationTable table, String attributes) throws IOException {
        this.table = table;
        bench = new Workbench(folder);
        theirs = bench.compileWithLlvm("theirs", table.module("theirs", attributes));
        String source = Files.readString(Workbench.resource("operations/driver.c")) + table.list();
        driver = folder.resolve("driver.o");
        Command.run("gcc", "-O1", "-c", "-o", driver, bench.write("driver.c", source))
                .succeeded();
    }

    static Subtarget subtarget(String attributes) {
        return SUBTARGETS.computeIfAbsent(attributes, key -> {
            IrModule module = IrReader.parse("define void @f() " + attributes + " { ret void }");
            return new ModuleSettings(module, OPTIONS)
                    .subtargetOf(module.definitions().get(0));
        });
    }

    /** Whether this processor has all that a function with these attributes may use. If not, it says what it lacks. */
    static boolean runsHere(String attributes) {
        Set<Feature> lacking = Feature.in(subtarget(attributes).features() & ~HostProcessor.features());
        if (!lacking.isEmpty()) {
            System.err.println("Not running the code for " + attributes + ": this processor lacks " + lacking);
        }
        return lacking.isEmpty();
    }

    static Artifacts compile(OperationTable table, String attributes, String passes, X86Backend backend) {
        IrModule module = IrReader.parse(table.module("ours", attributes));
        Optimizer.run(module, PassList.parse(passes), new PassLog(), Job.UNLIMITED);
        return backend.compile(module, OPTIONS, new PassLog(), Job.UNLIMITED, Workbench.VERIFYING);
    }

    /** Code for features that this processor lacks is compiled and verified, and not run. */
    void assertAgrees(String attributes, String passes, X86Backend backend) throws IOException {
        Artifacts artifacts = compile(table, attributes, passes, backend);
        Path ours = bench.write("ours.o", artifacts.object());
        if (runsHere(attributes)) {
            assertThat(bench.run(driver, ours, theirs))
                    .as("%s after %s", attributes, passes)
                    .isEqualTo(table.count() + " agree\n");
        }
        Disassembly.assertSameInstructions(ours, bench.assemble("assembled", artifacts));
    }
}
