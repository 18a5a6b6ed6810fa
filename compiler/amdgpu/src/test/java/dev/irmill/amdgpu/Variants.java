package dev.irmill.amdgpu;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/**
 * Tests kernels at -O2. On the first processor, or on all under {@code -Dirmill.variants}, it also tests them at -O0,
 * from LLVM's optimized IR, and without memory annotations.
 */
final class Variants {
    static final boolean EVERYWHERE = System.getProperty("irmill.variants") != null;

    private Variants() {}

    static List<DynamicNode> inOpenCl(Path folder) throws IOException {
        List<DynamicNode> nodes = new ArrayList<>();
        for (String processor : Dialect.PROCESSORS) {
            nodes.add(tests(folder, Dialect.openCl(processor), nodes.isEmpty() || EVERYWHERE));
        }
        return nodes;
    }

    static DynamicNode tests(Path folder, Dialect dialect, boolean all) throws IOException {
        Path work = Sample.workFolder();
        List<Sample> samples = Sample.in(folder, dialect);
        List<Path> written = new ArrayList<>();
        for (Sample sample : samples) {
            written.addAll(compile(sample, work, all));
        }
        List<CodeObject> objects = CodeObject.load(written);
        int each = objects.size() / samples.size();
        List<DynamicTest> tests = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            List<CodeObject> own = objects.subList(i * each, (i + 1) * each);
            tests.add(DynamicTest.dynamicTest(sample.name(), () -> own.forEach(sample::check)));
        }
        tests.add(DynamicTest.dynamicTest(
                "their text assembles to the same bytes", () -> Reassembly.check(written, dialect.processor())));
        return DynamicContainer.dynamicContainer(dialect.toString(), tests);
    }

    private static List<Path> compile(Sample sample, Path work, boolean all) throws IOException {
        String name = sample.name() + "-" + sample.dialect().processor();
        Path optimized = Compilation.of(sample.ir(), 2).write(work, name + "-O2");
        if (!all) {
            return List.of(optimized);
        }
        Path byLlvm = work.resolve(name + ".ll");
        Command.run(Llvm.tool("opt"), "-O2", "-S", sample.ir(), "-o", byLlvm).succeeded();
        Compilation stripped = Compilation.of(Files.readAllBytes(sample.ir()), 2, Compilation.withoutAnnotations());
        return List.of(
                optimized,
                Compilation.of(sample.ir(), 0).write(work, name + "-O0"),
                Compilation.of(byLlvm, 2).write(work, name + "-llvm-O2"),
                Compilation.of(byLlvm, 0).write(work, name + "-llvm-O0"),
                stripped.write(work, name + "-stripped"));
    }
}
