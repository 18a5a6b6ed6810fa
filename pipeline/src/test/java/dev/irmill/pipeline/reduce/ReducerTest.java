package dev.irmill.pipeline.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Verdict;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReducerTest {
    private static final String MODULE = """
            $shared = comdat any

            @labels = internal constant [1 x ptr] [ptr blockaddress(@jumps, %there)]
            @0 = private unnamed_addr constant [3 x i8] c"hi\\00"
            @llvm.used = appending global [1 x ptr] [ptr @shared], section "llvm.metadata"

            declare i32 @personality(...)
            declare i32 @mayThrow(ptr)

            define linkonce_odr void @shared() comdat {
              ret void
            }

            define void @jumps(ptr %target) {
              indirectbr ptr %target, [label %there]
            there:
              ret void
            }

            define i32 @loops(i32 %n) personality ptr @personality {
            entry:
              br label %head
            head:
              %i = phi i32 [ 0, %entry ], [ %next, %again ], [ %next, %again ]
              %got = invoke i32 @mayThrow(ptr nonnull @0) to label %again unwind label %caught
            again:
              %next = add nuw i32 %i, %got
              switch i32 %next, label %head [ i32 1, label %done  i32 2, label %head ]
            caught:
              %pad = landingpad { ptr, i32 } cleanup
              resume { ptr, i32 } %pad
            done:
              %rest = urem i32 %next, %n
              ret i32 %rest
            }
            """;

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    @Test
    void everyRunOfEveryKindOfEditGivesValidIrOrNothing() {
        Candidate start = new Candidate(IrPrinter.print(IrReader.parse(MODULE)));
        Set<String> candidates = new HashSet<>();
        for (Simplification simplification : Simplifications.OF_IR) {
            int count = simplification.count(start);
            for (int from = 0; from < count; from++) {
                for (int to = from + 1; to <= count; to++) {
                    Optional.ofNullable(simplification.apply(start, from, to))
                            .ifPresent(made -> candidates.add(text(made.text())));
                }
            }
        }

        assertThat(candidates).hasSizeGreaterThan(50).allSatisfy(IrReader::parse);
    }

    @ParameterizedTest
    @CsvSource({"switch, urem, 14", "landingpad, invoke, 19", "blockaddress, indirectbr, 11", "phi, add, 12"})
    void whatATestNeedsStaysAndLittleElse(String one, String other, int mostLines) {
        Reducer.Test test =
                candidate -> text(candidate).contains(one) && text(candidate).contains(other);

        Reducer.Result result = Hunt.of(bytes(MODULE), test, Limits.DEFAULT).run(2, (simplification, soFar) -> true);

        assertThat(text(result.text())).contains(one, other).doesNotContain("shared");
        assertThat(result.lines()).as(text(result.text())).isLessThanOrEqualTo(mostLines);
        assertThat(result.complete()).isTrue();
    }

    @Test
    void aDisagreementKeepsTheUnknownValueThatItNeeds() {
        Symptom wrongShift = (module, job) -> {
            String before = text(module);
            List<Verdict> verdicts = PassChecker.DEFAULT.compare(
                    IrReader.parse(before), IrReader.parse(before.replace("ashr", "lshr")), false);
            return verdicts.stream().anyMatch(verdict -> verdict.status() == Verdict.Status.DISAGREES) ? "wrong" : null;
        };
        String module = """
                define i32 @f(ptr %p) {
                  %loaded = load i32, ptr %p
                  %product = mul i32 %loaded, 3
                  %half = ashr i32 %product, 1
                  ret i32 %half
                }
                """;

        Reducer.Result result = Hunt.of(bytes(module), wrongShift, "", Limits.DEFAULT, Job.UNLIMITED)
                .run(1, (simplification, soFar) -> true);

        assertThat(text(result.text()))
                .isEqualToIgnoringWhitespace(
                        "define i32 @f(i32 %loaded) { %half = ashr i32 %loaded, 1 ret i32 %half }");
    }

    /** LLVM's verifier asks more of these than irmill's does. */
    @Test
    void llvmAcceptsEveryCandidateOfAModuleWithDebugInformationAndThreadLocals() {
        String module = """
                @local = thread_local global i32 0

                define i32 @f() !dbg !3 {
                  br label %loop, !dbg !5
                loop:
                  %p = call ptr @llvm.threadlocal.address.p0(ptr @local), !dbg !5
                  %again = call i32 @f(), !dbg !5
                  br label %loop, !dbg !5, !llvm.loop !6
                }

                !llvm.dbg.cu = !{!0}
                !llvm.module.flags = !{!2}
                !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
                !1 = !DIFile(filename: "f.c", directory: "")
                !2 = !{i32 2, !"Debug Info Version", i32 3}
                !3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
                !4 = !DISubroutineType(types: !{})
                !5 = !DILocation(line: 1, scope: !3)
                !6 = distinct !{!6, !5}
                """;
        Reducer.Test checkedAndRefused = candidate -> {
            Command.runWithInput(candidate, Llvm.tool("llvm-as"), "-disable-output")
                    .succeeded();
            return false;
        };

        Reducer.Result result = new Reducer(bytes(module), checkedAndRefused, 1, (simplification, soFar) -> true)
                .run(Simplifications.OF_IR);

        assertThat(result.trials()).isGreaterThan(5);
    }

    @Test
    void aTestThatAlwaysHoldsLeavesNothing() {
        Reducer.Result result =
                Hunt.of(bytes(MODULE), candidate -> true, Limits.DEFAULT).run(1, (simplification, soFar) -> true);

        assertThat(IrReader.parse(text(result.text())).globals()).isEmpty();
    }

    @Test
    void aWatcherCanEndItWithTheBestSoFar() {
        Reducer.Result result =
                Hunt.of(bytes(MODULE), candidate -> true, Limits.DEFAULT).run(1, (simplification, soFar) -> false);

        assertThat(result.complete()).isFalse();
        assertThat(text(result.text())).contains("urem");
    }
}
