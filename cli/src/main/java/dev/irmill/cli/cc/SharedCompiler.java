package dev.irmill.cli.cc;

import dev.irmill.backend.x86.X86Stage;
import dev.irmill.cli.compile.LocalLimits;
import dev.irmill.frontend.FrontendStage;
import dev.irmill.ir.Job;
import dev.irmill.midend.MidendStage;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.pipeline.stage.Compiled;
import dev.irmill.pipeline.stage.LocalPipeline;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Compiles the modules of all clients, no more at once than there are cores, whatever a build's {@code -j} is. */
final class SharedCompiler {
    private final int cores = Runtime.getRuntime().availableProcessors();
    private final ExecutorService workers = Executors.newFixedThreadPool(cores, new CompileThreads());

    Compiled compile(byte[] bitcode, CompileOptions options, LocalLimits limits) throws InterruptedException {
        LocalPipeline pipeline = new LocalPipeline(
                List.of(new FrontendStage(limits.modules()), new MidendStage(limits.modules()), new X86Stage()));
        try {
            return workers.submit(() -> pipeline.compile(bitcode, options, new Job(limits.timeout(), workers, cores)))
                    .get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("a pipeline reports its own failures", e);
        }
    }
}
