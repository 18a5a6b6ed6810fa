package dev.irmill.ir;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A loop over indices that any number of threads take turns from. */
final class SharedLoop {
    private final int count;
    private final IntConsumer body;
    private final AtomicInteger next = new AtomicInteger();
    private final Semaphore done = new Semaphore(0);
    private volatile int failedIndex = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    SharedLoop(int count, IntConsumer body) {
        this.count = count;
        this.body = body;
    }

    void takePart() {
        for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
            try {
                if (index < failedIndex) {
                    body.accept(index);
                }
            } catch (RuntimeException | Error thrown) {
                fail(index, thrown);
            } finally {
                done.release();
            }
        }
    }

    private synchronized void fail(int index, Throwable thrown) {
        if (index < failedIndex) {
            failedIndex = index;
            failure = thrown;
        }
    }

    /** Waits for the turns that other threads have begun, and throws the first failure. */
    void finish() {
        done.acquireUninterruptibly(count);
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
