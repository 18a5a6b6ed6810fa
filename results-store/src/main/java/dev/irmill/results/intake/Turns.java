package dev.irmill.results.intake;

import dev.irmill.pipeline.input.ModuleSink;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Bounds the heap that uploads take together. A few are read at once, and of those that turn out to have a huge module
 * or very many, only one.
 */
final class Turns {
    private static final int AT_ONCE = 3;
    private static final long HUGE_MODULE_BYTES = 16 << 20;
    private static final int MANY_MODULES = 50_000;

    private final Semaphore any = new Semaphore(AT_ONCE, /* fair= */ true);
    private final Semaphore heavy = new Semaphore(1, /* fair= */ true);

    /** Waits for a turn. Its holders have their whole upload on disk, so it never waits for a client. */
    Turn take() {
        any.acquireUninterruptibly();
        return new Turn();
    }

    final class Turn implements AutoCloseable {
        private int modules;
        private boolean isHeavy;

        /** The same sink, held up when the upload first shows itself to be heavy. */
        ModuleSink pacing(ModuleSink sink) {
            return (name, content) -> {
                if (++modules > MANY_MODULES) {
                    becomeHeavy();
                }
                sink.accept(name, watched(content));
            };
        }

        private InputStream watched(InputStream content) {
            return new ProxyInputStream(content) {
                private long size;

                @Override
                protected void afterRead(int count) {
                    size += count;
                    if (size > HUGE_MODULE_BYTES) {
                        becomeHeavy();
                    }
                }
            };
        }

        /** It then gives up its place among the few, so that light uploads pass it. */
        private void becomeHeavy() {
            if (!isHeavy) {
                heavy.acquireUninterruptibly();
                isHeavy = true;
                any.release();
            }
        }

        @Override
        public void close() {
            (isHeavy ? heavy : any).release();
        }
    }
}
