package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Fault;
import dev.irmill.amdgpu.emulator.Statement;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calibrates the emulator on LLVM's code, and shows that each kind of damage to that code is caught. */
class EmulatorTest {
    private static Path work;

    @BeforeAll
    static void compileWithLlvm() throws IOException {
        work = Sample.workFolder();
        Sample.clang(
                work,
                "-O2 -c",
                Sample.TARGET,
                Sample.in(Sample.FOLDER).stream().map(Sample::ir).toList());
        for (Sample sample : Sample.in(Sample.FOLDER)) {
            Command.run(Llvm.tool("ld.lld"), "-shared", work.resolve(sample.name() + ".o"), "-o", linked(sample))
                    .succeeded();
        }
    }

    private static Path linked(Sample sample) {
        return work.resolve(sample.name() + ".hsaco");
    }

    @TestFactory
    Stream<DynamicTest> runsLlvmsCode() throws IOException {
        List<Sample> samples = Sample.in(Sample.FOLDER);
        List<CodeObject> objects =
                CodeObject.load(samples.stream().map(EmulatorTest::linked).toList());
        return IntStream.range(0, samples.size())
                .mapToObj(i -> DynamicTest.dynamicTest(
                        samples.get(i).name(), () -> samples.get(i).check(objects.get(i))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            saxpy         | s_waitcnt vmcnt.*     | s_nop 0               | before its load was waited for
            saxpy         | s_waitcnt vmcnt.0.    | s_waitcnt vmcnt(1)    | before its load was waited for
            saxpy         | s_waitcnt lgkmcnt.0.  | s_waitcnt lgkmcnt(1)  | before its load was waited for
            flat_pointers | s_waitcnt vm.* lgkm.* | s_waitcnt vmcnt(0)    | before its load was waited for
            f32_edges     | s_waitcnt_depctr.*    | s_nop 0               | transcendental result is read too soon
            saxpy         | v_mad_u64_u32.*       | v_mad_u64_u32 v[1:2], null, s15, v1, 0 | overlaps a source
            """)
    void catchesAChangedInstruction(String kernel, String pattern, String replacement, String fault)
            throws IOException {
        assertFault(
                kernel,
                fault,
                object -> object.statements()
                        .replaceAll((address, old) -> old.text().matches(pattern) ? old.replacedBy(replacement) : old));
    }

    @Test
    void catchesABarrierThatOvertakesAStore() throws IOException {
        assertFault("transpose", "another wave's store", object -> {
            Statement wait = object.statements().values().stream()
                    .takeWhile(statement -> !statement.mnemonic().equals("s_barrier"))
                    .filter(statement -> statement.text().contains("lgkmcnt"))
                    .reduce((first, second) -> second)
                    .orElseThrow();
            object.statements().put(wait.address(), wait.replacedBy("s_nop 0"));
        });
    }

    @Test
    void catchesRegistersBeyondTheDeclaredOnes() throws IOException {
        assertFault("conversions", "beyond the declared", object -> shrink(object.descriptor("conversions"), 48, 1));
        assertFault("saxpy", "beyond the declared", object -> object.setNumber("saxpy", ".vgpr_count", 8));
        assertFault("saxpy", "beyond the declared", object -> object.setNumber("saxpy", ".sgpr_count", 15));
    }

    @Test
    void catchesMemoryBeyondTheDeclaredSizes() throws IOException {
        assertFault("reduce", "bytes of LDS", object -> shrink(object.descriptor("reduce"), 0, 4));
        assertFault("private_array", "bytes of scratch", object -> shrink(object.descriptor("private_array"), 4, 8));
    }

    @Test
    void catchesTooFewInitializedScalarRegisters() throws IOException {
        assertFault("saxpy", "16 initialized SGPRs", object -> shrink(object.descriptor("saxpy"), 52, 2));
    }

    private static void shrink(ByteBuffer descriptor, int offset, int amount) {
        descriptor.putInt(offset, descriptor.getInt(offset) - amount);
    }

    private static void assertFault(String kernel, String fault, Consumer<CodeObject> damage) throws IOException {
        Sample sample = Sample.named(kernel);
        CodeObject object = CodeObject.load(List.of(linked(sample))).get(0);
        damage.accept(object);
        assertThatThrownBy(() -> sample.run(object)).isInstanceOf(Fault.class).hasMessageContaining(fault);
    }
}
