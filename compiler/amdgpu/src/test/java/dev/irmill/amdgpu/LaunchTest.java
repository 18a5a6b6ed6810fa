package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a module asks of the runtime and of the hardware that starts and stops its waves. */
class LaunchTest {
    @Test
    void aTrapAbortsTheQueueEvenWhereItsInstructionDoesNothing() throws IOException {
        Compilation compiled = Compilation.ofDemand("trap");
        assertThat(compiled.assembly()).containsSubsequence("s_trap 2", "MSG_INTERRUPT", "s_sethalt");
        assertThat(compiled.run(0).getInt(0)).isOne();
        assertThatThrownBy(() -> compiled.run(1)).hasMessageContaining("the queue is aborted");
    }

    @Test
    void aTrapThatNoLaneReachesIsPassed() throws IOException {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %culprit) {
                  %lane = call i32 @llvm.amdgcn.workitem.id.x()
                  %bad = icmp eq i32 %lane, %culprit
                  br i1 %bad, label %fail, label %good
                fail:
                  call void @llvm.ubsantrap(i8 1)
                  br label %good
                good:
                  store i32 1, ptr addrspace(1) %out
                  ret void
                }""");
        assertThat(compiled.run(99).getInt(0)).isOne();
        assertThatThrownBy(() -> compiled.run(7)).hasMessageContaining("the queue is aborted");
    }

    @Test
    void theNoteAsksForAPrintfBuffer() throws IOException {
        Compilation compiled = Compilation.ofDemand("printf");
        compiled.loadChecked();
        assertThat(compiled.assembly())
                .containsSubsequence(".offset: 72", "hidden_printf_buffer", "amdhsa.printf:", "1:0:hello");
    }

    @Test
    void theNoteHasWhatTheSourceSaysOfAKernel() throws IOException {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k() "amdgpu-max-num-workgroups"="4,4294967295,1" "device-init"
                    !vec_type_hint !{<4 x i16> poison, i32 0} {
                  ret void
                }""");
        compiled.loadChecked();
        assertThat(compiled.assembly())
                .contains(".max_num_workgroups_x: 4", ".max_num_workgroups_z: 1", "\"ushort4\"", "\"init\"")
                .doesNotContain(".max_num_workgroups_y");
    }

    @Test
    void writesVersionFiveForAModuleThatAsksForIt() throws IOException {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k() {
                  ret void
                }
                !llvm.module.flags = !{!0}
                !0 = !{i32 1, !"amdhsa_code_object_version", i32 500}""");
        compiled.loadChecked();
        assertThat(compiled.assembly()).contains(".amdhsa_code_object_version 5");
        assertThat(compiled.artifacts().object()[8])
                .as("the ELF header's ABI version")
                .isEqualTo((byte) 3);
    }

    /** A group of 1,024 on one compute unit leaves each wave 96 VGPRs. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "target-features"="+cumode"      | 96 | 0
            "amdgpu-num-vgpr"="40"           | 40 | 1
            "amdgpu-waves-per-eu"="12,16"    | 120 | 1
            """)
    void keepsWithinTheRegistersThatAreAskedFor(String attribute, long most, int spans) throws IOException {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out) ATTRIBUTE {
                  %slot = alloca <150 x i32>, align 4, addrspace(5)
                  store i32 7, ptr addrspace(5) %slot
                  %all = load volatile <150 x i32>, ptr addrspace(5) %slot, align 4
                  store volatile <150 x i32> %all, ptr addrspace(5) %slot, align 4
                  %first = load i32, ptr addrspace(5) %slot
                  store i32 %first, ptr addrspace(1) %out
                  ret void
                }""".replace("ATTRIBUTE", attribute));
        assertThat(compiled.entry("amdgpu-emit").figures().get("vgprs")).isLessThanOrEqualTo(most);
        assertThat(compiled.assembly()).contains(".amdhsa_workgroup_processor_mode " + spans);
        assertThat(compiled.run().getInt(0)).isEqualTo(7);
    }

    @Test
    void keepsAnEarlierLayoutOfLds() throws IOException {
        ByteBuffer out = Compilation.ofText("""
                @placed = internal addrspace(3) global i32 poison, !absolute_symbol !{i32 8, i32 9}
                @free = internal addrspace(3) global i64 poison
                define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-lds-size"="64" {
                  store [2 x ptr addrspace(3)] [ptr addrspace(3) @placed, ptr addrspace(3) @free], ptr addrspace(1) %out
                  ret void
                }""").run();
        assertThat(List.of(out.getInt(0), out.getInt(4))).containsExactly(8, 64);
    }

    @Test
    void nontemporalAccessesStreamThroughTheCaches() throws IOException {
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                  %lane = call i32 @llvm.amdgcn.workitem.id.x()
                  %p = getelementptr i32, ptr addrspace(1) %out, i32 %lane
                  %old = load i32, ptr addrspace(1) %p, !nontemporal !{i32 1}
                  %new = add i32 %old, 3
                  store i32 %new, ptr addrspace(1) %p, !nontemporal !{i32 1}
                  ret void
                }""");
        assertThat(compiled.assembly()).containsSubsequence("global_load", "] slc dlc", "global_store", "glc slc dlc");
        assertThat(compiled.run().getInt(4)).isEqualTo(3);
    }
}
