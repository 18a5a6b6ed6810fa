package dev.irmill.results.artifact;

import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Component;

/** The part of the heap for the blobs that downloads hold while their clients read, or fail to. */
@Component
class DownloadMemory {
    /** Blobs are held compressed, and hardly any artifact is then more than this part of its module's source. */
    private static final int SOURCE_BYTES_PER_BYTE = 4;

    private final int kilobytes =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 4 / 1024);

    /** Not fair, so that a small download passes large ones that wait. */
    private final Semaphore free = new Semaphore(kilobytes);

    /** Memory that is held until it is closed. */
    interface Share extends AutoCloseable {
        @Override
        void close();
    }

    /** Waits until there is room for artifacts of so many kinds, of modules whose sources have that size. */
    Share take(long sourceBytes, int kinds) {
        int share = (int) Math.min(kilobytes, sourceBytes * (kinds + 1) / SOURCE_BYTES_PER_BYTE / 1024);
        free.acquireUninterruptibly(share);
        return () -> free.release(share);
    }
}
