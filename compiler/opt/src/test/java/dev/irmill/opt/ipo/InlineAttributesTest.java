package dev.irmill.opt.ipo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.schema.AttributeKind;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InlineAttributesTest {
    private static final String MODULE = """
            declare void @use(ptr)
            define void @callee() %s {
              %%slot = alloca i64
              call void @use(ptr %%slot)
              ret void
            }
            define void @caller() %s {
              call void @callee()
              ret void
            }
            """;

    private static Function inlined(String caller, String callee) {
        IrModule module = IrReader.parse(MODULE.formatted(callee, caller));
        Optimizer.run(module, PassList.parse("inline"), new PassLog(), Job.UNLIMITED);
        return module.findFunction("caller");
    }

    private static AttributeSet parse(String attributes) {
        return IrReader.parse("declare void @f() " + attributes)
                .findFunction("f")
                .attributes()
                .function();
    }

    @Test
    void everyFunctionAttributeHasARule() {
        assertThat(Arrays.stream(AttributeKind.values())
                        .filter(kind -> kind.appliesTo(AttributeKind.Place.FUNCTION))
                        .map(AttributeKind::keyword))
                .allMatch(InlineAttributes::places);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # caller | callee
            ''       | sspreq
            ''       | ssp
            sspstrong| ''
            ''       | sanitize_address
            sanitize_thread | ''
            ''       | safestack
            ''       | returns_twice
            ''       | null_pointer_is_valid
            ''       | "no-builtins"
            "no-builtin-abs" | "no-builtin-strlen"
            ''       | "zero-call-used-regs"="all"
            ''       | "target-features"="+avx"
            strictfp | alwaysinline
            ''       | alwaysinline "denormal-fp-math"="preserve-sign,preserve-sign"
            "denormal-fp-math"="dynamic,dynamic" | ''
            """)
    void aConflictKeepsTheCall(String caller, String callee) {
        Function result = inlined(caller, callee);
        assertThat(result.entry().first().calledFunction().name()).isEqualTo("callee");
        assertThat(result.attributes().function()).isEqualTo(parse(caller));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # caller | callee | the caller afterwards
            ssp      | sspreq | sspreq
            sspstrong| ssp    | sspstrong
            ''       | alwaysinline sspreq | ''
            ''       | alwaysinline null_pointer_is_valid | null_pointer_is_valid
            ''       | alwaysinline "no-builtin-strlen" | "no-builtin-strlen"
            "no-builtins" | '' | "no-builtins"
            ''       | "probe-stack"="inline-asm" "stackrealign" | "probe-stack"="inline-asm" "stackrealign"
            ''       | "stack-probe-size"="1024" | "stack-probe-size"="1024"
            ''       | "stack-probe-size"="8192" | ''
            alignstack(16) | alignstack(32) | alignstack(32)
            "no-jump-tables"="false" | "no-jump-tables"="true" | "no-jump-tables"="true"
            ''       | speculative_load_hardening noimplicitfloat | speculative_load_hardening noimplicitfloat
            "min-legal-vector-width"="0" | "min-legal-vector-width"="256" | "min-legal-vector-width"="256"
            "min-legal-vector-width"="128" | '' | ''
            "no-nans-fp-math"="true" "unsafe-fp-math"="true" | "no-nans-fp-math"="true" | "no-nans-fp-math"="true"
            ''       | "denormal-fp-math"="dynamic,dynamic" | ''
            "ours"   | "from-a-tool" nounwind | "ours"
            """)
    void theCallerTakesOnWhatTheBodyAsksFor(String caller, String callee, String expected) {
        Function result = inlined(caller, callee);
        Instruction beforeReturn = result.entry().terminator().previous();
        assertThat(beforeReturn.calledFunction().name()).isEqualTo("use");
        assertThat(result.attributes().function().list())
                .isEqualTo(parse(expected).list());
    }
}
