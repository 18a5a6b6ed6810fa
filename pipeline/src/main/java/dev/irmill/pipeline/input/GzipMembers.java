package dev.irmill.pipeline.input;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Reads a gzip file as gzip does: member after member, and past the zeros with which tar fills its last block. */
final class GzipMembers extends InputStream {
    private final InputStream in;
    private InputStream member = InputStream.nullInputStream();

    /** The stream must support {@code mark}, so that the library can stop right after a member. */
    GzipMembers(InputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int read = member.read(buffer, offset, length);
        while (read < 0 && skipZeros()) {
            member.close();
            member = new GzipCompressorInputStream(CloseShieldInputStream.wrap(in));
            read = member.read(buffer, offset, length);
        }
        return read;
    }

    /** Returns whether anything follows them. */
    private boolean skipZeros() throws IOException {
        int next;
        do {
            in.mark(1);
            next = in.read();
        } while (next == 0);
        in.reset();
        return next > 0;
    }

    @Override
    public void close() throws IOException {
        member.close();
    }
}
