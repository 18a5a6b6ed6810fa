package dev.irmill.pipeline.input;

import dev.irmill.ir.Names;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;

/** A stretch of a file. Several can be read in turn, since each read sets the channel's position. */
record Region(SeekableByteChannel file, long start, long size) {
    static Region of(SeekableByteChannel file) throws IOException {
        return new Region(file, 0, file.size());
    }

    boolean holds(long offset, long length) {
        return offset >= 0 && length >= 0 && offset <= size && length <= size - offset;
    }

    Region slice(long offset, long length) throws EOFException {
        if (!holds(offset, length)) {
            throw new EOFException("a part of it lies past its end");
        }
        return new Region(file, start + offset, length);
    }

    /** Little-endian. */
    ByteBuffer read(long offset, int length) throws IOException {
        return ByteBuffer.wrap(slice(offset, length).open().readAllBytes()).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Whether these bytes, one for each {@code char}, stand at an offset. */
    boolean has(long offset, String bytes) throws IOException {
        return holds(offset, bytes.length())
                && read(offset, bytes.length()).equals(ByteBuffer.wrap(Names.bytes(bytes)));
    }

    Reader open() {
        return new Reader(this);
    }

    /** It reads nothing ahead, and closing it does nothing. */
    static final class Reader extends InputStream {
        private final Region region;
        private long offset;

        private Reader(Region region) {
            this.region = region;
        }

        long offset() {
            return offset;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int from, int length) throws IOException {
            if (offset == region.size) {
                return length == 0 ? 0 : -1;
            }
            ByteBuffer target = ByteBuffer.wrap(buffer, from, (int) Math.min(length, region.size - offset));
            int read = region.file.position(region.start + offset).read(target);
            if (read < 0) {
                throw new EOFException("it changed while it was being read");
            }
            offset += read;
            return read;
        }
    }
}
