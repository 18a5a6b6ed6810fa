package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.emulator.Dispatch;
import dev.irmill.amdgpu.isa.Processor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** What kernels in C cannot show: the launch interface, data, limits and the log. */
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

    @ParameterizedTest
    @FieldSource("dev.irmill.amdgpu.isa.Processor#ALL")
    void keepsPrivateObjectsOffZeroAndMapsNullToAllOnes(Processor processor) throws IOException {
        ByteBuffer out = Compilation.on(processor.name(), """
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
    void initializersCastBetweenAddressSpacesAndAliasesHaveSymbols() throws IOException {
        Compilation compiled = Compilation.ofText("""
                @x = protected addrspace(1) global [2 x i32] [i32 4, i32 5]
                @second = protected alias i32, getelementptr (i32, ptr addrspace(1) @x, i64 1)
                @p = protected addrspace(1) global {ptr, ptr addrspace(3)} {
                  ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(1) @x to ptr), i64 1),
                  ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))}
                define spir_kernel void @k(ptr addrspace(1) %out) {
                  %both = load {ptr, i32}, ptr addrspace(1) @p
                  %flat = extractvalue {ptr, i32} %both, 0
                  %null = extractvalue {ptr, i32} %both, 1
                  %five = load i32, ptr %flat
                  %sum = add i32 %five, %null
                  store i32 %sum, ptr addrspace(1) %out
                  ret void
                }""");
        assertThat(compiled.run().getInt(0)).isEqualTo(5 - 1);
        assertThat(compiled.load().addressOf("second"))
                .isEqualTo(compiled.load().addressOf("x") + 4);
    }

    /** The largest multiple of each divisor, and the number before it. */
    @ParameterizedTest
    @CsvSource({"udiv, urem, lshr", "sdiv, srem, ashr"})
    void dividesSmallNumbersInFloats(String quotient, String remainder, String shift) throws IOException {
        Compilation compiled = Compilation.ofText(
                """
                define amdgpu_kernel void @k(ptr addrspace(1) %pairs) {
                  %item = call i32 @llvm.amdgcn.workitem.id.x()
                  %at = getelementptr <2 x i32>, ptr addrspace(1) %pairs, i32 %item
                  %both = load <2 x i32>, ptr addrspace(1) %at
                  %small = SHIFT <2 x i32> %both, splat (i32 12)
                  %a = extractelement <2 x i32> %small, i32 0
                  %b = extractelement <2 x i32> %small, i32 1
                  %q = QUOTIENT i32 %a, %b
                  %r = REMAINDER i32 %a, %b
                  %first = insertelement <2 x i32> poison, i32 %q, i32 0
                  %results = insertelement <2 x i32> %first, i32 %r, i32 1
                  store <2 x i32> %results, ptr addrspace(1) %at
                  ret void
                }""".replace("SHIFT", shift).replace("QUOTIENT", quotient).replace("REMAINDER", remainder));
        boolean signed = shift.equals("ashr");
        int largest = signed ? (1 << 19) - 1 : (1 << 20) - 1;
        ByteBuffer pairs = ByteBuffer.allocate(8 * 1024).order(ByteOrder.LITTLE_ENDIAN);
        List<Integer> expected = new ArrayList<>();
        for (int i = 0; i < 1024; i++) {
            int divisor = (1 + i / 8 * (i / 8) * (i / 64 + 1)) * (signed && (i & 2) != 0 ? -1 : 1);
            int dividend = (largest / divisor * divisor - (i & 1)) * (signed && (i & 4) != 0 ? -1 : 1);
            pairs.putInt(dividend << 12).putInt(divisor << 12);
            expected.addAll(List.of(dividend / divisor, dividend % divisor));
        }
        new Dispatch(compiled.load(), "k", new Dispatch.Shape(List.of(1024, 1, 1), List.of(1024, 1, 1)))
                .run((Object) pairs.array());

        assertThat(compiled.assembly()).doesNotContain("v_mul_hi");
        assertThat(IntStream.range(0, 2048).map(i -> pairs.getInt(4 * i))).containsExactlyElementsOf(expected);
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
        Map<String, Long> reduce = Compilation.of(
                        Sample.named("reduce", "gfx1100").ir(), 2)
                .entry("amdgpu-emit")
                .figures();
        assertThat(reduce)
                .containsEntry("lds", 2048L)
                .containsEntry("scratch", 0L)
                .containsEntry("occupancy", 16L);
        assertThat(reduce).containsKeys("sgprs", "vgprs", "codeSize").containsEntry("spills", 0L);
        Map<String, Long> pressure = Compilation.of(
                        Sample.named("register_pressure", "gfx1100").ir(), 2)
                .entry("amdgpu-emit")
                .figures();
        assertThat(pressure.get("vgprSpills")).isGreaterThan(320 - 256);
        assertThat(pressure)
                .containsEntry("scratch", 4 * pressure.get("vgprSpills"))
                .containsEntry("occupancy", 5L);
    }
}
