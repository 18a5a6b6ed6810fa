package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.Statement;
import dev.irmill.ir.Names;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What HIP and OpenCL allow for the sake of speed is taken, and only where it is allowed. */
class SpeedCasesTest {
    /** A kernel that stores {@code %y}, computed from three floats. */
    private static Compilation computing(String body) {
        String text = """
                target triple = "amdgcn-amd-amdhsa"
                define amdgpu_kernel void @k(ptr addrspace(1) %out, float %a, float %b, float %c) {
                  BODY
                  store float %y, ptr addrspace(1) %out
                  ret void
                }
                !0 = !{float 2.5}
                """.replace("BODY", body);
        return Compilation.of(Names.bytes(text), 2, new AmdgpuBackend());
    }

    private static float run(Compilation compiled, float a, float b, float c) throws IOException {
        return compiled.run(Float.floatToIntBits(a), Float.floatToIntBits(b), Float.floatToIntBits(c))
                .getFloat(0);
    }

    /** The square of 1 + 2^-12 has a last bit, 2^-24, that only a fused sum sees. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %m = fmul contract float %a, %b  %y = fsub contract float %m, %c | 0x1p-24
            %m = fmul contract float %a, %b  %y = fsub contract float %c, %m | -0x1p-24
            %m = fmul contract float %a, %b  %y = fsub float %m, %c          | 0
            %m = fmul float %a, %b           %y = fsub contract float %m, %c | 0
            """)
    void fusesOnlyWhatBothSidesLetContract(String body, String expected) throws IOException {
        assertThat(run(computing(body), 1 + 0x1p-12f, 1 + 0x1p-12f, 1 + 0x1p-11f))
                .isEqualTo(Float.parseFloat(expected));
    }

    /** An exact division stays so when the optimizer merges it with a rough one. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %y = fdiv float %a, %b, !fpmath !0                                                    | false
            %y = fdiv float %a, %b                                                                | true
            %p = fdiv float %a, %b, !fpmath !0  %q = fdiv float %a, %b  %y = fadd float %p, %q    | true
            %p = fdiv float %a, %b  %q = fdiv float %a, %b, !fpmath !0  %y = fadd float %p, %q    | true
            %t = fcmp olt float %c, 0.0  br i1 %t, label %l, label %r  l: %p = fdiv float %a, %b, !fpmath !0  br label %e  r: %q = fdiv float %a, %b  br label %e  e: %y = phi float [%p, %l], [%q, %r] | true
            %t = fcmp olt float %c, 0.0  %p = fdiv float %a, %b, !fpmath !0  %q = fdiv float %c, %b  %y = select i1 %t, float %p, float %q | true
            """)
    void dividesRoughlyOnlyUnderFpmath(String body, boolean exact) {
        assertThat(computing(body).assembly().contains("v_div_fmas")).isEqualTo(exact);
    }

    @ParameterizedTest
    @CsvSource({"ptr addrspace(1), false", "ptr addrspace(5), false", "ptr, true", "ptr addrspace(3), true"})
    void onlyAStoreThatMayReachLdsMakesItBeReadAgain(String pointer, boolean readAgain) {
        String body = """
                %pointers = load {ptr addrspace(3), POINTER}, ptr addrspace(1) %out
                %shared = extractvalue {ptr addrspace(3), POINTER} %pointers, 0
                %other = extractvalue {ptr addrspace(3), POINTER} %pointers, 1
                store float %a, ptr addrspace(3) %shared
                store float %b, POINTER %other
                %y = load float, ptr addrspace(3) %shared""".replace("POINTER", pointer);
        assertThat(computing(body).assembly().contains("ds_load")).isEqualTo(readAgain);
    }

    @Test
    void hintsNameTheInstructionsThatAreWaitedFor() throws IOException {
        Compilation compiled = Compilation.on("gfx1151", """
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                  %lane = call i32 @llvm.amdgcn.workitem.id.x()
                  %real = uitofp i32 %lane to float
                  %root = call float @llvm.amdgcn.sqrt.f32(float %real)
                  %whole = fptoui float %root to i32
                  store i32 %whole, ptr addrspace(1) %out
                  ret void
                }""");
        assertThat(compiled.loadChecked().statements().values())
                .extracting(Statement::text)
                .containsSequence(
                        "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(TRANS32_DEP_1)",
                        "v_sqrt_f32_e32 v0, v0",
                        "v_cvt_u32_f32_e32 v0, v0");
    }

    @Test
    void dividesTheLanesOfAVectorRoughlyToo() {
        String body = """
                %v = load <2 x float>, ptr addrspace(1) %out
                %q = fdiv <2 x float> <float 3.0, float 5.0>, %v, !fpmath !0
                %y = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> %q)""";
        assertThat(computing(body).assembly()).doesNotContain("v_div_fmas");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ptr %flat, "})
    void aPointerFromTheHostIsGlobalAndALocalVariableIsNoMemory(String more) {
        String text = """
                target triple = "amdgcn-amd-amdhsa"
                target datalayout = "e-p3:32:32-p5:32:32-i64:64-A5"
                define amdgpu_kernel void @k(MORE ptr addrspace(1) %coerced, ptr addrspace(4) byref({ptr, i64}) %record, i32 %i) {
                  %slot = alloca ptr, addrspace(5)
                  %copy = alloca {ptr, i64}, addrspace(5)
                  %array = alloca [4 x i32], addrspace(5)
                  %flatSlot = addrspacecast ptr addrspace(5) %slot to ptr
                  %flatCopy = addrspacecast ptr addrspace(5) %copy to ptr
                  %flatArray = addrspacecast ptr addrspace(5) %array to ptr
                  store ptr addrspace(1) %coerced, ptr %flatSlot
                  call void @llvm.memcpy.p0.p4.i64(ptr %flatCopy, ptr addrspace(4) align 8 %record, i64 16, i1 false)
                  %from = load ptr, ptr %flatCopy
                  call void @llvm.memcpy.p0.p0.i64(ptr %flatArray, ptr align 4 %from, i64 16, i1 false)
                  %element = getelementptr inbounds i32, ptr %flatArray, i32 %i
                  %value = load i32, ptr %element
                  %to = load ptr, ptr %flatSlot
                  store i32 %value, ptr TARGET
                  ret void
                }""".replace("MORE", more).replace("TARGET", more.isEmpty() ? "%to" : "%flat");
        assertThat(Compilation.of(Names.bytes(text), 2, new AmdgpuBackend()).assembly())
                .contains("global_store")
                .doesNotContain("\tflat_", "\tscratch_");
    }
}
