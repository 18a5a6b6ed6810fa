package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs kernels with real calls. They are HIP, since OpenCL C has no function pointers and no arrays of variable length. */
class CallsTest {
    @TestFactory
    List<DynamicNode> giveTheHostsBuffers() throws IOException {
        List<DynamicNode> nodes = new ArrayList<>();
        for (String processor : Dialect.PROCESSORS) {
            nodes.add(
                    Variants.tests(Sample.FOLDER.resolve("calls"), new Dialect(true, processor), Variants.EVERYWHERE));
        }
        return nodes;
    }

    /** More than 4 KB of values are live at once, so the last slots are beyond the reach of an offset. */
    @Test
    void aFunctionSpillsFarFromItsFramePointer() throws IOException {
        Compilation compiled = Compilation.on("gfx90a", """
                define i32 @busy(ptr addrspace(5) %slot, i32 %x) noinline {
                  store i32 %x, ptr addrspace(5) %slot
                  %all = load volatile <1200 x i32>, ptr addrspace(5) %slot, align 4
                  call void asm sideeffect "", ""()
                  store volatile <1200 x i32> %all, ptr addrspace(5) %slot, align 4
                  %first = load volatile i32, ptr addrspace(5) %slot
                  ret i32 %first
                }
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                  %slot = alloca [1200 x i32], addrspace(5)
                  %last = getelementptr i32, ptr addrspace(5) %slot, i32 1199
                  store i32 5, ptr addrspace(5) %last
                  %first = call i32 @busy(ptr addrspace(5) %slot, i32 70)
                  %kept = load volatile i32, ptr addrspace(5) %last
                  %sum = add i32 %first, %kept
                  store i32 %sum, ptr addrspace(1) %out
                  ret void
                }""");
        assertThat(compiled.assembly()).contains("s_add_u32 s3, 0x1000, s33");
        assertThat(compiled.run().getInt(0)).isEqualTo(75);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i32        | %r = add i32 %x, 1                                | true
            [33 x i32] | %r = insertvalue [33 x i32] poison, i32 %x, 0     | false
            i32        | %r = call i32 @llvm.amdgcn.groupstaticsize()      | false
            i32        | %r = musttail call i32 @last(i32 %x)              | false
            """)
    void noinlineIsHonouredUnlessOnlyInliningCanGiveTheRest(String type, String body, boolean called) {
        Compilation compiled = Compilation.ofText("""
                define i32 @last(i32 %x) noinline { ret i32 %x }
                define TYPE @f(i32 %x) noinline { BODY  ret TYPE %r }
                define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
                  %r = call TYPE @f(i32 %x)
                  store TYPE %r, ptr addrspace(1) %out
                  ret void
                }""".replace("TYPE", type).replace("BODY", body));
        assertThat(compiled.assembly().contains("s_swappc")).isEqualTo(called);
    }

    @Test
    void refusesRecursionUnderKernelsInDifferentModes() {
        assertThatThrownBy(() -> Compilation.ofText("""
                define void @again() { call void @again()  ret void }
                define amdgpu_kernel void @k() { call void @again()  ret void }
                define amdgpu_kernel void @other() "denormal-fp-math"="preserve-sign" { ret void }"""))
                .hasMessageContaining(
                        "recursion or a function pointer together with kernels in different floating-point modes");
    }
}
