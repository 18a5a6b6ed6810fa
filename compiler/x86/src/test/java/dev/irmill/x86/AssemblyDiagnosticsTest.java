package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the compiler reports of assembly, and that it does not depend on the number of threads. */
class AssemblyDiagnosticsTest {
    private static String function(String name, String text) {
        return "define void @%s() { call void asm sideeffect \"%s\", \"\"() ret void }\n".formatted(name, text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            nop\\0A  frob %eax               | INVALID_INPUT | function @f, line 2, column 3: unknown instruction 'frob', in `frob %eax`
            nop; mov %eax, %rzx             | INVALID_INPUT | line 1, column 16: unknown register
            mov %al, %rax                   | INVALID_INPUT | 'mov' has no form with these operands
            mov %ah, %sil                   | INVALID_INPUT | 'mov' has no form with these operands
            addq $$0x80000000, %rax         | INVALID_INPUT | 'addq' has no form with these operands
            movl 0x80000000(%rax), %ecx     | INVALID_INPUT | 'movl' has no form with these operands
            paddd %xmm16, %xmm0             | INVALID_INPUT | 'paddd' has no form with these operands
            inc (%rax)                      | INVALID_INPUT | the operand's size is ambiguous
            mov (%rax,%ecx), %eax           | INVALID_INPUT | these registers make no address
            .intel_syntax; inc dword [rax]  | INVALID_INPUT | expected 'ptr'
            .intel_syntax; loop $$ + 300    | INVALID_INPUT | 298 does not fit in 8 bits
            jmp 1f                          | INVALID_INPUT | '1f' is not defined, in `jmp 1f`
            loop 1f; .skip 200; 1:          | INVALID_INPUT | 200 does not fit in 8 bits
            f:                              | INVALID_INPUT | 'f' is defined by compiled code too
            a: a:                           | INVALID_INPUT | 'a' is already defined
            .byte 256                       | INVALID_INPUT | 256 does not fit in 8 bits
            .long 1 / 0                     | INVALID_INPUT | division by zero
            .long a * b                     | INVALID_INPUT | neither a number nor an address
            a = b; b = a; .long a           | INVALID_INPUT | defined through itself
            1: .skip 2f - 1b + 1; 2:        | INVALID_INPUT | the size depends on itself
            .data                           | INVALID_INPUT | does not return to its function's section
            .pushsection .bss; nop; .popsection | INVALID_INPUT | can hold only zeros
            .if 1                           | INVALID_INPUT | there is no .endif after it
            .error \\22too old\\22            | INVALID_INPUT | too old
            mov $0, %eax                    | INVALID_INPUT | there is no operand $0
            .incbin \\22/etc/passwd\\22       | UNSUPPORTED   | the directive .incbin is not supported
            .rept 1000000000; nop; .endr    | LIMIT         | the limit of 2000000 steps
            .macro m; m; .endm; m           | LIMIT         | nest deeper than 100
            .fill 1000000000, 8             | LIMIT         | the limit of 256 MiB
            """)
    void saysWhatIsWrongAndWhere(String text, FailureKind kind, String message) {
        assertThatThrownBy(() -> Workbench.compile(function("f", text), 2))
                .isInstanceOfSatisfying(
                        CompileException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(kind))
                .hasMessageContaining(message);
    }

    @Test
    void passesOnAWarning() {
        PassLog log = new PassLog();
        Workbench.compile(IrReader.parse(function("f", ".warning \\22slow\\22")), 2, true, log);

        assertThat(log.warnings()).singleElement().asString().contains("function @f, line 1, column 1: slow");
    }

    @Test
    void aFingerprintTellsWhatAssemblyCalls() {
        assertThat(fingerprint("call one")).isEqualTo(fingerprint("call  one")).isNotEqualTo(fingerprint("call two"));
    }

    private static long fingerprint(String text) {
        PassLog log = new PassLog();
        Workbench.compile(IrReader.parse(function("f", text)), 0, true, log);
        return log.entries().get(0).fingerprint();
    }

    @Test
    void makesTheSameBytesOnAnyNumberOfThreads() {
        String counting = "count = count + 1; l${:uid}: movl $$count, %eax";
        String ir = "module asm \"count = 0\"\n"
                + IntStream.range(0, 3000)
                        .mapToObj(i -> function("f" + i, counting))
                        .collect(Collectors.joining());
        CodegenOptions options = new CodegenOptions(2, "", true, true, true);
        Job sideBySide = new Job(Duration.ofHours(1), task -> new Thread(task).start(), 4);

        Artifacts alone = new X86Backend().compile(IrReader.parse(ir), options, new PassLog(), Job.UNLIMITED);
        Artifacts together = new X86Backend().compile(IrReader.parse(ir), options, new PassLog(), sideBySide);

        assertThat(together.object()).isEqualTo(alone.object());
        assertThat(together.assembly()).isEqualTo(alone.assembly());
    }
}
