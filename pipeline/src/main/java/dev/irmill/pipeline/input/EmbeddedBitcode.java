package dev.irmill.pipeline.input;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the bitcode in a 64-bit, little-endian ELF file. */
final class EmbeddedBitcode {
    private static final String MAGIC = "\u007FELF\2\1";

    /** Of {@code -ffat-lto-objects}, and of rustc and {@code -fembed-bitcode}. */
    private static final List<String> SECTIONS = List.of(".llvm.lto\0", ".llvmbc\0");

    // Offsets in the file's header and in a section's, which are equally long.
    private static final int HEADER_BYTES = 64;
    private static final int E_SHOFF = 0x28;
    private static final int E_SHNUM = 0x3C;
    private static final int E_SHSTRNDX = 0x3E;
    private static final int SH_OFFSET = 24;
    private static final int SH_SIZE = 32;
    private static final int SH_LINK = 40;
    private static final int SHN_XINDEX = 0xFFFF;

    private EmbeddedBitcode() {}

    /** Null if the file is of another kind, or holds none. */
    static @Nullable Region in(Region file) throws IOException {
        if (!file.has(0, MAGIC) || !file.holds(0, HEADER_BYTES)) {
            return null;
        }
        ByteBuffer header = file.read(0, HEADER_BYTES);
        long table = header.getLong(E_SHOFF);
        if (table == 0) {
            return null;
        }
        // Numbers that do not fit the file's header are in the first section's.
        ByteBuffer first = file.read(table, HEADER_BYTES);
        int listed = Short.toUnsignedInt(header.getShort(E_SHNUM));
        long count = listed == 0 ? first.getLong(SH_SIZE) : listed;
        int index = Short.toUnsignedInt(header.getShort(E_SHSTRNDX));
        long namesIndex = index == SHN_XINDEX ? first.getInt(SH_LINK) : index;
        Region names = contents(file, file.read(table + namesIndex * HEADER_BYTES, HEADER_BYTES));
        for (long next = 1; next < count; next++) {
            ByteBuffer section = file.read(table + next * HEADER_BYTES, HEADER_BYTES);
            for (String wanted : SECTIONS) {
                if (names.has(section.getInt(0), wanted) && BitcodeModules.isBitcode(contents(file, section))) {
                    return contents(file, section);
                }
            }
        }
        return null;
    }

    private static Region contents(Region file, ByteBuffer section) throws IOException {
        return file.slice(section.getLong(SH_OFFSET), section.getLong(SH_SIZE));
    }
}
