package dev.irmill.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.backend.amdgpu.AmdgpuStage;
import dev.irmill.backend.x86.X86Stage;
import dev.irmill.frontend.FrontendStage;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.Limits;
import dev.irmill.midend.MidendStage;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.pipeline.stage.Compiled;
import dev.irmill.pipeline.stage.LocalPipeline;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** What {@code --local} makes: the bytes that every path through the bus must give too. */
public final class Local {
    private static final LocalPipeline PIPELINE = new LocalPipeline(List.of(
            new FrontendStage(Limits.DEFAULT), new MidendStage(Limits.DEFAULT), new X86Stage(), new AmdgpuStage()));

    private Local() {}

    /** The artifacts of the modules that compile, by their paths in an output folder. */
    public static Map<String, byte[]> artifacts(Map<String, byte[]> modules, CompileOptions options) {
        return CompletableFuture.supplyAsync(
                        () -> compile(modules, options),
                        work -> new CompileThreads().newThread(work).start())
                .join();
    }

    private static Map<String, byte[]> compile(Map<String, byte[]> modules, CompileOptions options) {
        Map<String, byte[]> files = new TreeMap<>();
        modules.forEach((name, source) -> {
            Compiled compiled = PIPELINE.compile(source, options, Job.UNLIMITED);
            compiled.artifacts()
                    .forEach(
                            (kind, bytes) -> files.put(ModuleNames.stem(name) + kind.suffix(compiled.target()), bytes));
        });
        return files;
    }

    /** Asserts that the batch's artifacts are exactly those that {@code --local} gives. */
    public static void assertSameAsLocal(Api api, Batch batch, Map<String, byte[]> modules) {
        assertSameFiles(api.artifacts(batch.id(), ""), artifacts(modules, batch.options()));
    }

    public static void assertSameFiles(Map<String, byte[]> actual, Map<String, byte[]> expected) {
        assertThat(actual.keySet()).isNotEmpty().isEqualTo(expected.keySet());
        assertThat(expected.keySet().stream().filter(path -> !Arrays.equals(actual.get(path), expected.get(path))))
                .as("files that differ")
                .isEmpty();
    }
}
