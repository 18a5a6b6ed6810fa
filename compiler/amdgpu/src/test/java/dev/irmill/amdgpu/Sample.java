package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Dispatch;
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
 * An OpenCL kernel with the signature {@code (in, out, n)}, its unoptimized IR, and the buffer that it gives when it
 * runs on the host as C. The first line of the source is {@code // grid X Y Z group X Y Z n N}.
 */
record Sample(String name, Path source, Path ir, Dispatch.Shape shape, int n, byte[] expected) {
    static final Path FOLDER = Path.of("src/test/resources/kernels").toAbsolutePath();
    static final List<String> TARGET = List.of("--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-nogpulib");
    private static final int BUFFER_BYTES = 16_384;
    private static final Map<Path, List<Sample>> BUILT = new HashMap<>();

    /** A new folder for a test's files. */
    static Path workFolder() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(Path.of("target/kernels")), "")
                .toAbsolutePath();
    }

    /** The kernels of a folder, built once for all tests. */
    static synchronized List<Sample> in(Path folder) throws IOException {
        if (!BUILT.containsKey(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                BUILT.put(
                        folder,
                        build(files.filter(file -> file.toString().endsWith(".cl"))
                                .sorted()
                                .toList()));
            }
        }
        return BUILT.get(folder);
    }

    static Sample named(String name) throws IOException {
        return in(FOLDER).stream()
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

    private static List<Sample> build(List<Path> sources) throws IOException {
        Path work = workFolder();
        String flags = "-x cl -cl-std=CL2.0 -cl-no-stdinc -O2 -Xclang -disable-llvm-passes -ffp-contract=off"
                + " -cl-fp32-correctly-rounded-divide-sqrt -S -emit-llvm";
        clang(work, flags, TARGET, sources);
        List<Path> hostSources = new ArrayList<>(sources);
        hostSources.add(FOLDER.resolve("host.c"));
        clang(
                work,
                "-x c -std=gnu11 -O0 -ffp-contract=off -pthread -rdynamic -o host",
                List.of("-lm", "-ldl"),
                hostSources);
        List<Sample> samples = new ArrayList<>();
        for (Path source : sources) {
            String name = source.getFileName().toString().replace(".cl", "");
            List<Integer> numbers = Stream.of(Files.readAllLines(source).get(0).split(" ", -1))
                    .filter(word -> word.matches("\\d+"))
                    .map(Integer::valueOf)
                    .toList();
            List<Object> words = new ArrayList<>(List.of(work.resolve("host"), name));
            words.addAll(numbers);
            byte[] expected = Command.run(words.toArray()).succeeded().output();
            Dispatch.Shape shape = new Dispatch.Shape(numbers.subList(0, 3), numbers.subList(3, 6));
            samples.add(new Sample(name, source, work.resolve(name + ".ll"), shape, numbers.get(6), expected));
        }
        return samples;
    }

    /** The {@code out} buffer after a run in the emulator. */
    byte[] run(CodeObject object) {
        ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int x = 0x9e3779b9; in.hasRemaining(); in.putInt(x)) {
            x ^= x << 13;
            x ^= x >>> 17;
            x ^= x << 5;
        }
        byte[] out = new byte[BUFFER_BYTES];
        Arrays.fill(out, (byte) 0xa5);
        new Dispatch(object, name, shape).run(in.array(), out, n);
        return out;
    }

    /** Fails unless the code object gives the host's buffer. */
    void check(CodeObject object) {
        ByteBuffer actual = ByteBuffer.wrap(run(object)).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer wanted = ByteBuffer.wrap(expected).order(ByteOrder.LITTLE_ENDIAN);
        int at = Math.max(0, actual.mismatch(wanted)) & ~3;
        assertThat(Integer.toHexString(actual.getInt(at)))
                .as("word %d of %s", at / 4, object)
                .isEqualTo(Integer.toHexString(wanted.getInt(at)));
    }
}
