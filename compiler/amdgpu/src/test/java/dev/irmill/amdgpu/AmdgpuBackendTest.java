package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.amdgpu.emulator.Dispatch;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What kernels in C cannot show: the launch interface, limits, refusals and the log. */
class AmdgpuBackendTest {
    @Test
    void readsEveryKindOfArgument() throws IOException {
        Compilation compiled = Compilation.ofText("""
                @fixed = internal addrspace(3) global i8 poison
                define amdgpu_kernel void @k(ptr addrspace(1) %out, i8 %n, i16 %y, <2 x i32> %pair,
                    ptr addrspace(4) byref({i8, i64}) align 8 %record, ptr addrspace(3) align 16 %local) {
                  store i8 %n, ptr addrspace(3) @fixed
                  store <2 x i32> %pair, ptr addrspace(3) %local
                  %a = load i8, ptr addrspace(3) @fixed
                  %b = load i64, ptr addrspace(3) %local
                  %field = getelementptr i8, ptr addrspace(4) %record, i64 8
                  %c = load i64, ptr addrspace(4) %field
                  %wideA = sext i8 %a to i64
                  %wideY = zext i16 %y to i64
                  %ab = add i64 %wideA, %b
                  %cy = add i64 %c, %wideY
                  %sum = add i64 %ab, %cy
                  store i64 %sum, ptr addrspace(1) %out
                  ret void
                }""");
        byte[] record = ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(8, 1L << 40)
                .array();
        ByteBuffer out = compiled.run(-3, 0x8000, 5L << 32, record, new Dispatch.LocalBuffer(8));
        assertThat(out.getLong(0)).isEqualTo(-3 + 0x8000 + (5L << 32) + (1L << 40));
    }

