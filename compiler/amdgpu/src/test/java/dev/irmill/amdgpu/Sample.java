package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Dispatch;
import dev.irmill.amdgpu.emulator.Tally;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A kernel with the signature {@code (in, out, n)}, its unoptimized IR, and the buffer that it gives when it
 * runs on the host as C. The first line of the source is {@code // grid X Y Z group X Y Z n N}.
 */
record Sample(String name, Dialect dialect, Path source, Path ir, Dispatch.Shape shape, int n, byte[] expected) {
    static final Path FOLDER = Path.of("src/test/resources/kernels").toAbsolutePath();

    private static final int BUFFER_BYTES = 16_384;
    private static final Map<List<Object>, List<Sample>> BUILT = new HashMap<>();
    private static final Map<Path, byte[]> EXPECTED = new HashMap<>();

    /** A new folder for a test's files. */
    static Path workFolder() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(Path.of("target/kernels")), "")
                .toAbsolutePath();
    }

    /** The kernels of a folder, built once for all tests. */
    static synchronized List<Sample> in(Path folder, Dialect dialect) throws IOException {
        List<Object> key = List.of(folder, dialect);
        if (!BUILT.containsKey(key)) {
            try (Stream<Path> files = Files.list(folder)) {
                BUILT.put(
                        key,
                        build(
                                files.filter(file -> file.toString().endsWith(".cl"))
                                        .sorted()
                                        .toList(),
                                dialect));
            }
        }
        return BUILT.get(key);
    }

    static Sample named(String name, String processor) throws IOException {
        return in(FOLDER, Dialect.openCl(processor)).stream()
                .filter(sample -> sample.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Runs clang in a folder, where it writes an output for each file. */
    static void clang(Path folder, String flags, List<?> more, List<Path> files) {
        List<Object> words = new ArrayList<>(List.of("env", "-C", folder, Llvm.tool("clang"), "-w", "-I", FOLDER));
        words.addAll(List.of(flags.split(" ", -1)));
        words.addAll(more);
        words.addAll(files);
        Command.run(words.toArray()).succeeded();
    }

    private static List<Sample> build(List<Path> sources, Dialect dialect) throws IOException {
        Path work = workFolder();
        clang(work, "-O2 -Xclang -disable-llvm-passes -ffp-contract=off -S -emit-llvm", dialect.flags(), sources);
        if (!EXPECTED.containsKey(sources.get(0))) {
            runOnHost(sources, work);
        }
        List<Sample> samples = new ArrayList<>();
        for (Path source : sources) {
            List<Integer> numbers = numbersOf(source);
            Dispatch.Shape shape = new Dispatch.Shape(numbers.subList(0, 3), numbers.subList(3, 6));
            Path ir = work.resolve(dialect.outputOf(nameOf(source)));
            samples.add(new Sample(nameOf(source), dialect, source, ir, shape, numbers.get(6), EXPECTED.get(source)));
        }
        return samples;
    }

    private static void runOnHost(List<Path> sources, Path work) throws IOException {
        List<Path> hostSources = new ArrayList<>(sources);
        hostSources.add(FOLDER.resolve("host.c"));
        clang(
                work,
                "-x c -std=gnu11 -O0 -ffp-contract=off -pthread -rdynamic -o host",
                List.of("-lm", "-ldl"),
                hostSources);
        for (Path source : sources) {
            List<Object> words = new ArrayList<>(List.of(work.resolve("host"), nameOf(source)));
            words.addAll(numbersOf(source));
            EXPECTED.put(source, Command.run(words.toArray()).succeeded().output());
        }
    }

    private static String nameOf(Path source) {
        return source.getFileName().toString().replace(".cl", "");
    }

    private static List<Integer> numbersOf(Path source) throws IOException {
        return Stream.of(Files.readAllLines(source).get(0).split(" ", -1))
                .filter(word -> word.matches("\\d+"))
                .map(Integer::valueOf)
                .toList();
    }

    /** The code objects that LLVM makes of kernels of one dialect. */
    static List<Path> byLlvm(List<Sample> samples) throws IOException {
        Path work = workFolder();
        clang(
                work,
                "-O2 -c",
                Dialect.target(samples.get(0).dialect.processor()),
                samples.stream().map(Sample::ir).toList());
        List<Path> linked = new ArrayList<>();
        for (Sample sample : samples) {
            linked.add(work.resolve(sample.name + ".hsaco"));
            Path object = work.resolve(sample.ir.getFileName().toString().replace(".ll", ".o"));
            Command.run(Llvm.tool("ld.lld"), "-shared", object, "-o", work.resolve(sample.name + ".hsaco"))
                    .succeeded();
        }
        return linked;
    }

    /** Fails unless the code object gives the host's buffer in the emulator. */
    Tally check(CodeObject object) {
        ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int x = 0x9e3779b9; in.hasRemaining(); in.putInt(x)) {
            x ^= x << 13;
            x ^= x >>> 17;
            x ^= x << 5;
        }
        byte[] out = new byte[BUFFER_BYTES];
        Arrays.fill(out, (byte) 0xa5);
        Tally tally = new Dispatch(object, name, shape).run(in.array(), out, n);
        ByteBuffer actual = ByteBuffer.wrap(out).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer wanted = ByteBuffer.wrap(expected).order(ByteOrder.LITTLE_ENDIAN);
        int at = Math.max(0, actual.mismatch(wanted)) & ~3;
        assertThat(Integer.toHexString(actual.getInt(at)))
                .as("word %d of %s", at / 4, object)
                .isEqualTo(Integer.toHexString(wanted.getInt(at)));
        return tally;
    }
}
