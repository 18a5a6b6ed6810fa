package dev.irmill.results.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.results.Problems;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.core.NestedRuntimeException;
import org.springframework.stereotype.Component;

/**
 * Runs the compiler inside the store, for answers that are not stored. One module at a time, of a bounded size and for
 * a bounded time, so that looking at history cannot starve the recording of it.
 */
@Component
class Workshop implements DisposableBean {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

    /** A module in memory takes about 12 times its text, and may have a quarter of the heap. */
    private static final int HEAP_PER_BYTE = 48;

    private final ExecutorService thread = Executors.newSingleThreadExecutor(new CompileThreads());
    private final BlobStore blobs;

    Workshop(BlobStore blobs) {
        this.blobs = blobs;
    }

    /** A blob's bytes; a {@link CompileException} if it is too large to work on here. */
    byte[] bytes(Hash hash) {
        Blob blob = blobs.get(List.of(hash)).get(hash);
        if (blob == null) {
            throw Problems.notFound("blob " + hash);
        }
        long most = Math.min(Limits.DEFAULT.moduleBytes(), Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE);
        if (blob.size() > most) {
            throw CompileException.limit("it has " + blob.size() + " bytes, and the store's heap allows it to open "
                    + most + ": download it instead");
        }
        return blob.bytes();
    }

    /** Reads a stored module and works on it. Whatever goes wrong is a {@link CompileException}. */
    <T> T withModule(Hash hash, BiFunction<IrModule, Job, T> task) {
        return withBytes(hash, (bytes, job) -> task.apply(IrReader.read(bytes, Limits.DEFAULT, job), job));
    }

    <T> T withBytes(Hash hash, BiFunction<byte[], Job, T> task) {
        Callable<T> work = () -> task.apply(bytes(hash), new Job(TIME_LIMIT, Runnable::run, 1));
        try {
            return thread.submit(work).get();
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof NestedRuntimeException ofTheStore) {
                throw ofTheStore;
            }
            throw CompileException.during("the store", null, cause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the store is stopping", e);
        }
    }

    @Override
    public void destroy() {
        thread.shutdownNow();
    }
}
