package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the back end cannot give is refused by its own name, and all causes at once. */
class RefusalsTest {
    private static final String GLOBALS = """
            @large = addrspace(3) global [70000 x i8] poison
            @filled = addrspace(3) global i32 1
            @outside = external addrspace(1) global i32
            @borrowed = available_externally addrspace(1) global i32 0
            declare void @missing()
            declare i32 @personality(...)
            define void @again() {
              call void @again()
              ret void
            }
            """;

    private static String refusalOf(String text) {
        CompileException failure = catchThrowableOfType(CompileException.class, () -> Compilation.ofText(text));
        assertThat(failure).as("the refusal").isNotNull();
        assertThat(failure.kind()).as(failure.getMessage()).isIn(FailureKind.UNSUPPORTED, FailureKind.LIMIT);
        return failure.getMessage();
    }

    @Test
    void theTablePlacesEveryNameThatTheIrKnows() {
        assertThat(Processor.ALL)
                .allMatch(processor -> GpuDemands.tableFor(processor).unplaced().isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            call void asm "", "{v3}"(i32 %n)                                      | inline assembly with the constraint {v3}
            call void asm "v_mov_b32 v0, 1", ""()                                 | inline assembly with the result v0
            %a = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %n, i32 322, i32 15, i32 15, i1 0) | the intrinsic @llvm.amdgcn.mov.dpp.i32 with the control 322 on gfx1100
            %a = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 1.0, float 1.0, <4 x float> undef, i32 0, i32 0, i32 0) | the intrinsic @llvm.amdgcn.mfma.f32.16x16x4f32 on gfx1100
            call void (...) %p(i32 1)                                             | an indirect call of a variadic function
            call void @missing()                                                  | a call of the undefined function @missing
            call void asm "s_setreg_b32 0, s0", ""()                              | inline assembly with the instruction s_setreg_b32
            invoke void @missing() to label %a unwind label %b b: landingpad i8 cleanup resume i8 0 a: | 'invoke'
            indirectbr ptr %p, [label %a] a:                                      | 'indirectbr'
            %a = alloca [99999 x i32], addrspace(5)  store i8 0, ptr addrspace(5) %a | the kernel @k needs 400000 bytes of private memory
            store i8 0, ptr addrspace(3) @large                                   | the kernel @k needs 70000 bytes of LDS
            store i8 0, ptr addrspace(3) @filled                                  | an initializer in LDS
            store i8 0, ptr addrspace(1) @borrowed                                | the external variable @borrowed
            store ptr @missing, ptr %p                                            | the address of the function @missing
            store volatile i8 0, ptr addrspace(7) null                            | the type ptr addrspace(7)
            %a = load ptr addrspace(8), ptr %p  store volatile ptr addrspace(8) %a, ptr %p | the type ptr addrspace(8)
            %a = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic, align 2        | an atomic access to i32 with alignment 2
            fence syncscope("street") acquire                                     | the synchronization scope "street"
            %a = call i64 @llvm.amdgcn.s.getpc()                                  | the intrinsic @llvm.amdgcn.s.getpc
            %a = call i128 @llvm.amdgcn.readfirstlane.i128(i128 1)                | the intrinsic @llvm.amdgcn.readfirstlane.i128
            call void @llvm.set.rounding(i32 0)                                   | the intrinsic @llvm.set.rounding
            %a = va_arg ptr %p, i32                                               | 'va_arg'
            """)
    void namesTheOneCause(String body, String cause) {
        String kernel = "define amdgpu_kernel void @k(ptr %p, i32 %n) personality ptr @personality { BODY ret void }";
        assertThat(refusalOf(GLOBALS + kernel.replace("BODY", body))).startsWith(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            amdgpu_kernel | "target-features"="+wavefrontsize64"      | +wavefrontsize64
            amdgpu_kernel | "target-features"="+xnack"                | +xnack
            amdgpu_kernel | "target-features"="+precise-memory"       | +precise-memory
            amdgpu_kernel | "target-features"="-unaligned-access-mode" | -unaligned-access-mode
            amdgpu_kernel | "denormal-fp-math"="positive-zero"        | "denormal-fp-math" = positive-zero
            amdgpu_kernel | "amdgpu-gds-size"="16"                    | "amdgpu-gds-size"
            amdgpu_kernel | "amdgpu-cluster-dims"="2,1,1"             | "amdgpu-cluster-dims"
            amdgpu_kernel | sspstrong                                 | sspstrong
            amdgpu_kernel | sanitize_address                          | sanitize_address
            amdgpu_kernel | section "mine"                            | 'section'
            amdgpu_ps     | nounwind                                  | the calling convention amdgpu_ps
            """)
    void refusesWhatAFunctionAsksFor(String convention, String demand, String cause) {
        assertThat(refusalOf("define " + convention + " void @k() " + demand + " { ret void }"))
                .contains(cause, "is not supported, in function @k");
    }

    @Test
    void refusesAnOldCodeObjectVersionUnderBothItsNames() {
        for (String flag : GpuTarget.VERSION_FLAGS) {
            assertThat(refusalOf("!llvm.module.flags = !{!0} !0 = !{i32 1, !\"" + flag + "\", i32 400}"))
                    .contains(flag, "version 5 or 6");
        }
    }

    @Test
    void acceptsWhatIsOffOrUnusedOrAToolsOwn() throws IOException {
        Compilation compiled = Compilation.ofText("""
                define void @unused(ptr addrspace(7) %p) "target-features"="+gfx90a-insts" {
                  store i32 0, ptr addrspace(7) %p
                  ret void
                }
                define amdgpu_kernel void @k(ptr addrspace(1) %out) "my-tool"="1" "amdgpu-no-queue-ptr"
                    "amdgpu-cluster-dims"="0,0,0" "target-features"="+xnack,-xnack,-wavefrontsize64" section ".text.k" {
                  store i32 1, ptr addrspace(1) %out, !my.note !{}
                  ret void
                }""");
        assertThat(compiled.run().getInt(0)).isOne();
    }

    @Test
    void namesAllCausesOfAllKernelsWithACountAndAFirstPlace() {
        String message = refusalOf(GLOBALS + """
                @table = addrspace(1) global [2 x ptr] [ptr @missing, ptr addrspacecast (ptr addrspace(3) @filled to ptr)]
                @llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @again, ptr null}]
                declare i1 @asked()
                define void @helper(ptr %p) {
                  call void @missing()
                  call void @again()
                  call void @missing()
                  ret void
                }
                define amdgpu_kernel void @first(ptr %p, double %x, ptr addrspace(5) byval(i32) %copy) sspreq {
                  call void @helper(ptr %p)
                  %go = call i1 @asked()
                  br i1 %go, label %work, label %done
                work:
                  %rest = frem double %x, 3.0
                  %sine = call double @llvm.sin.f64(double %rest)
                  store double %sine, ptr addrspace(1) @outside
                  call void @llvm.amdgcn.s.sendmsghalt(i32 1, i32 0)
                  br label %done
                done:
                  ret void
                }
                define amdgpu_kernel void @second(ptr %p, ptr addrspace(7) %buffer) {
                  call void @helper(ptr %p)
                  call void @llvm.amdgcn.s.sendmsghalt(i32 1, i32 0)
                  %word = load i32, ptr addrspace(7) %buffer
                  store i32 %word, ptr addrspace(3) @filled
                  fence syncscope("street") acquire
                  ret void
                }""");
        assertThat(message)
                .startsWith("14 constructs are not supported: the attribute sspreq (once, in function @first")
                .contains(
                        "a call of the undefined function @missing (2 times, first in function @helper)",
                        "a call of the undefined function @asked (once, in function @first)",
                        "the intrinsic @llvm.amdgcn.s.sendmsghalt (2 times, first in function @first)",
                        "an initializer with the address of @missing (once, in global @table)",
                        "an initializer with an addrspacecast from ptr addrspace(3) to ptr",
                        "a constructor or destructor",
                        "a byval argument of a kernel",
                        "'frem'",
                        "'sin' of double",
                        "the external variable @outside",
                        "the type ptr addrspace(7)",
                        "an initializer in LDS (once, in global @filled)",
                        "the synchronization scope \"street\" (once, in function @second)");
    }

    @Test
    void blamesTheIntrinsicAndNotItsOperands() {
        assertThatThrownBy(() -> Compilation.ofDemand("vector-intrinsic"))
                .hasMessage("the intrinsic @llvm.amdgcn.fdot2.f16.f16 is not supported, in function @k");
    }

    @Test
    void takesAnIntrinsicWhoseSuffixSpellsItsTypeOut() throws IOException {
        assertThat(Compilation.ofDemand("intrinsic-suffix")
                        .run(Float.floatToIntBits(3))
                        .getFloat(0))
                .isEqualTo(8);
    }

    @Test
    void reportsWhatTheSourceWantedToHearOf() {
        Compilation compiled = Compilation.ofText("""
                define void @slow() "dontcall-warn"="too slow" { ret void }
                define amdgpu_kernel void @k() "warn-stack-size"="8" {
                  %slot = alloca [4 x i32], addrspace(5)
                  store volatile i32 0, ptr addrspace(5) %slot
                  call void @slow()
                  ret void
                }""");
        assertThat(String.join("\n", compiled.log().warnings())).contains("too slow", "private memory, more than 8");
    }

    @Test
    void refusesAnotherTargetOrProcessor() {
        for (String triple : List.of("x86_64-pc-linux-gnu", "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d")) {
            IrModule other = IrReader.parse("target triple = \"" + triple + "\"");
            assertThatThrownBy(() -> new AmdgpuBackend().admit(other, CodegenOptions.DEFAULT, Job.UNLIMITED))
                    .hasMessageContaining("the module is for " + triple);
        }
        CodegenOptions older = new CodegenOptions(2, "gfx900", true, true, false);
        assertThatThrownBy(() -> new AmdgpuBackend().compile(new IrModule(), older, new PassLog(), Job.UNLIMITED))
                .hasMessageContaining("the processor gfx900 is not supported");
    }
}
