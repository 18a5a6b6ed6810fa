package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Fault;
import dev.irmill.amdgpu.emulator.Statement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calibrates the emulator on LLVM's code, and shows that each kind of damage to that code is caught. */
class EmulatorTest {
    private static final Set<String> FEW =
            Set.of("atomics", "flat_pointers", "int32_div", "nested_exits", "reduce", "saxpy");
    private static final Map<String, List<Path>> BY_LLVM = new HashMap<>();

    private static List<Path> byLlvm(String processor) throws IOException {
        if (!BY_LLVM.containsKey(processor)) {
            BY_LLVM.put(processor, Sample.byLlvm(samples(processor)));
        }
        return BY_LLVM.get(processor);
    }

    /** LLVM is slow, so the processors after the first get a few kernels, unless {@code -Dirmill.variants} asks for all. */
    private static List<Sample> samples(String processor) throws IOException {
        boolean all = Variants.EVERYWHERE || processor.equals(Dialect.PROCESSORS.get(0)) || processor.equals("gfx1100");
        return Sample.in(Sample.FOLDER, Dialect.openCl(processor)).stream()
                .filter(sample -> all || FEW.contains(sample.name()))
                .toList();
    }

    @TestFactory
    List<DynamicTest> runsLlvmsCode() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String processor : Dialect.PROCESSORS) {
            Iterator<CodeObject> objects = CodeObject.load(byLlvm(processor)).iterator();
            for (Sample sample : samples(processor)) {
                CodeObject object = objects.next();
                tests.add(DynamicTest.dynamicTest(sample.name() + " on " + processor, () -> sample.check(object)));
            }
        }
        return tests;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | saxpy         | s_waitcnt vmcnt.*     | s_nop 0               | before its load was waited for
            gfx1100 | saxpy         | s_waitcnt vmcnt.0.    | s_waitcnt vmcnt(1)    | before its load was waited for
            gfx1100 | saxpy         | s_waitcnt lgkmcnt.0.  | s_waitcnt lgkmcnt(1)  | before its load was waited for
            gfx1100 | flat_pointers | s_waitcnt vm.* lgkm.* | s_waitcnt vmcnt(0)    | before its load was waited for
            gfx1100 | f32_edges     | s_waitcnt_depctr.*    | s_nop 0               | transcendental result is read too soon
            gfx1100 | saxpy         | v_mad_u64_u32.*       | v_mad_u64_u32 v[1:2], null, s15, v1, 0 | overlaps a source
            gfx90a  | saxpy         | s_waitcnt vmcnt.0.    | s_waitcnt vmcnt(1)    | before its load was waited for
            gfx90a  | flat_pointers | s_add_u32 flat_scr.*  | s_nop 0               | scratch is not set up
            gfx90a  | atomics       | s_nop 1               | s_nop 0               | too few slots
            gfx942  | int32_div     | s_nop 1               | s_nop 0               | too few slots
            gfx1201 | saxpy         | s_wait_kmcnt.*        | s_wait_dscnt 0x0      | before its load was waited for
            gfx1201 | nested_exits  | s_wait_alu.*sa_sdst.* | s_nop 0               | scalar result is read too soon
            gfx1201 | int32_div     | s_wait_alu.*va_vcc.*  | s_nop 0               | from the vector unit is read too soon
            gfx1201 | reduce        | s_barrier_signal.*    | s_nop 0               | has not signaled
            """)
    void catchesAChangedInstruction(String processor, String kernel, String pattern, String replacement, String fault)
            throws IOException {
        assertFault(
                processor,
                kernel,
                fault,
                object -> object.statements()
                        .replaceAll((address, old) -> old.text().matches(pattern) ? old.replacedBy(replacement) : old));
    }

    @Test
    void catchesABarrierThatOvertakesAStore() throws IOException {
        assertFault("gfx1100", "transpose", "another wave's store", object -> {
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
        assertFault(
                "gfx1100",
                "conversions",
                "beyond the declared",
                object -> shrink(object.descriptor("conversions"), 48, 1));
        assertFault("gfx1100", "saxpy", "beyond the declared", object -> object.setNumber("saxpy", ".vgpr_count", 8));
        assertFault("gfx1100", "saxpy", "beyond the declared", object -> object.setNumber("saxpy", ".sgpr_count", 15));
    }

    @Test
    void catchesMemoryBeyondTheDeclaredSizes() throws IOException {
        assertFault("gfx1100", "reduce", "bytes of LDS", object -> shrink(object.descriptor("reduce"), 0, 4));
        assertFault(
                "gfx1100",
                "private_array",
                "bytes of scratch",
                object -> shrink(object.descriptor("private_array"), 4, 8));
    }

    @Test
    void catchesTooFewInitializedScalarRegisters() throws IOException {
        assertFault("gfx1100", "saxpy", "16 initialized SGPRs", object -> shrink(object.descriptor("saxpy"), 52, 2));
    }

    private static void shrink(ByteBuffer descriptor, int offset, int amount) {
        descriptor.putInt(offset, descriptor.getInt(offset) - amount);
    }

    private static void assertFault(String processor, String kernel, String fault, Consumer<CodeObject> damage)
            throws IOException {
        Sample sample = Sample.named(kernel, processor);
        CodeObject object = CodeObject.load(
                        List.of(byLlvm(processor).get(samples(processor).indexOf(sample))))
                .get(0);
        damage.accept(object);
        assertThatThrownBy(() -> sample.check(object)).isInstanceOf(Fault.class).hasMessageContaining(fault);
    }
}
