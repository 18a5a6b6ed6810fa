package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Dispatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the target's intrinsics and inline assembly as irmill and as LLVM compile them, and compares what they give. */
class IntrinsicsTest {
    private static final int BYTES = 1 << 16;

    private static final String KERNEL = """
            define amdgpu_kernel void @NAME(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %u, <4 x i32> %sampler, <8 x i32> %image) {
              %lane = call i32 $workitem.id.x()
              %own = getelementptr [64 x i32], ptr addrspace(1) %in, i32 %lane
              %all = load <64 x i32>, ptr addrspace(1) %own, align 4
              %longs = bitcast <64 x i32> %all to <32 x i64>
              INPUTS
              %d = sitofp i64 %l to double
              %finite = and i32 %c, 49151
              %halfBits = trunc i32 %finite to i16
              %h = bitcast i16 %halfBits to half
              %buffer = call ptr addrspace(8) $make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 100, i32 0)
              BODY
              %to = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
              store TYPE %r, ptr addrspace(1) %to, align 4
              ret void
            }
            """.replace("INPUTS", inputs());

    private static String inputs() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 3; i++) {
            char word = "abc".charAt(i);
            text.append("%%%s = extractelement <64 x i32> %%all, i32 %s\n".formatted(word, i));
            text.append("%%short%s = ashr i32 %%%s, 20\n%%%s = sitofp i32 %%short%s to float\n"
                    .formatted(i, word, "xyz".charAt(i), i));
        }
        text.append("%l = extractelement <32 x i64> %longs, i32 2\n%m = extractelement <32 x i64> %longs, i32 3\n");
        for (int n = 2; n <= 16; n *= 2) {
            text.append("%%v%s = call <%s x i32> @llvm.vector.extract.v%si32.v64i32(<64 x i32> %%all, i64 %s)\n"
                    .formatted(n, n, n, 3 * n));
        }
        return text.toString();
    }

    @TestFactory
    List<DynamicTest> giveWhatLlvmsCodeGives() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String processor : Dialect.PROCESSORS) {
            List<String[]> cases = Files.readAllLines(Path.of("src/test/resources/intrinsics.txt")).stream()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" \\| ", 3))
                    .filter(cells -> processor.matches(cells[0]))
                    .toList();
            StringBuilder module = new StringBuilder();
            for (int i = 0; i < cases.size(); i++) {
                module.append(KERNEL.replace("NAME", "k" + i)
                        .replace("TYPE", cases.get(i)[1])
                        .replace("BODY", cases.get(i)[2]));
            }
            String text = module.toString().replaceAll("\\$(?=[a-z])", "@llvm.amdgcn.");
            CodeObject ours = Compilation.on(processor, text).loadChecked();
            CodeObject theirs = byLlvm(processor, text);
            for (int i = 0; i < cases.size(); i++) {
                String kernel = "k" + i;
                tests.add(DynamicTest.dynamicTest(
                        processor + ": " + cases.get(i)[2],
                        () -> assertThat(run(ours, kernel)).isEqualTo(run(theirs, kernel))));
            }
        }
        return tests;
    }

    private static CodeObject byLlvm(String processor, String text) throws IOException {
        Path work = Sample.workFolder();
        Sample.clang(
                work,
                "-O1 -o theirs.hsaco",
                Dialect.target(processor),
                List.of(Files.writeString(work.resolve("cases.ll"), text)));
        return CodeObject.load(List.of(work.resolve("theirs.hsaco"))).get(0);
    }

    /** The hashes of the buffer and of the stores that do not reach it. */
    private static List<Long> run(CodeObject object, String kernel) {
        SplittableRandom random = new SplittableRandom(21);
        byte[] out = new byte[BYTES];
        byte[] in = new byte[BYTES / 4];
        byte[] sampler = new byte[16];
        byte[] image = new byte[32];
        List.of(in, sampler, image).forEach(random::nextBytes);
        Dispatch dispatch = new Dispatch(object, kernel, new Dispatch.Shape(List.of(64, 1, 1), List.of(64, 1, 1)));
        dispatch.run(out, in, 0x9badcafe, sampler, image);
        assertThat(dispatch.storedOpaquely() != 0 || !Arrays.equals(out, new byte[BYTES]))
                .as("something was stored")
                .isTrue();
        return List.of((long) Arrays.hashCode(out), dispatch.storedOpaquely());
    }
}
