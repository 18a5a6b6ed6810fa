package dev.irmill.pipeline.stage;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the threads that compile. All have one stack size, so a deeply nested module fares the same everywhere. */
public final class CompileThreads implements ThreadFactory {
    /** Address space only: pages are touched as the stack grows. */
    private static final long STACK_BYTES = 64L << 20;

    private final AtomicInteger made = new AtomicInteger();

    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, "compile-" + made.incrementAndGet(), STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    }
}
