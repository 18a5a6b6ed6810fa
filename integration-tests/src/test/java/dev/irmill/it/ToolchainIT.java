package dev.irmill.it;

import static dev.irmill.it.support.Programs.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.it.history.Cli;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.text.PassOutput;
import dev.irmill.pipeline.toolchain.Toolchain;
import dev.irmill.pipeline.toolchain.ToolchainReplay;
import dev.irmill.pipeline.toolchain.Toolchains;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Batches that name a toolchain: the real LLVM, and one that misbehaves. */
@ExtendWith(SharedSystem.Resolver.class)
class ToolchainIT {
    private static final String FAKE = "toolchain=fake&emit=ll";

    private final SharedSystem system;
    private final Api api;

    ToolchainIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
    }

    @Test
    void llvmMakesProgramsThatRunAndFeedsThePassLog(@TempDir Path folder) throws IOException {
        Llvm.tool("opt");
        int seed = Programs.newSeed();
        Map<String, byte[]> modules =
                Map.of("main.ll", Programs.program(seed, 2), "bad.ll", bytes("define void @f() {\n  ret i32 0\n}\n"));

        Batch batch = api.compile("toolchain=llvm&opt=3&emit=obj,asm,log", modules);

        Map<String, byte[]> files = api.artifacts(batch.id(), "");
        assertThat(files).containsOnlyKeys("main.o", "main.s", "main.passes.jsonl");
        assertThat(Programs.linkAndRun(files.get("main.o"), folder)).isEqualTo(Programs.outputOf(seed));
        assertThat(PassLogJson.read(files.get("main.passes.jsonl")))
                .anyMatch(entry ->
                        entry.pass().equals("inline") && entry.inlined().equals(List.of("mix0")))
                .anyMatch(entry ->
                        entry.pass().equals(PassEntry.INPUT) && entry.function().equals("mix1"))
                .anyMatch(
                        entry -> entry.pass().equals("opt") && entry.function().equals("mix1"))
                .anyMatch(entry -> entry.pass().equals("llc") && entry.figures().get("codeSize") > 0);
        assertThat(Api.text(api.get("/api/v1/batches/" + batch.id() + "/passes?limit=200")))
                .contains("\"instcombine\"");
        assertThat(system.module(batch.id(), "bad.ll"))
                .containsEntry("error_kind", "invalid-input")
                .containsEntry("error_line", 2);
    }

    @Test
    void anyProcessorThatLlvmKnowsWorksAndNoOther() {
        Llvm.tool("opt");
        Map<String, byte[]> kernel = Map.of("k.ll", Programs.kernel(Programs.newSeed()));

        Batch batch = api.compile("toolchain=llvm&mcpu=gfx942&emit=obj,asm,log", kernel);

        Map<String, byte[]> files = api.artifacts(batch.id(), "");
        assertThat(files).containsKey("k.hsaco");
        assertThat(new String(files.get("k.s"), StandardCharsets.UTF_8)).contains("gfx942");
        assertThat(PassLogJson.read(files.get("k.passes.jsonl")))
                .anyMatch(entry -> entry.figures().getOrDefault("vgprs", 0L) > 0);
        assertThat(api.compile("toolchain=llvm&mcpu=gfx1", kernel).counts().failed())
                .isOne();
    }

    @Test
    void aReplayShowsEachPassThatChangedAFunction() {
        Llvm.tool("opt");
        Toolchain llvm = system.bean(Toolchains.class).find("llvm").orElseThrow();
        CompileOptions options = CompileOptions.of(Map.of("passes", "sroa,adce", "emit", "ll", "toolchain", "llvm"));

        var changes = ToolchainReplay.changes(llvm, Programs.program(1, 2), options, "mix1", Job.UNLIMITED);

        assertThat(changes).extracting(PassOutput::pass).containsExactly("SROAPass");
        assertThat(changes.get(0).text()).contains("@mix1", "phi").doesNotContain("@mix0", "alloca");
    }

    @Test
    void aCrashAndAFloodEachFailTheirModuleAlone() {
        Batch batch = api.compile(
                FAKE,
                Map.of(
                        "crash1.ll", bytes("crash f\n"),
                        "crash2.ll", bytes("crash g\n"),
                        "flood.ll", bytes("flood\n"),
                        "good.ll", bytes("; fine\n")));

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(4, 0, 1, 3, 0, 0));
        for (String name : List.of("crash1.ll", "crash2.ll")) {
            Map<String, Object> crash = system.module(batch.id(), name);
            assertThat(crash)
                    .containsEntry("error_kind", "internal-error")
                    .containsEntry("error_message", "internal error: opt of fake died of signal 11 in instcombine");
            assertThat((String) crash.get("error_trace")).contains(system.fake().folder() + "/opt -O2", "visitAdd");
        }

        assertThat(system.module(batch.id(), "flood.ll")).containsEntry("error_kind", "limit");
    }

    @Test
    void statisticsAndCostsAreStoredAndCompared() {
        long base = api.compile(FAKE, Map.of("a/one.ll", bytes(";count 3\n"), "b/two.ll", bytes(";count 4\n")))
                .id();
        long head = api.compile(FAKE, Map.of("a/one.ll", bytes(";count 3\n"), "b/two.ll", bytes(";count 9\n")))
                .id();

        Comparison comparison = JsonMapper.shared()
                .readValue(
                        api.get("/api/v1/compare?base=" + base + "&head=" + head)
                                .body(),
                        Comparison.class);

        assertThat(comparison.counters()).containsExactly(new Comparison.Counter("licm.NumHoisted", 7, 12));
        assertThat(comparison.costs()).extracting(Comparison.Cost::folder).containsExactly("", "a", "b");
        assertThat(new Cli(api).run("show", head).out()).containsPattern("licm.NumHoisted +12");
    }

    @Test
    void aDifferenceBetweenTwoRunsOfLlvmIsReducedAtItsPass() {
        Llvm.tool("opt");
        Map<String, byte[]> module = Map.of(
                "m.ll",
                bytes("define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  %z = mul i32 %y, 3\n  ret i32 %z\n}\n"));
        long base = api.compile("toolchain=llvm&emit=ll&passes=verify", module).id();
        long head = api.compile("toolchain=llvm&emit=ll&passes=instsimplify", module)
                .id();

        Cli.Result reduced = new Cli(api)
                .run("reduce", "m.ll", "--batch", head, "--base", base, "--function", "f")
                .exited(0);

        assertThat(reduced.err()).contains("first at InstSimplifyPass");
        assertThat(reduced.out().strip()).hasLineCount(4);
    }

    @Test
    void outputThatIrmillCannotReadIsStillStored() {
        Batch batch = api.compile(FAKE, Map.of("future.ll", bytes("syntax of a later LLVM\n")));

        assertThat(api.artifacts(batch.id(), "")).containsKey("future.ll");
        assertThat(batch.warnings()).singleElement().asString().contains("cannot read opt's output");
    }

    @Test
    void aToolchainRebuiltInPlaceIsANewOne() throws IOException {
        Map<String, byte[]> module = Map.of("a.ll", bytes("; " + Programs.newSeed() + "\n"));
        api.compile(FAKE, module);
        system.fake().rebuild(1);
        assertThat(api.compile(FAKE, module).counts().cached())
                .as("after a rebuild to the same bytes")
                .isOne();

        system.fake().rebuild(2);
        Batch batch = api.compile(FAKE, module);

        assertThat(batch.counts().cached()).isZero();
        assertThat(new String(api.artifacts(batch.id(), "").get("a.ll"), StandardCharsets.UTF_8))
                .contains("version 2");
        system.fake().rebuild(1);
    }
}
