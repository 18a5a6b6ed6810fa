package dev.irmill.amdgpu;

import dev.irmill.amdgpu.emulator.CodeObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each OpenCL kernel in the emulator, and compares its buffer with the host's. */
class KernelsTest {
    private static final Path MORE = Sample.FOLDER.resolve("more");

    @TestFactory
    Stream<DynamicTest> giveTheHostsBuffers() throws IOException {
        List<Sample> samples = new ArrayList<>(Sample.in(Sample.FOLDER));
        samples.addAll(Sample.in(MORE));
        Path optimized = Sample.workFolder();
        Sample.clang(
                optimized,
                "-O2 -S -emit-llvm",
                Sample.TARGET,
                samples.stream().map(Sample::ir).toList());
        Path work = Sample.workFolder();
        List<Path> written = new ArrayList<>();
        List<DynamicTest> tests = new ArrayList<>();
        for (Sample sample : samples) {
            Path byLlvm = optimized.resolve(sample.name() + ".ll");
            tests.add(DynamicTest.dynamicTest(sample.name(), () -> {
                Compilation stripped =
                        Compilation.of(Files.readAllBytes(sample.ir()), 2, AmdgpuBackend.withoutAnnotations());
                List<Path> objects = List.of(
                        Compilation.of(sample.ir(), 2).write(work, sample.name() + "-O2"),
                        Compilation.of(sample.ir(), 0).write(work, sample.name() + "-O0"),
                        Compilation.of(byLlvm, 2).write(work, sample.name() + "-llvm-O2"),
                        Compilation.of(byLlvm, 0).write(work, sample.name() + "-llvm-O0"),
                        stripped.write(work, sample.name() + "-stripped"));
                written.addAll(objects);
                CodeObject.load(objects).forEach(sample::check);
            }));
        }
        tests.add(DynamicTest.dynamicTest("their text assembles to the same bytes", () -> Reassembly.check(written)));
        return tests.stream();
    }
}
