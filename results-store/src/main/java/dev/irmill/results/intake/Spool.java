package dev.irmill.results.intake;

import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.service.Disk;
import dev.irmill.pipeline.service.LimitProperties;
import dev.irmill.pipeline.service.Troubles;
import dev.irmill.results.Problems;
import dev.irmill.results.StoreProperties;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/**
 * Takes a request's body onto disk before anything reads it. A client that stalls then holds next to no memory and no
 * turn, and a zip can be read from its end. The file has no name, so nothing is left of it however the process ends.
 */
@Component("disk")
class Spool implements HealthIndicator {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final long BYTES_BETWEEN_CHECKS = 4 << 20;

    private final Disk disk;
    private final long maxBytes;

    Spool(StoreProperties properties, LimitProperties limits) throws IOException {
        Path folder = Objects.requireNonNullElse(properties.spool(), Path.of(System.getProperty("java.io.tmpdir")));
        this.disk = new Disk(Files.isDirectory(folder) ? folder : Files.createDirectories(folder));
        this.maxBytes = limits.uploads().unpackedBytes();
    }

    /**
     * Reads a body to its end. Closing the channel frees its room.
     *
     * @param length what the client announced; negative if it did not
     */
    FileChannel receive(InputStream body, long length) throws IOException {
        requireWithinLimit(length);
        requireRoom(Math.max(0, length));
        Path name = Files.createTempFile(disk.folder(), "irmill-upload", null);
        FileChannel file = FileChannel.open(
                name, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        try {
            copy(body, file);
            return file;
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private void copy(InputStream body, FileChannel file) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        long size = 0;
        long nextCheck = BYTES_BETWEEN_CHECKS;
        for (int read = body.read(buffer); read >= 0; read = body.read(buffer)) {
            size += read;
            requireWithinLimit(size);
            if (size >= nextCheck) {
                requireRoom(read);
                nextCheck += BYTES_BETWEEN_CHECKS;
            }
            write(ByteBuffer.wrap(buffer, 0, read), file);
        }
    }

    private void write(ByteBuffer bytes, FileChannel file) throws IOException {
        try {
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
        } catch (IOException e) {
            requireRoom(0);
            throw e;
        }
    }

    private void requireWithinLimit(long size) {
        if (size > maxBytes) {
            throw CompileException.limit("the upload is over the limit of " + maxBytes + " bytes");
        }
    }

    private void requireRoom(long bytes) {
        if (!disk.hasRoomFor(bytes)) {
            throw Problems.diskFull("the server's disk is too full for this upload");
        }
    }

    @Override
    public Health health() {
        return disk.isFull()
                ? Troubles.down("the disk is full: no space is left for uploads")
                : Health.up().build();
    }
}
