package dev.irmill.pipeline.service;

import java.nio.file.Path;

/** The disk that holds a folder. */
public record Disk(Path folder) {
    /** With less, PostgreSQL could not begin the next file of its log. */
    private static final long RESERVE_BYTES = 16 << 20;

    /** Whether that much can be written, and leave the reserve. */
    public boolean hasRoomFor(long bytes) {
        return folder.toFile().getUsableSpace() - RESERVE_BYTES >= bytes;
    }

    public boolean isFull() {
        return !hasRoomFor(0);
    }

    /** Whether it has left full so far behind that a server can be started on it. */
    public boolean hasRoomToStart() {
        return hasRoomFor(RESERVE_BYTES);
    }
}
