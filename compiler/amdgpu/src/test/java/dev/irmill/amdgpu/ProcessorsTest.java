package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the processor and its settings are chosen, and what ordering memory takes on each generation. */
class ProcessorsTest {
    private static final String EMPTY = "define amdgpu_kernel void @k() ATTRIBUTES { ret void }";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''             | nounwind                                | gfx1100               | 0x41
            gfx1201        | nounwind                                | gfx1201               | 0x4e
            gfx1201        | "target-cpu"="gfx942"                   | gfx942                | 0x54c
            gfx90a:xnack-  | nounwind                                | gfx90a:xnack-         | 0x63f
            gfx90a:xnack-  | "target-features"="+xnack,-sramecc"     | gfx90a:sramecc-:xnack+ | 0xb3f
            gfx11-generic  | nounwind                                | gfx11-generic         | 0x1000054
            """)
    void aFunctionsOwnWishComesFirst(String requested, String attributes, String id, String flags) throws IOException {
        Compilation compiled = Compilation.on(requested, EMPTY.replace("ATTRIBUTES", attributes));
        compiled.loadChecked();
        assertThat(compiled.assembly()).contains("amdhsa--" + id + '"');
        assertThat(ByteBuffer.wrap(compiled.artifacts().object())
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getInt(48))
                .isEqualTo(Integer.decode(flags));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100:xnack+ | nounwind                             | nounwind                   | gfx1100 has no setting xnack+
            gfx942         | "target-features"="+wavefrontsize32" | nounwind                   | the code is for gfx942 in wave64
            gfx942         | "target-features"="+tgsplit"         | nounwind                   | +tgsplit
            gfx942         | "target-features"="+xnack"           | "target-features"="-xnack" | with +xnack and with -xnack
            gfx942         | "target-cpu"="gfx90a"                | "target-cpu"="gfx1201"     | this one for gfx90a
            gfx942         | "target-cpu"="gfx1030"               | nounwind                   | the processor gfx1030 is not supported
            """)
    void refusesWhatOneCodeObjectCannotBe(String requested, String first, String second, String cause) {
        String text = EMPTY.replace("ATTRIBUTES", first)
                + EMPTY.replace("@k", "@other").replace("ATTRIBUTES", second);
        assertThatThrownBy(() -> Compilation.on(requested, text)).hasMessageContaining(cause);
    }

    /** The sequences of LLVM's AMDGPU guide for an update that acquires and releases, after a store. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx90a  | workgroup | atomic
            gfx90a  | agent     | vmcnt(0); atomic; vmcnt(0); buffer_wbinvl1_vol
            gfx90a  | ''        | buffer_wbl2; vmcnt(0); atomic; vmcnt(0); buffer_invl2; buffer_wbinvl1_vol
            gfx942  | workgroup | atomic
            gfx942  | agent     | buffer_wbl2 sc1; vmcnt(0); atomic; vmcnt(0); buffer_inv sc1
            gfx942  | ''        | buffer_wbl2 sc0 sc1; vmcnt(0); atomic sc1; vmcnt(0); buffer_inv sc0 sc1
            gfx1100 | workgroup | vscnt; atomic; vscnt; buffer_gl0_inv
            gfx1100 | agent     | vscnt; atomic; vscnt; buffer_gl1_inv; buffer_gl0_inv
            gfx1201 | workgroup | storecnt; atomic SE; storecnt; global_inv SE
            gfx1201 | agent     | storecnt; atomic DEV; storecnt; global_inv DEV
            gfx1201 | ''        | global_wb SYS; storecnt; atomic SYS; storecnt; global_inv SYS
            """)
    void ordersMemoryAsTheGuideSays(String processor, String scope, String sequence) throws IOException {
        Compilation compiled = Compilation.on(processor, """
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                  store i32 1, ptr addrspace(1) %out
                  %old = atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("SCOPE") acq_rel
                  ret void
                }""".replace("SCOPE", scope));
        List<String> steps = compiled.assembly()
                .lines()
                .dropWhile(line -> !line.contains("global_store"))
                .skip(1)
                .takeWhile(line -> !line.startsWith(".LBB"))
                .map(line -> line.strip()
                        .replaceAll("global_atomic.*]", "atomic")
                        .replaceAll("s_wait(cnt)?[ _]| null, 0| 0x0|scope:SCOPE_", ""))
                .toList();
        assertThat(String.join("; ", steps)).isEqualTo(sequence);
        assertThat(compiled.run().getInt(0)).isEqualTo(33);
    }
}