    @Test
    void keepsPrivateObjectsOffZeroAndMapsNullToAllOnes() throws IOException {
        ByteBuffer out = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr %none) {
                  %slot = alloca i8, addrspace(5)
                  %private = addrspacecast ptr %none to ptr addrspace(5)
                  %shared = addrspacecast ptr %none to ptr addrspace(3)
                  %back = addrspacecast ptr addrspace(3) %shared to ptr
                  %a = insertvalue {ptr addrspace(5), ptr addrspace(5), ptr addrspace(3), ptr} poison, ptr addrspace(5) %slot, 0
                  %b = insertvalue {ptr addrspace(5), ptr addrspace(5), ptr addrspace(3), ptr} %a, ptr addrspace(5) %private, 1
                  %c = insertvalue {ptr addrspace(5), ptr addrspace(5), ptr addrspace(3), ptr} %b, ptr addrspace(3) %shared, 2
                  %d = insertvalue {ptr addrspace(5), ptr addrspace(5), ptr addrspace(3), ptr} %c, ptr %back, 3
                  store {ptr addrspace(5), ptr addrspace(5), ptr addrspace(3), ptr} %d, ptr addrspace(1) %out
                  ret void
                }""").run(0L);
        assertThat(out.getInt(0)).isPositive();
        assertThat(List.of(out.getInt(4), out.getInt(8))).containsOnly(-1);
        assertThat(out.getLong(16)).isZero();
    }

    @Test
    void relocatesPointersInDataAndExchangesAcrossLanes() throws IOException {
        ByteBuffer out = Compilation.ofText("""
                @.text.of = private addrspace(4) constant [3 x i32] [i32 1, i32 20, i32 300]
                @pointer = addrspace(1) global ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @.text.of, i64 2)
                @count = addrspace(1) global i32 0
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
                  %ticket = atomicrmw add ptr addrspace(1) @count, i32 1 seq_cst
                  %count = load atomic i32, ptr addrspace(1) @count acquire, align 4
                  %pointer = load ptr addrspace(4), ptr addrspace(1) @pointer
                  %entry = load i32, ptr addrspace(4) %pointer
                  %low = icmp ult i32 %lane, 3
                  %ballot = call i32 @llvm.amdgcn.ballot.i32(i1 %low)
                  %fifth = call i32 @llvm.amdgcn.readlane.i32(i32 %lane, i32 5)
                  %moved = call i32 @llvm.amdgcn.ds.bpermute(i32 36, i32 %lane)
                  %a = add i32 %count, %entry
                  %b = add i32 %ballot, %fifth
                  %c = add i32 %a, %b
                  %sum = add i32 %c, %moved
                  store i32 %sum, ptr addrspace(1) %out
                  ret void
                }""").run();
        assertThat(out.getInt(0)).isEqualTo(32 + 300 + 7 + 5 + 9);
    }

    @Test
    void branchesBeyondTheReachOfAnInstruction() throws IOException {
        StringBuilder body = new StringBuilder();
        int steps = 12_000;
        int expected = 0;
        for (int i = 0; i < 2 * steps; i++) {
            expected = expected * 3 + 1000 + i % steps;
        }
        for (int i = 0; i < steps; i++) {
            body.append("%%m%d = mul i32 %%v%d, 3\n%%v%d = add i32 %%m%d, %d\n".formatted(i, i, i + 1, i, 1000 + i));
        }
        Compilation compiled = Compilation.ofText("""
                define amdgpu_kernel void @k(ptr addrspace(1) %out) {
                entry:
                  br label %loop
                loop:
                  %again = phi i1 [true, %entry], [false, %loop]
                  %v0 = phi i32 [0, %entry], [%v12000, %loop]
                  BODY
                  br i1 %again, label %loop, label %done
                done:
                  store i32 %v12000, ptr addrspace(1) %out
                  ret void
                }""".replace("BODY", body));
        assertThat(compiled.entry("amdgpu-emit").figures().get("codeSize")).isGreaterThan(1 << 17);
        assertThat(compiled.run().getInt(0)).isEqualTo(expected);
    }

    @Test
    void logsWhatAKernelUses() throws IOException {
        Map<String, Long> reduce = Compilation.of(Sample.named("reduce").ir(), 2)
                .entry("amdgpu-emit")
                .figures();
        assertThat(reduce)
                .containsEntry("lds", 2048L)
                .containsEntry("scratch", 0L)
                .containsEntry("occupancy", 16L);
        assertThat(reduce).containsKeys("sgprs", "vgprs", "codeSize").containsEntry("spills", 0L);
        Map<String, Long> pressure = Compilation.of(
                        Sample.named("register_pressure").ir(), 2)
                .entry("amdgpu-emit")
                .figures();
        assertThat(pressure.get("vgprSpills")).isGreaterThan(320 - 256);
        assertThat(pressure)
                .containsEntry("scratch", 4 * pressure.get("vgprSpills"))
                .containsEntry("occupancy", 5L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            call void @again()                             |                       | recursion (the call of @again)
            call void %p()                                 |                       | an indirect call
            call void @missing()                           |                       | undefined function @missing
            call void asm "s_nop 0", ""()                  |                       | inline assembly
            %a = alloca i8, i32 %n, addrspace(5)  store i8 0, ptr addrspace(5) %a | | dynamic alloca
            %a = alloca [99999 x i32], addrspace(5)  store i8 0, ptr addrspace(5) %a | | bytes of private memory
            store i8 0, ptr addrspace(3) @large            |                       | 70000 bytes of LDS
            store i8 0, ptr addrspace(7) null              |                       | ptr addrspace(7)
            %a = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic, align 2 |    | i32 with alignment 2
            fence syncscope("street") acquire              |                       | scope "street"
            %a = call i64 @llvm.amdgcn.s.getpc()           |                       | @llvm.amdgcn.s.getpc
            fence acquire                                  | "target-cpu"="gfx942" | is for the processor gfx942
            fence acquire                    | "target-features"="+wavefrontsize64" | wave64
            """)
    void refusesByName(String body, String attribute, String message) {
        String text = """
                @large = addrspace(3) global [70000 x i8] poison
                declare void @missing()
                define void @again() {
                  call void @again()
                  ret void
                }
                define amdgpu_kernel void @k(ptr %%p, i32 %%n) %s {
                  %s
                  ret void
                }""".formatted(Objects.requireNonNullElse(attribute, ""), body);
        assertThatThrownBy(() -> Compilation.ofText(text))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        CompileException.class,
                        e -> assertThat(e.kind()).isIn(FailureKind.UNSUPPORTED, FailureKind.LIMIT));
    }

    @Test
    void refusesAnotherTargetOrProcessor() {
        IrModule x86 = IrReader.parse("target triple = \"x86_64-pc-linux-gnu\"");
        assertThatThrownBy(() -> new AmdgpuBackend().compile(x86, CodegenOptions.DEFAULT, new PassLog(), Job.UNLIMITED))
                .hasMessageContaining("the module is for x86_64-pc-linux-gnu");
        CodegenOptions older = new CodegenOptions(2, "gfx900", true, true, false);
        assertThatThrownBy(() -> new AmdgpuBackend().compile(new IrModule(), older, new PassLog(), Job.UNLIMITED))
                .hasMessageContaining("the processor gfx900 is not supported");
    }
}
