package dev.irmill.amdgpu;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Tests kernels at -O0 and -O2, from unoptimized IR and from LLVM's optimized IR, and without memory annotations. */
final class Variants {
    private Variants() {}

    static Stream<DynamicTest> tests(List<Sample> samples) throws IOException {
        Path work = Sample.workFolder();
        List<Path> written = new ArrayList<>();
        List<DynamicTest> tests = new ArrayList<>();
        for (Sample sample : samples) {
            tests.add(DynamicTest.dynamicTest(sample.name(), () -> {
                List<Path> objects = compile(sample, work);
                written.addAll(objects);
                CodeObject.load(objects).forEach(sample::check);
            }));
        }
        tests.add(DynamicTest.dynamicTest("their text assembles to the same bytes", () -> Reassembly.check(written)));
        return tests.stream();
    }

    private static List<Path> compile(Sample sample, Path work) throws IOException {
        String name = sample.name();
        Path byLlvm = work.resolve(name + ".ll");
        Command.run(Llvm.tool("opt"), "-O2", "-S", sample.ir(), "-o", byLlvm).succeeded();
        Compilation stripped = Compilation.of(Files.readAllBytes(sample.ir()), 2, Compilation.withoutAnnotations());
        return List.of(
                Compilation.of(sample.ir(), 2).write(work, name + "-O2"),
                Compilation.of(sample.ir(), 0).write(work, name + "-O0"),
                Compilation.of(byLlvm, 2).write(work, name + "-llvm-O2"),
                Compilation.of(byLlvm, 0).write(work, name + "-llvm-O0"),
                stripped.write(work, name + "-stripped"));
    }
}
