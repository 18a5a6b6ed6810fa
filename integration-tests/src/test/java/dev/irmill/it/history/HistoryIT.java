package dev.irmill.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.ContentDisposition;
import tools.jackson.databind.JsonNode;

/** The commands and routes that ask about past batches. */
@ExtendWith(SharedSystem.Resolver.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HistoryIT {
    private final SharedSystem system;
    private final Api api;
    private final Cli cli;
    private final Story story;

    HistoryIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
        this.cli = new Cli(api);
        this.story = Story.tell(api);
    }

    @Test
    void compileAndDownloadGiveTheBytesOfALocalRun(@TempDir Path folder) throws IOException {
        Path in = Files.createDirectories(folder.resolve("in/süb dir")).getParent();
        Files.write(in.resolve("süb dir/a.ll"), Programs.program(Programs.newSeed(), 3));
        Files.writeString(in.resolve("bad.ll"), "define");

        Cli.Result local = cli.run("compile", in, "--local", "--out", folder.resolve("local"))
                .exited(1);
        Cli.Result remote =
                cli.run("compile", in, "--out", folder.resolve("bus"), "--json").exited(1);
        cli.run("download", remote.json().path("id"), "--out", folder.resolve("again"))
                .exited(1);

        assertThat(remote.err().lines().limit(3))
                .containsExactlyElementsOf(local.err().lines().limit(3).toList());
        for (String out : List.of("bus", "again")) {
            assertThat(folder.resolve(out + "/süb dir/a.o"))
                    .hasSameBinaryContentAs(folder.resolve("local/süb dir/a.o"));
        }
        assertThat(cli.run("retry", remote.json().path("id"), "--out", folder)
                        .exited(1)
                        .err())
                .contains("0 of 1 module");
    }

    @Test
    void aComparisonBlamesThePassThatWasLeftOut() {
        JsonNode comparison = cli.ask("compare", story.label(), story.head(), "--module", "dir/*");

        assertThat(Cli.column(comparison, "function")).containsExactly("callee", "caller");
        assertThat(Cli.column(comparison, "firstDifferingPass")).containsOnly("gvn");
        assertThat(comparison.at("/items/1/via").asString()).isEqualTo("callee");
        assertThat(comparison.at("/groups/0/count").asInt()).isEqualTo(4);
        assertThat(comparison.at("/modules/newlyFailing/0/module").asString()).isEqualTo("breaks.ll");
        assertThat(comparison.at("/modules/newlyFixed/0/module").asString()).isEqualTo("fixed.ll");
        assertThat(comparison.at("/totals/instructions/head").asInt())
                .isEqualTo(comparison.at("/totals/instructions/base").asInt() + 4);
    }

    @Test
    void aBatchThatProvesCountsItsOutcomesAndListsRefutations() {
        String text = "define i64 @f(i64 %x) {\n%a = add i64 %x, 1\n%r = add i64 %a, " + Programs.newSeed()
                + "\nret i64 %r\n}";
        long id = api.compile("prove=true", Map.of("sum.ll", Programs.bytes(text)))
                .id();
        assertThat(cli.run("show", id).exited(0).out())
                .containsPattern("functions proved +1")
                .doesNotContain("Refuted:");

        // No pass is known to be wrong, so this stands in for a worker's finding.
        system.jdbc()
                .update(
                        "UPDATE stage_result SET refutations = ? WHERE id = ?",
                        """
                        [{"function": "g", "pass": "sroa", "rules": [], "detail": "on []"},
                         {"function": "f", "pass": "instcombine", "rules": ["add-constants"], "detail": "on [0x0]"}]""",
                        system.module(id, "sum.ll").get("midend_result"));

        assertThat(cli.run("show", id).exited(0).out())
                .containsPattern("instcombine +add-constants +sum.ll +f\\s+sroa +sum.ll +g");
        assertThat(Api.text(api.get("/api/v1/batches/" + id + "/refutations?rule=add-constants")))
                .contains("on [0x0]")
                .doesNotContain("sroa");
    }

    @Test
    void thresholdsSetTheExitCode() {
        cli.run("compare", story.base(), story.head(), "--fail-on", "instructions=4,failures=1")
                .exited(0);

        Cli.Result over = cli.run("compare", story.base(), story.head(), "--fail-on", "instructions=3")
                .exited(1);

        assertThat(over.err()).contains("instructions grew");
        assertThat(over.out()).contains("4 functions differ", "gvn, in the inlined callee");
    }

    @Test
    void renamingIsNoDifferenceAndADroppedFlagIsOne() {
        long original = compile(Story.LOADS);
        long renamed =
                compile(Story.LOADS.replace("%sum", "%0").replace("%p", "%q").replace(") {\n", ") {\nstart:\n"));
        long dropped = compile(Story.LOADS.replace("nuw ", ""));

        assertThat(cli.ask("compare", original, renamed).path("items")).isEmpty();
        JsonNode comparison = cli.ask("compare", original, dropped);
        assertThat(Cli.column(comparison, "function")).containsExactly("bystander");
        assertThat(Cli.column(comparison, "firstDifferingPass")).containsExactly("input");
    }

    @Test
    void aModuleTooLargeForPackedTrailsIsComparedFromItsLog() {
        Map<String, byte[]> large = Map.of("large.ll", Programs.program(Programs.newSeed(), 2100));
        long base = api.compile("emit=ll&passes=sroa", large).id();
        long head = api.compile("emit=ll&opt=0", large).id();
        String packed = "SELECT length(trails) FROM stage_result WHERE id = ?";
        Object result = system.module(base, "large.ll").get("midend_result");

        assertThat(system.jdbc().queryForObject(packed, Integer.class, result)).isZero();
        assertThat(Cli.column(cli.ask("compare", base, head), "firstDifferingPass"))
                .hasSize(2100)
                .containsOnly("sroa");
    }

    private long compile(String text) {
        return api.compile("opt=2", Map.of("m.ll", Programs.bytes(text))).id();
    }

    @Test
    void aDiffShowsIrAndAssemblyThatWasNeverStored() {
        JsonNode diff = cli.ask("diff", story.base(), story.head(), "dir/loads.ll", "callee");

        assertThat(diff.path("ll").asString().lines()).anyMatch(line -> line.matches("\\+ +%\\w+ = load .*"));
        assertThat(diff.path("asm").asString()).startsWith("@@").contains("imul");
        assertThat(diff.path("notes")).isEmpty();
    }

    @Test
    void aReplayGivesEachStepAndSaysWhenTheBuildHasChanged() {
        long batch = api.compile("emit=ll&cache=false&passes=inline,gvn", Map.of("m.ll", Programs.bytes(Story.LOADS)))
                .id();
        JsonNode replay = cli.ask("replay", batch, "m.ll", "callee");

        assertThat(replay.path("steps").findValuesAsString("pass")).containsExactly("input", "gvn");
        assertThat(replay.at("/steps/1/ir").asString()).contains("mul i32 %one, %one");
        assertThat(replay.path("matchesLog").asBoolean()).isTrue();
        assertThat(replay.path("notes")).isEmpty();

        Object result = system.module(batch, "m.ll").get("midend_result");
        system.jdbc().update("UPDATE stage_result SET build = 'older' WHERE id = ?", result);
        assertThat(cli.run("replay", batch, "m.ll", "callee").out()).contains("The compiler has changed");
    }

    @Test
    void failuresAreGroupedWithACommandThatReproducesThem(@TempDir Path folder) throws IOException {
        JsonNode groups = cli.ask("show", story.base()).path("failureGroups");
        assertThat(groups).hasSize(1);
        assertThat(groups.at("/0/count").asInt()).isEqualTo(2);
        assertThat(groups.at("/0/example/name").asString()).isEqualTo("still.ll");

        String file = groups.at("/0/file").asString();
        Files.writeString(
                folder.resolve(file),
                cli.run("show", story.base(), "still.ll", "--artifact", "source")
                        .out());
        Object[] words = Stream.concat(
                        Stream.of(groups.at("/0/compile").asString().split(" ")).skip(1), Stream.of("--out=" + folder))
                .map(word -> word.equals(file) ? folder.resolve(file) : word)
                .toArray();

        assertThat(cli.run(words).exited(1).err())
                .contains(groups.at("/0/example/error/message").asString());
    }

    @Test
    void functionsAreFoundByWhatWasDoneToThem() {
        JsonNode changed = cli.ask("find", "functions", "--label", story.label(), "--pass", "gvn", "--since", "1d");
        String rule = changed.at("/items/0/rules").propertyNames().iterator().next();

        assertThat(Cli.column(changed, "function")).containsExactlyInAnyOrder("callee", Story.HOSTILE_FUNCTION);
        assertThat(cli.ask("find", "functions", "--label", story.label(), "--rule", rule))
                .isEqualTo(changed);
        assertThat(cli.ask("find", "functions", "--label", story.label(), "--until", "2020-01-01")
                        .path("items"))
                .isEmpty();
        assertThat(cli.ask("find", "functions", "--batch", story.base(), "--spills")
                        .path("items"))
                .isEmpty();
        assertThat(Cli.column(cli.ask("find", "modules", "--batch", story.head(), "--kind", "invalid-input"), "name"))
                .containsExactlyInAnyOrder("breaks.ll", "still.ll");
    }

    @Test
    void aRareFunctionIsFoundBeyondTheStretchThatIsWalked() {
        Map<String, byte[]> modules = new TreeMap<>();
        IntStream.range(100, 350).forEach(i -> modules.put("m" + i + ".ll", Programs.bytes("")));
        modules.put("z.ll", Programs.bytes("define void @needle() {\n  ret void\n}\n"));
        long batch = api.compile("emit=ll", modules).id();

        assertThat(Cli.column(cli.get("/modules?limit=1&function=needle&batch=" + batch), "name"))
                .containsExactly("z.ll");
    }

    @Test
    void aCommonFunctionIsFoundBeyondModulesThatLackIt() {
        Map<String, byte[]> modules = new TreeMap<>();
        IntStream.range(100, 400).forEach(i -> modules.put("a" + i + ".ll", Programs.bytes("")));
        IntStream.range(1_000, 1_600)
                .forEach(
                        i -> modules.put("b" + i + ".ll", Programs.bytes("define i32 @straw() { ret i32 " + i + " }")));
        long batch = api.compile("emit=ll", modules).id();

        assertThat(Cli.column(cli.get("/modules?limit=2&function=straw&batch=" + batch), "name"))
                .containsExactly("b1000.ll", "b1001.ll");
        assertThat(cli.get("/modules?limit=2&function=straw&rule=never-fired&batch=" + batch)
                        .path("items"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/modules?label=%s", "/functions?label=%s", "/functions?batch=%2$d", "/batches/%2$d/modules?"})
    void pagesOfTwoAddUpToTheWholeList(String template) {
        String route = template.formatted(story.label(), story.base());
        List<JsonNode> paged = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page = cli.get(route + "&limit=2&after=" + after);
            page.path("items").forEach(paged::add);
            after = page.path("next").stringValue(null);
        }

        assertThat(paged)
                .hasSizeGreaterThan(4)
                .containsExactlyElementsOf(cli.get(route).path("items"));
    }

    @Test
    void historyFollowsAFunctionThroughBatches() {
        List<JsonNode> points = cli.ask("history", "dir/loads.ll", "callee", "--limit", "0")
                .path("items")
                .valueStream()
                .filter(point -> point.path("label").asString().matches(story.label() + "(-head)?"))
                .toList();

        assertThat(points)
                .extracting(point -> point.at("/figures/instructions").asInt())
                .containsExactly(4, 3);
        assertThat(cli.run("batches", "--label", story.label()).exited(0).out())
                .hasLineCount(2)
                .contains("done");
        assertThat(cli.run("show", story.base(), "dir/loads.ll", "caller")
                        .exited(0)
                        .out())
                .contains("inlined callee", "Source:", "Optimized IR:", "Assembly:");
    }

    @Test
    void aFunctionsHistoryHasFailuresAndBitcodeAndNoSizeOnceItIsInlined() {
        String name = "life" + Programs.newSeed();
        byte[] source = Programs.bytes(Story.LOADS.replace("define i32 @callee", "define internal i32 @callee"));
        api.compile("emit=ll&opt=0", Map.of(name + ".ll", source));
        api.compile("emit=ll&opt=0", Map.of(name + ".bc", Programs.bytes("define")));
        api.compile("emit=ll", Map.of(name + ".bc", source));

        JsonNode points = cli.ask("history", name + ".ll", "callee");

        assertThat(Cli.column(points, "state")).containsExactly("succeeded", "failed", "succeeded");
        assertThat(Cli.column(points, "deleted")).containsExactly("true", "false", "false");
        assertThat(points.at("/items/0/figures/instructions").isNull()).isTrue();
        assertThat(points.at("/items/2/options/opt").asInt(-1)).isZero();
    }

    @Test
    void namesAreShownAndFoundAsPeopleKnowThem() {
        String label = "Names" + Programs.newSeed();
        long batch = api.compile("label=" + label, Map.of("Odd.ll", Programs.bytes(Story.ODD_NAMES)))
                .id();

        assertThat(cli.run("show", batch, "Odd.ll").out()).contains("geo::Shape::area(int)", "app::helper");
        assertThat(cli.run("show", batch, "Odd.ll", "app::helper").out()).contains("inlined geo::Shape::area(int)");
        for (String part : List.of("shape::AREA", "5shape4", "geo::Shape::area(int)")) {
            assertThat(Cli.column(
                            cli.ask(
                                    "find",
                                    "functions",
                                    "--function",
                                    part,
                                    "--label",
                                    label.substring(1),
                                    "--module",
                                    "odd"),
                            "function"))
                    .containsExactly("_ZN3geo5Shape4areaEi");
        }
        assertThat(Cli.column(cli.ask("find", "modules", "--batch", batch, "--rule", "INLINE-"), "name"))
                .containsExactly("Odd.ll");
        assertThat(cli.ask("find", "functions", "--batch", batch, "--function", "area", "--match", "exact")
                        .path("items"))
                .isEmpty();
        assertThat(Cli.column(cli.ask("batches", "--label", label.toUpperCase(Locale.ROOT)), "label"))
                .contains(label);
        Map.of("unnamed#1", "201", "hidden", "202", "raw", "203").forEach((function, constant) -> {
            JsonNode view = cli.ask("show", "#" + batch, "Odd.ll", function);
            for (String text : List.of("source", "ll", "asm")) {
                assertThat(view.path(text).asString())
                        .as("%s of %s", text, function)
                        .contains(constant);
            }
        });
    }

    @Test
    void aNameThatExistsIsNeverTakenForAPart() {
        assertThat(cli.get("/functions?function=caller&pass=gvn&batch=" + story.base())
                        .path("items"))
                .isEmpty();
        assertThat(cli.get("/functions?function=calle&pass=gvn&batch=" + story.base())
                        .path("items"))
                .hasSize(1);
        assertThat(cli.get("/batches?label=" + story.label().substring(1)).path("items"))
                .isEmpty();
    }

    @Test
    void aReportInMarkdownHasDiffsAndLeavesNamesAsText() {
        String report = cli.run("compare", story.base(), story.head(), "--format", "markdown")
                .exited(0)
                .out();

        assertThat(report)
                .startsWith("## 4 functions differ")
                .contains(
                        "### Newly failing",
                        "| `breaks.ll` |",
                        "```diff\n@@",
                        "= load i32",
                        "`" + Story.HOSTILE_MODULE + " =1+1`");
        assertThat(report.replaceAll("(?s)```.*?```|`.*?`", "")).doesNotContain("<img", "<script", "<b>");
    }

    @Test
    void aDifferenceIsReducedOnAWorkerAndStored() {
        Cli.Result reduced = cli.run(
                        "reduce",
                        "dir/loads.ll",
                        "--batch",
                        story.head(),
                        "--base",
                        story.base(),
                        "--function",
                        "caller")
                .exited(0);
        String route = "/modules/" + system.module(story.head(), "dir/loads.ll").get("id") + "/reductions";

        assertThat(reduced.out()).contains("@caller", "load").doesNotContain("bystander");
        assertThat(reduced.err()).contains("caller differs, first at gvn");
        assertThat(Cli.column(cli.get(route), "text")).containsExactly(reduced.out());
        assertThat(cli.run(
                                "reduce",
                                "dir/loads.ll",
                                "--batch",
                                story.head(),
                                "--base",
                                story.base(),
                                "--function",
                                "bystander")
                        .exited(2)
                        .err())
                .contains("does not differ");
        assertThat(cli.run("reduce", "dir/loads.ll", "--batch", story.head(), "--same", "check-pass")
                        .exited(2)
                        .err())
                .contains("no disagreement");
    }

    @Test
    void aRefusalAndADifferenceInCodeAloneAreReducedByTheirOwnStages() {
        String unit =
                Story.LOADS + "define i32 @bits(i32 %x) {\n  %n = call i32 @llvm.ctpop.i32(i32 %x)\n  ret i32 %n\n}\n";
        Map<String, byte[]> modules = Map.of(
                "bits.ll", Programs.bytes(unit),
                "refused.ll", Programs.bytes(Story.LOADS.replace("(i32 %x)", "(i32 %x) sanitize_address")));
        long base = api.compile("mcpu=x86-64", modules).id();
        long head = api.compile("mcpu=x86-64-v3", modules).id();

        Cli.Result code = cli.run("reduce", "bits.ll", "--batch", head, "--base", base, "--function", "bits")
                .exited(0);

        assertThat(code.out()).contains("ctpop").doesNotContain("callee");
        assertThat(code.err()).contains("optimized IR");
        assertThat(cli.run("reduce", "refused.ll", "--batch", head).exited(0).out())
                .contains("sanitize_address")
                .doesNotContain("load");
    }

    @Test
    void noCellOfAnExportIsAFormula() {
        String csv =
                cli.run("export", story.base(), "--format", "csv").exited(0).out();
        String lines = cli.run("export", story.base(), "--function", Story.HOSTILE_FUNCTION)
                .exited(0)
                .out();

        assertThat(csv).contains(",'=1+1,").doesNotContainPattern(",\"?=");
        assertThat(lines).hasLineCount(1).contains("\"function\":\"=1+1\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {Story.HOSTILE_MODULE, "a\"; filename=\"b.exe.ll", "grün %41.ll"})
    void aNameIsOnlyANameInADownloadsHeader(String name) {
        long batch = api.compile("emit=ll", Map.of(name, Programs.bytes(Story.LOADS)))
                .id();

        HttpHeaders headers = api.get(
                        "/api/v1/modules/" + system.module(batch, name).get("id") + "/artifacts/ll")
                .headers();

        String disposition = headers.firstValue("Content-Disposition").orElseThrow();
        assertThat(disposition).startsWith("attachment;").matches("[ -~]+");
        assertThat(ContentDisposition.parse(disposition).getFilename()).isEqualTo(name);
        assertThat(headers.firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
    }

    @ParameterizedTest
    @CsvSource({
        "/modules?state=fine, 400",
        "/modules?after=x, 400",
        "/modules?limit=0, 400",
        "/modules?batch=x, 400",
        "/functions?since=soon, 400",
        "/export?state=fine, 400",
        "/history, 400",
        "/functions?match=roughly, 400",
        "/modules?batch=0x10, 400",
        "/batches/0x1, 400",
        "/compare?base=1, 400",
        "/compare?base=0&head=0, 404",
        "/modules/0/function?name=f, 404"
    })
    void aWrongQuestionGetsProblemDetails(String route, int status) {
        HttpResponse<byte[]> response = api.get("/api/v1" + route);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
    }
}
