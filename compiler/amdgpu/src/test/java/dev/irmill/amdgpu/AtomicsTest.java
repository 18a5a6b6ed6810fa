package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Atomics on memory where the hardware's own instruction would be lost. */
class AtomicsTest {
    @Test
    void aWideFlatAtomicReachesScratch() throws IOException {
        assertThat(Compilation.ofDemand("flat-atomic-64").run(0L, 1).getLong(0)).isEqualTo(2);
    }

    /** Odd lanes update a slot of their own, and even lanes their word of the buffer. All start with 5. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %r = atomicrmw xchg ptr %p, i64 9 seq_cst                                     | 9
            %r = atomicrmw or ptr %p, i64 8 monotonic                                     | 13
            %r = atomicrmw umax ptr %p, i64 7 monotonic, !amdgpu.no.remote.memory !{}     | 7
            %r = atomicrmw add ptr %p, i64 1 monotonic, !noalias.addrspace !{i32 3, i32 5} | 6
            %r = atomicrmw add ptr %p, i32 1 monotonic                                    | 6
            %r = cmpxchg ptr %p, i64 5, i64 8 acq_rel acquire                             | 8
            %r = atomicrmw fadd ptr %p, double 0x0000000000000002 monotonic               | 7
            %r = atomicrmw fsub ptr %p, <2 x float> <float 0x36A0000000000000, float 0.0> monotonic | 4
            """)
    void lanesOfOneAtomicGoToScratchAndElsewhere(String atomic, long expected) throws IOException {
        ByteBuffer out = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                  %slot = alloca i64, addrspace(5)
                  %lane = call i32 @llvm.amdgcn.workitem.id.x()
                  %odd = trunc i32 %lane to i1
                  %word = getelementptr i64, ptr addrspace(1) %out, i32 %lane
                  %own = addrspacecast ptr addrspace(5) %slot to ptr
                  %other = addrspacecast ptr addrspace(1) %word to ptr
                  %p = select i1 %odd, ptr %own, ptr %other
                  store i64 5, ptr %p
                  ATOMIC
                  %now = load i64, ptr %p
                  store i64 %now, ptr addrspace(1) %word
                  ret void
                }""".replace("ATOMIC", atomic)).run();
        assertThat(List.of(out.getLong(0), out.getLong(8))).containsOnly(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"i32 5, i32 6", "i32 1, i32 2, i32 4, i32 7", "i32 4, i32 1"})
    void anAtomicThatExcludesScratchNeedsNoTest(String ranges) {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k(i64 %address) {
                  %p = inttoptr i64 %address to ptr
                  %r = atomicrmw add ptr %p, i64 1 monotonic, !noalias.addrspace !{RANGES}
                  ret void
                }""".replace("RANGES", ranges));
        assertThat(compiled.assembly()).contains("flat_atomic_add_u64").doesNotContain("src_private_base");
    }

    @Test
    void anAtomicThatIsKnownToBePrivateIsALoadAndAStore() throws IOException {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                  %slot = alloca i32, addrspace(5)
                  %p = addrspacecast ptr addrspace(5) %slot to ptr
                  store i32 4, ptr %p
                  %old = atomicrmw add ptr %p, i32 3 monotonic
                  %new = load i32, ptr %p
                  store i32 %new, ptr addrspace(1) %out
                  ret void
                }""");
        assertThat(compiled.assembly()).doesNotContain("atomic");
        assertThat(compiled.run().getInt(0)).isEqualTo(7);
    }

    @Test
    void onlyAddAndSwapsCrossTheBus() throws IOException {
        Compilation compiled = Compilation.ofDemand("system-atomic");
        assertThat(compiled.assembly()).contains("atomic_cmpswap").doesNotContain("atomic_or", "atomic_max");
        assertThat(compiled.run(6).getInt(0)).isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add  | 1 | monotonic                                        | global_atomic_add_u32
            xchg | 0 | monotonic                                        | flat_atomic_swap_b32
            sub  | 0 | monotonic                                        | flat_atomic_cmpswap_b32
            xor  | 1 | syncscope("workgroup") monotonic                 | global_atomic_cmpswap_b32
            xor  | 3 | monotonic                                        | ds_xor_rtn_b32
            and  | 1 | monotonic, !amdgpu.no.remote.memory !{}          | global_atomic_and_b32
            umin | 0 | monotonic, !amdgpu.no.fine.grained.memory !{}    | flat_atomic_min_u32
            """)
    void metadataAllowsTheOtherInstructions(String operation, int space, String rest, String instruction) {
        String text = """
                target triple = "amdgcn-amd-amdhsa"
                define amdgpu_kernel void @k(i64 %%address, i32 %%v) {
                  %%p = inttoptr i64 %%address to ptr addrspace(%d)
                  %%r = atomicrmw %s ptr addrspace(%d) %%p, i32 %%v %s
                  ret void
                }""".formatted(space, operation, space, rest);
        Compilation compiled = Compilation.of(Names.bytes(text), 2, new AmdgpuBackend());
        assertThat(compiled.assembly()).contains(instruction);
    }
}
