package dev.irmill.opt.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.io.IrReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PassCheckerTest {
    private static final String SURROUNDINGS = """
            @g = global i32 0
            declare void @observe(ptr) nounwind
            define i32 @f(i32 %x, i32 %y, ptr %p, ptr %q, float %a) {
            """;

    /** Each pair is a mistake that optimizers have made. Semicolons separate lines. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %r = sdiv i32 %x, 2                        | %r = ashr i32 %x, 1
            %r = add i32 %x, %y                        | %r = add nsw i32 %x, %y
            %r = freeze i32 %x                         | %r = or i32 %x, 0
            %r = or i32 undef, 0                       | %r = or i32 poison, 0
            %r = or i32 0, 0                           | %d = udiv i32 %x, %y; %r = or i32 0, 0
            store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p | store i32 1, ptr %p; store i32 2, ptr %q; %r = or i32 1, 0
            store i32 %x, ptr @g; %r = or i32 0, 0     | %r = or i32 0, 0
            store i32 1, ptr @g; call void @observe(ptr null); store i32 2, ptr @g; %r = or i32 0, 0 | call void @observe(ptr null); store i32 2, ptr @g; %r = or i32 0, 0
            %s = alloca i32; store i32 %x, ptr %s; call void @observe(ptr %s); %r = or i32 0, 0 | %s = alloca i32; call void @observe(ptr %s); %r = or i32 0, 0
            %r = load i32, ptr %p; call void @observe(ptr %p) | call void @observe(ptr %p); %r = load i32, ptr %p
            call void @observe(ptr %p); %r = or i32 0, 0 | %r = or i32 0, 0
            %r = load volatile i32, ptr %p             | %r = load i32, ptr %p
            %r = load i32, ptr %p, align 1             | %r = load i32, ptr %p, align 4
            %s = fadd float %a, 0.0; %r = bitcast float %s to i32 | %r = bitcast float %a to i32
            """)
    void catchesAWrongChangeAndAcceptsNone(String before, String after) {
        assertThat(verdict(before, after).status()).isEqualTo(Verdict.Status.DISAGREES);
        assertThat(verdict(before, before).status()).isEqualTo(Verdict.Status.AGREES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %r = add nsw i32 %x, %y                    | %r = add i32 %x, %y
            %r = and i32 undef, 6                      | %r = or i32 2, 0
            %d = udiv i32 %x, %y; %r = or i32 0, 0     | %r = or i32 0, 0
            %s = fadd nsz float %a, 0.0; %r = bitcast float %s to i32 | %r = bitcast float %a to i32
            """)
    void acceptsCodeThatIsMoreDefined(String before, String after) {
        assertThat(verdict(before, after).status()).isEqualTo(Verdict.Status.AGREES);
    }

    @Test
    void aFunctionThatNeverEndsWellIsNotCountedAsRun() {
        Verdict verdict = verdict("%r = udiv i32 %x, 0", "%r = or i32 0, 0");
        assertThat(verdict.status()).isEqualTo(Verdict.Status.NOT_RUN);
        assertThat(verdict.detail()).contains("division by zero");
    }

    @Test
    void catchesAWrongPassInRandomFunctions() {
        int caught = 0;
        for (int seed = 0; seed < 10; seed++) {
            String source = new RandomModule(seed).text();
            IrModule after = IrReader.parse(source);
            after.definitions().forEach(PassCheckerTest::makeComparesUnsigned);
            List<Verdict> verdicts = new PassChecker(20, 5_000, 1).compare(IrReader.parse(source), after, false);
            caught += verdicts.stream().anyMatch(verdict -> verdict.status() == Verdict.Status.DISAGREES) ? 1 : 0;
        }
        assertThat(caught).isGreaterThanOrEqualTo(5);
    }

    private static void makeComparesUnsigned(Function function) {
        for (Block block : function.blocks()) {
            for (Instruction instruction : block) {
                if (instruction.is(Opcode.ICMP) && instruction.predicate().isSigned()) {
                    instruction.setPredicate(instruction.predicate().flipSignedness());
                }
            }
        }
    }

    private static Verdict verdict(String before, String after) {
        return PassChecker.DEFAULT.compare(module(before), module(after), false).get(0);
    }

    private static IrModule module(String body) {
        return IrReader.parse(SURROUNDINGS + body.replace(';', '\n') + "\nret i32 %r\n}");
    }
}
