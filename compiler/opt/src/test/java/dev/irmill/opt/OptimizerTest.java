package dev.irmill.opt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.ir.text.IrPrinter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class OptimizerTest {
    /** Enough functions for the work to be shared among threads, each calling two earlier ones. */
    private static String callChain(int functions) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < functions; i++) {
            text.append("define i32 @f%d(i32 %%v0) {\n  %%slot = alloca i32\n".formatted(i));
            for (int step = 0; step < 8; step++) {
                text.append("  store i32 %%v%d, ptr %%slot\n  %%l%d = load i32, ptr %%slot\n".formatted(step, step));
                String callee = "call i32 @f%d(i32 %%l%d)".formatted(i / 100 * step % Math.max(1, i), step);
                String sum = "xor i32 %%l%d, %d".formatted(step, i * step);
                text.append("  %%v%d = %s\n".formatted(step + 1, step % 4 == 1 ? callee : sum));
            }
            text.append("  ret i32 %v8\n}\n");
        }
        return text.toString();
    }

    private static String optimize(String text, PassList passes, Job job, Tracing tracing) {
        IrModule module = IrReader.parse(text);
        PassLog log = new PassLog();
        Optimizer.run(module, passes, log, job, tracing);
        return IrPrinter.toText(module) + new String(PassLogJson.write(log.entries()), StandardCharsets.UTF_8);
    }

    @Test
    void outputAndLogAreTheSameOnAnyNumberOfThreads() {
        String text = callChain(1_200);
        ExecutorService helpers = Executors.newFixedThreadPool(3);
        try {
            String shared = optimize(text, PassList.level(2), new Job(Duration.ofHours(1), helpers, 4), Tracing.NONE);
            assertThat(shared).isEqualTo(optimize(text, PassList.level(2), Job.UNLIMITED, Tracing.NONE));
        } finally {
            helpers.shutdown();
        }
    }

    @Test
    void instcombineLooksAgainAtWhatAnotherPassChangedUnderIt() {
        String text = """
                define i32 @f(i32 %x, i32 %y) {
                  %a = mul i32 %x, %y
                  %b = mul i32 %x, %y
                  %q = sdiv i32 %a, %y
                  %r = sdiv i32 %b, %y
                  %d = sub i32 %q, %r
                  ret i32 %d
                }
                """;
        assertThat(optimize(text, PassList.parse("instcombine,gvn"), Job.UNLIMITED, Tracing.NONE))
                .contains("sub i32");
        assertThat(optimize(text, PassList.parse("instcombine,gvn,instcombine"), Job.UNLIMITED, Tracing.NONE))
                .contains("ret i32 0");
    }

    @Test
    void aPassListSpellsItsLevelExactly() {
        PassList spelled = PassList.parse(PassList.level(2).toString());
        assertThat(spelled.names()).isEqualTo(PassList.level(2).names());
        assertThat(PassList.parse("function(sroa<modify-cfg>,loop-mssa(licm))").names())
                .containsExactly("sroa", "licm");
        assertThatThrownBy(() -> PassList.parse("sroa,nonsense")).hasMessageContaining("unknown pass 'nonsense'");
    }

    @Test
    void aBisectionLimitStopsLaterRuns() {
        String output = optimize(callChain(2), PassList.parse("sroa"), Job.UNLIMITED, new Tracing(false, 1, null));
        assertThat(output).containsOnlyOnce("%slot = alloca");
    }

    @Test
    void aModuleOfOptnoneFunctionsGetsAWarning() {
        PassLog log = new PassLog();
        IrModule module = IrReader.parse("define void @f() noinline optnone {\n  ret void\n}");
        Optimizer.run(module, PassList.level(2), log, Job.UNLIMITED);
        assertThat(log.warnings()).singleElement().asString().contains("-disable-llvm-passes");
    }

    @Test
    void anExpiredDeadlineIsATimeout() {
        Job expired = new Job(Duration.ofSeconds(-1), Runnable::run, 1);
        assertThatThrownBy(() -> optimize(callChain(2), PassList.level(2), expired, Tracing.NONE))
                .isInstanceOfSatisfying(
                        CompileException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(FailureKind.TIMEOUT));
    }
}
