package dev.irmill.cli.compile;

import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.output.Origin;
import dev.irmill.cli.output.OutputFolder;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Job;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.InputSet;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.pipeline.stage.Compiled;
import dev.irmill.pipeline.stage.LocalPipeline;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a batch in this process, on all cores, with the very stages that the services run.
 *
 * <p>The calling thread reads modules and hands them to the workers. It takes a share of the heap for each one first,
 * so huge modules run one at a time, and it stays only a little ahead.
 */
final class LocalBatch {
    /** A module in memory, with the passes' tables, takes about this many times the size of its file. */
    private static final int HEAP_PER_SOURCE_BYTE = 12;

    private static final int READ_AHEAD_PER_CORE = 4;

    private final int cores = Runtime.getRuntime().availableProcessors();
    private final int heapKilobytes =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() >> 10);
    private final Semaphore heap = new Semaphore(heapKilobytes);

    private final InputSet inputs;
    private final CompileOptions options;
    private final LocalLimits limits;
    private final LocalPipeline pipeline;
    private final OutputFolder out;
    private final Progress progress;

    /** Tells this installation of the compiler from an earlier one, for less than hashing its code would cost. */
    private final String build = Long.toString(installedAt());

    private final SortedMap<String, Failure> failures = new TreeMap<>();
    private final SortedMap<String, Integer> warnings = new TreeMap<>();
    private int succeeded;

    LocalBatch(InputSet inputs, CompileOptions options, LocalLimits limits, OutputFolder out, Progress progress) {
        this.inputs = inputs;
        this.options = options;
        this.limits = limits;
        this.pipeline = AllStages.within(limits.modules());
        this.out = out;
        this.progress = progress;
    }

    private static long installedAt() {
        URL code = LocalBatch.class.getProtectionDomain().getCodeSource().getLocation();
        return new File(URI.create(code.toString())).lastModified();
    }

    Outcome run() throws IOException {
        // A large module's shares queue behind other modules, so only a core with nothing else to do takes one.
        ExecutorService workers = Executors.newFixedThreadPool(cores, new CompileThreads());
        try {
            inputs.forEach((member, content) -> submit(member, content, workers));
            heap.acquireUninterruptibly(heapKilobytes);
        } finally {
            workers.shutdownNow();
        }
        return outcome();
    }

    private void submit(InputSet.Member member, InputStream content, ExecutorService workers) throws IOException {
        if (member.size() > limits.modules().moduleBytes()) {
            finish(member.name(), Failure.of(limits.modules().tooLarge(member.size())), List.of());
            return;
        }
        long least = heapKilobytes / (cores * READ_AHEAD_PER_CORE);
        int share = (int) Math.min(heapKilobytes, Math.max(least, (member.size() * HEAP_PER_SOURCE_BYTE) >> 10));
        heap.acquireUninterruptibly(share);
        byte[] source = new byte[(int) member.size()];
        if (content.readNBytes(source, 0, source.length) < source.length || content.read() >= 0) {
            throw new IOException(member.file() + " changed while it was being read");
        }
        workers.execute(() -> {
            try {
                compile(member.name(), source, new Job(limits.timeout(), workers, cores));
            } finally {
                heap.release(share);
            }
        });
    }

    private void compile(String name, byte[] source, Job job) {
        Compiled compiled = pipeline.compile(source, options, job);
        Failure failure = compiled.failure();
        try {
            String stem = ModuleNames.stem(name);
            Origin origin = Origin.local(source, options, build);
            out.clear(stem, origin);
            for (Map.Entry<ArtifactKind, byte[]> artifact : compiled.artifacts().entrySet()) {
                String file = stem + artifact.getKey().suffix(compiled.target());
                out.write(file, new ByteArrayInputStream(artifact.getValue()), origin);
            }
        } catch (IOException e) {
            failure = Failure.of(FailureKind.LIMIT, "cannot write its output: " + Refusal.describe(e));
        }
        finish(name, failure, compiled.warnings());
    }

    private synchronized void finish(String name, @Nullable Failure failure, List<String> said) {
        if (failure == null) {
            succeeded++;
        } else {
            failures.put(name, failure);
        }
        new HashSet<>(said).forEach(warning -> warnings.merge(warning, 1, Integer::sum));
        progress.show("Compiling", succeeded + failures.size(), inputs.members().size(), failures.size());
    }

    private synchronized Outcome outcome() throws IOException {
        for (String name : failures.keySet()) {
            out.clear(ModuleNames.stem(name), null);
        }
        List<Batch.Warning> counted = new ArrayList<>();
        warnings.forEach((message, modules) -> counted.add(new Batch.Warning(message, modules)));
        Batch.Counts counts = new Batch.Counts(inputs.members().size(), 0, succeeded, failures.size(), 0, 0);
        return new Outcome(null, counts, 0, failures, counted);
    }
}
