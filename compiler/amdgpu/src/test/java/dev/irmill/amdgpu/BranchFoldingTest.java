package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Dispatch;
import dev.irmill.amdgpu.isa.Processor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Branch folding on a switch whose arms each end in a store. */
class BranchFoldingTest {
    private static final String ARM = """
            arm%1$d:
              %%sum%1$d = mul i32 %%id, %3$d
              %%cut%1$d = %4$s i32 %%sum%1$d to i%2$d
              store i%2$d %%cut%1$d, ptr addrspace(1) %%at
              br label %%done
            """;

    private static Compilation compile(String processor, boolean annotated, int... widths) {
        StringBuilder text = new StringBuilder("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %kind) {
                  %id = call i32 @llvm.amdgcn.workitem.id.x()
                  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
                  switch i32 %kind, label %arm0 [i32 1, label %arm1  i32 2, label %arm2]
                """);
        for (int arm = 0; arm < widths.length; arm++) {
            text.append(ARM.formatted(arm, widths[arm], factor(arm), widths[arm] == 32 ? "bitcast" : "trunc"));
        }
        text.append("done:\n ret void\n}\n");
        return Compilation.on(
                processor, text.toString(), annotated ? new AmdgpuBackend() : Compilation.withoutAnnotations());
    }

    /** Every processor, and the first of each generation without memory annotations too. */
    static Stream<Arguments> settings() {
        return Stream.concat(
                Processor.ALL.stream().map(processor -> Arguments.of(processor.name(), true)),
                Dialect.PROCESSORS.stream().map(name -> Arguments.of(name, false)));
    }

    private static int factor(int arm) {
        return 0x123457 + 2 * arm;
    }

    private static void checkArms(Compilation compiled, int... widths) throws IOException {
        CodeObject object = compiled.load();
        for (int arm = 0; arm < widths.length; arm++) {
            byte[] out = new byte[16];
            new Dispatch(object, "k", new Dispatch.Shape(List.of(4, 1, 1), List.of(4, 1, 1))).run(out, arm);
            assertThat(ByteBuffer.wrap(out).order(ByteOrder.LITTLE_ENDIAN).getInt(12))
                    .isEqualTo(3 * factor(arm) & -1 >>> -widths[arm]);
        }
    }

    @ParameterizedTest
    @MethodSource("settings")
    void mergesEqualTails(String processor, boolean annotated) throws IOException {
        Compilation compiled = compile(processor, annotated, 32, 32, 32);
        assertThat(compiled.assembly()).containsOnlyOnce("global_store");
        assertThat(compiled.entry("branch-folder").rules()).containsKeys("tails-merged", "bytes-saved");
        checkArms(compiled, 32, 32, 32);
    }

    @ParameterizedTest
    @MethodSource("settings")
    void keepsApartStoresThatDifferOnlyInWidth(String processor, boolean annotated) throws IOException {
        Compilation compiled = compile(processor, annotated, 8, 16, 32);
        List<String> stores = compiled.assembly()
                .lines()
                .filter(line -> line.contains("global_store"))
                .toList();
        assertThat(stores).hasSize(3).doesNotHaveDuplicates();
        assertThat(stores.stream()
                        .map(store -> store.replaceFirst("_(b\\d+|byte|short|dword)", ""))
                        .distinct())
                .hasSize(1);
        checkArms(compiled, 8, 16, 32);
    }
}
