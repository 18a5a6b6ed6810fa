package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.codegen.Backend;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Sequence;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The verifier between machine passes blames the pass that broke the code. */
class MachinePassesTest {
    private static final String MODULE = """
            declare void @g()
            define i32 @f(i32 %x) {
              %zero = icmp eq i32 %x, 0
              br i1 %zero, label %call, label %out
            call:
              call void @g()
              br label %out
            out:
              ret i32 %x
            }
            """;

    private static Consumer<X86Unit> prepending(int opcode, long first, long second) {
        return unit -> unit.code().blocks().get(0).code().insert(0, unit.code().create(opcode, first, second));
    }

    private static Arguments fault(String after, Consumer<X86Unit> damage, String message) {
        return Arguments.of(after, damage, message);
    }

    static Stream<Arguments> faults() {
        long rax = Sequence.def(Registers.RAX);
        long rcx = Sequence.use(Registers.RCX);
        return Stream.of(
                fault("select", prepending(Op.TEST.code(), Operand.use(999), rcx), "v999 is read and never written"),
                fault("select", unit -> unit.code().blocks().get(0).code().removeLast(), "has the successors"),
                fault("block-placement", unit -> unit.code().blocks().remove(1), "is not in the function"),
                fault("regalloc", prepending(Op.LOAD.code(), rax, Operand.use(0)), "virtual register after allocation"),
                fault("expand-moves", prepending(Op.MOVAPS.code(), rax, rcx), "MOVAPS: its operands are not X_XM"),
                fault("prologepilog", prepending(Op.POPCNT.code(), rax, rcx), "may not use POPCNT"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void findsWhatAPassBroke(String after, Consumer<X86Unit> damage, String message) {
        Backend backend = Workbench.withPassAfter(after, damage);

        assertThatThrownBy(() -> backend.compile(
                        IrReader.parse(MODULE),
                        CodegenOptions.DEFAULT,
                        new PassLog(),
                        Job.UNLIMITED,
                        Workbench.VERIFYING))
                .hasMessageContainingAll("internal error in added on @f", message);
    }

    @Test
    void timesOnlyThePassesThatRan() {
        PassLog log = new PassLog();

        Workbench.compile(IrReader.parse(MODULE), 0, true, log);

        assertThat(log.times())
                .containsKeys("select", "regalloc")
                .doesNotContainKeys("branch-folder", "branch-tracking");
        assertThat(log.entries()).extracting(PassEntry::pass).containsExactly("codegen");
    }
}
