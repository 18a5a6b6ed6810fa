package dev.irmill.pipeline.blame;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.stage.InputDigest;
import dev.irmill.pipeline.summary.LogSummary;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.summary.TrailCodec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class BlameTest {
    /** Only gvn changes {@code @callee}, and gvn stands after the inliner that copies it into {@code @caller}. */
    private static final String MODULE = """
            define i32 @callee(ptr %p) {
              %one = load i32, ptr %p
              %two = load i32, ptr %p
              %sum = add nuw i32 %one, %two
              ret i32 %sum
            }

            define i32 @caller(ptr %p) {
              %result = call i32 @callee(ptr %p)
              ret i32 %result
            }

            define i32 @bystander(i32 %x) {
              %sum = add nuw i32 %x, 3
              ret i32 %sum
            }
            """;

    private static final String PURE_CALL = """
            define i32 @pure(i32 %x) noinline {
              ret i32 %x
            }

            define i32 @ignores(i32 %x) {
              %unused = call i32 @pure(i32 %x)
              %product = mul i32 %x, 2
              ret i32 %product
            }
            """;

    private static ModuleTrails optimize(String text, String passes) {
        PassLog log = new PassLog();
        Optimizer.run(IrReader.parse(text), PassList.parse(passes), log, Job.UNLIMITED);
        return ModuleTrails.of(
                TrailCodec.decode(LogSummary.of(log, log.entries()).trails()), List.of());
    }

    private static Map<String, Verdict> compare(String base, String basePasses, String head, String headPasses) {
        PassAlignment passes = new PassAlignment(basePasses, headPasses);
        boolean sameData = InputDigest.of(IrReader.parse(base)) == InputDigest.of(IrReader.parse(head));
        Blame.Setting setting = new Blame.Setting(passes, true, base.equals(head), sameData, true, true);
        return verdicts(optimize(base, basePasses), optimize(head, headPasses), setting);
    }

    private static Map<String, Verdict> verdicts(ModuleTrails base, ModuleTrails head, Blame.Setting setting) {
        Blame blame = new Blame(base, head, setting, function -> false);
        return blame.differingFunctions().stream().collect(Collectors.toMap(name -> name, blame::explain));
    }

    @Test
    void renamedValuesAreNoDifference() {
        assertThat(compare(
                        MODULE, "inline,gvn", MODULE.replace("%sum", "%total").replace("%p", "%q"), "inline,gvn"))
                .isEmpty();
    }

    @Test
    void aDroppedFlagIsFoundInExactlyItsFunction() {
        Map<String, Verdict> verdicts = compare(MODULE, "gvn", MODULE.replace("add nuw i32 %x", "add i32 %x"), "gvn");

        assertThat(verdicts).containsOnlyKeys("bystander");
        assertThat(verdicts.get("bystander").pass()).isEqualTo("input");
    }

    @Test
    void followsAChangeBackIntoAnInlinedCallee() {
        Map<String, Verdict> verdicts = compare(MODULE, "inline,gvn", MODULE, "inline");

        assertThat(verdicts).containsOnlyKeys("callee", "caller");
        assertThat(verdicts.get("caller"))
                .extracting(Verdict::pass, Verdict::via, Verdict::surfacedIn)
                .containsExactly("gvn", "callee", "inline");
    }

    @Test
    void aChangedCalleeIsItsCallersInputToo() {
        Map<String, Verdict> verdicts = compare(MODULE, "inline", MODULE.replace("nuw i32 %one", "i32 %one"), "inline");

        assertThat(verdicts.get("caller"))
                .extracting(Verdict::pass, Verdict::via)
                .containsExactly("input", "callee");
    }

    @Test
    void stepsAreMatchedByTheirPlaceInBothLists() {
        String module = MODULE.replace("add nuw i32 %one, %two", "add i32 %one, %two\n  %twice = mul i32 %sum, 2")
                .replaceFirst("ret i32 %sum", "ret i32 %twice");

        Map<String, Verdict> verdicts = compare(module, "sroa,adce,adce,gvn,instcombine", module, "gvn");

        assertThat(verdicts.get("callee").pass()).isEqualTo("instcombine");
    }

    @Test
    void aFactAboutAnotherFunctionIsTracedToThePassThatFoundIt() {
        Map<String, Verdict> verdicts = compare(PURE_CALL, "function-attrs,adce", PURE_CALL, "adce");

        assertThat(verdicts.get("pure").pass()).isEqualTo("function-attrs");
        assertThat(verdicts.get("ignores").pass()).isEqualTo("function-attrs");
    }

    @Test
    void aDeletedFunctionIsBlamedOnThePassThatDeletedIt() {
        String module = "define internal void @dead() {\n  ret void\n}\n";

        assertThat(compare(module, "globaldce", module, "").get("dead").pass()).isEqualTo("globaldce");
    }

    @Test
    void withAnotherBuildASharedPassIsItselfTheCause() {
        ModuleTrails base = trails(trail("f", step("input", 0, 1), step("a", 1, 2), step("b", 2, 3)));
        ModuleTrails head = trails(trail("f", step("input", 0, 1), step("a", 1, 2), step("b", 2, 4)));
        Blame.Setting setting = new Blame.Setting(new PassAlignment("a,b", "a,b"), true, true, true, false, false);

        assertThat(verdicts(base, head, setting).get("f").pass()).isEqualTo("b");
    }

    @Test
    void twoPossibleCausesAreCalledAmbiguous() {
        ModuleTrails base = trails(
                trail("f", step("input", 0, 1), step("c", 3, 2)),
                trail("g", step("input", 0, 5), step("a", 1, 6), step("b", 2, 7)));
        ModuleTrails head = trails(trail("f", step("input", 0, 1)), trail("g", step("input", 0, 5)));
        Blame.Setting setting = new Blame.Setting(new PassAlignment("a,b,c", "c"), true, true, true, true, true);

        assertThat(verdicts(base, head, setting).get("f"))
                .extracting(Verdict::pass, Verdict::candidates)
                .containsExactly("ambiguous", List.of("a", "b"));
    }

    @Test
    void aChangedInputDoesNotHideAPassThatAlsoTouchedTheFunction() {
        Map<String, Verdict> verdicts = compare(MODULE, "inline,gvn", MODULE.replace("add nuw", "add"), "inline");

        assertThat(verdicts.get("callee").candidates()).containsExactly("gvn", "input");
        assertThat(verdicts.get("caller").candidates()).containsExactly("gvn", "input");
        assertThat(verdicts.get("bystander").pass()).isEqualTo("input");
    }

    @Test
    void aPassThatWasLeftOutDoesNotHideAChangedTable() {
        String module = MODULE
                + "@table = constant i32 1\ndefine i32 @reads() {\n  %x = load i32, ptr @table\n  ret i32 %x\n}\n";

        Map<String, Verdict> verdicts =
                compare(module, "instcombine,gvn", module.replace("constant i32 1", "constant i32 2"), "instcombine");

        assertThat(verdicts.get("reads").causes()).contains("input");
    }

    @Test
    void aSourceThatChangedElsewhereLeavesTheBlameWithThePass() {
        Map<String, Verdict> verdicts =
                compare(MODULE, "gvn", MODULE.replace("%x, 3", "%x, 4").replace("%sum", "%total"), "");

        assertThat(verdicts.get("callee").pass()).isEqualTo("gvn");
    }

    private static ModuleTrails trails(Trail... trails) {
        return ModuleTrails.of(List.of(trails), List.of());
    }

    private static Trail trail(String function, Trail.Step... steps) {
        return new Trail(function, List.of(steps));
    }

    private static Trail.Step step(String pass, int number, long fingerprint) {
        return new Trail.Step(pass, number, 1, fingerprint, Map.of(), List.of(), Map.of(), 0);
    }
}
