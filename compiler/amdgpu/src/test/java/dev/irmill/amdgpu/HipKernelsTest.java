package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the kernels as HIP, compiled by irmill and by LLVM, and counts what each executes. {@code bench/gpu} prints the
 * tables that this leaves in {@code target/hip}.
 */
class HipKernelsTest {
    static List<String> processors() {
        return List.of(System.getProperty("irmill.gpus", "gfx942").split(",", -1));
    }

    @ParameterizedTest
    @MethodSource("processors")
    void giveTheHostsBuffersWithoutMoreFlatOrScratchThanLlvm(String processor) throws IOException {
        List<Sample> samples = Sample.in(Sample.FOLDER, new Dialect(true, processor));
        Path work = Sample.workFolder();
        List<Path> written = new ArrayList<>();
        for (Sample sample : samples) {
            written.add(Compilation.of(sample.ir(), 2).write(work, sample.name()));
        }
        Reassembly.check(written, processor);
        List<CodeObject> ourObjects = CodeObject.load(written);
        List<CodeObject> theirObjects = CodeObject.load(Sample.byLlvm(samples));
        StringBuilder table =
                new StringBuilder("| " + processor + " | irmill | LLVM | Ratio | Padding | Flat | Scratch |\n");
        table.append("|---|---:|---:|---:|---:|---:|---:|\n");
        List<String> worse = new ArrayList<>();
        double logarithms = 0;
        for (int i = 0; i < samples.size(); i++) {
            Tally ours = samples.get(i).check(ourObjects.get(i));
            Tally theirs = samples.get(i).check(theirObjects.get(i));
            table.append(row(samples.get(i).name(), ours, theirs));
            logarithms += Math.log(ratio(ours, theirs));
            if ((ours.flatAccesses() > 0 && theirs.flatAccesses() == 0)
                    || (ours.scratchAccesses() > 0 && theirs.scratchAccesses() == 0)) {
                worse.add(samples.get(i).name());
            }
        }
        table.append(String.format(
                Locale.ROOT, "| geometric mean | | | %.2f | | | |%n", Math.exp(logarithms / samples.size())));
        Files.writeString(Files.createDirectories(Path.of("target/hip")).resolve(processor + ".md"), table);
        assertThat(worse)
                .as("kernels with flat or scratch accesses where LLVM has none")
                .isEmpty();
    }

    private static double ratio(Tally ours, Tally theirs) {
        return (double) ours.instructions() / (double) theirs.instructions();
    }

    private static String row(String name, Tally ours, Tally theirs) {
        return String.format(
                Locale.ROOT,
                "| %s | %d | %d | %.2f | %d / %d | %d / %d | %d / %d |%n",
                name,
                ours.instructions(),
                theirs.instructions(),
                ratio(ours, theirs),
                ours.padding(),
                theirs.padding(),
                ours.flatAccesses(),
                theirs.flatAccesses(),
                ours.scratchAccesses(),
                theirs.scratchAccesses());
    }
}
