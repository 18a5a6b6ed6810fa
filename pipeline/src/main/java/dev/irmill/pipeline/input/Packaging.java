package dev.irmill.pipeline.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** What can be wrapped around modules, told by a stream's first bytes. */
enum Packaging {
    GZIP,
    ZSTD,
    ZIP,
    TAR,
    NONE;

    private static final int TAR_HEADER_BYTES = StrictTarInputStream.RECORD_BYTES;
    private static final int TAR_MAGIC_OFFSET = 257;
    private static final int ZSTD_FRAME = 0x28B52FFD;

    /** pzstd starts its files with a frame that decoders skip. */
    private static final int ZSTD_SKIPPABLE_FRAME = 0x502A4D18;

    private static final int GZIP_MAGIC = 0x1F8B;
    private static final int ZIP_ENTRY = 0x504B0304;
    private static final int ZIP_EMPTY = 0x504B0506;

    /** Looks at a stream that supports {@code mark}, and leaves it where it was. */
    static Packaging of(InputStream in) throws IOException {
        in.mark(TAR_HEADER_BYTES);
        byte[] head = Arrays.copyOf(in.readNBytes(TAR_HEADER_BYTES), TAR_HEADER_BYTES);
        in.reset();
        int magic = ByteBuffer.wrap(head).getInt();
        if (magic >>> Short.SIZE == GZIP_MAGIC) {
            return GZIP;
        }
        if (magic == ZSTD_FRAME || magic == ZSTD_SKIPPABLE_FRAME) {
            return ZSTD;
        }
        if (magic == ZIP_ENTRY || magic == ZIP_EMPTY) {
            return ZIP;
        }
        String tarMagic = new String(head, TAR_MAGIC_OFFSET, 8, StandardCharsets.ISO_8859_1);
        boolean hasTarMagic = tarMagic.startsWith("ustar\0") || tarMagic.equals("ustar  \0");
        // Version 7's tar has no magic, and is known by its checksum.
        return hasTarMagic || StrictTarInputStream.isHeader(head) ? TAR : NONE;
    }
}
