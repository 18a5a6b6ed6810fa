package dev.irmill.pipeline.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Cuts bitcode into its modules, by the lengths of its outermost blocks.
 *
 * <p>{@code llvm-cat} and split ThinLTO put several modules into one file, where they share the string table that
 * follows them. A linker lays whole files end to end, with zeros between them.
 */
final class BitcodeModules {
    private static final String MAGIC = "BC\u00C0\u00DE";
    private static final String WRAPPER_MAGIC = "\u00DE\u00C0\u0017\u000B";
    private static final int HEADER_BYTES = 8;
    private static final int ENTER_BLOCK = 1;
    private static final int MODULE = 8;
    private static final int IDENTIFICATION = 13;
    private static final int STRING_TABLE = 23;

    /** The stretches that make a file of one module. */
    record Module(List<Region> parts) {
        InputStream open() {
            return new SequenceInputStream(
                    Collections.enumeration(parts.stream().map(Region::open).toList()));
        }
    }

    private BitcodeModules() {}

    static boolean isBitcode(Region file) throws IOException {
        return file.has(0, MAGIC) || file.has(0, WRAPPER_MAGIC);
    }

    /** What is not well formed comes back whole, for the reader to say what is wrong with it. */
    static List<Module> of(Region file) throws IOException {
        List<Module> whole = List.of(new Module(List.of(file)));
        if (!file.has(0, MAGIC)) {
            return whole;
        }
        List<Module> modules = new ArrayList<>();
        List<Region> unnamed = new ArrayList<>();
        long identified = -1;
        long at = 0;
        while (file.holds(at, HEADER_BYTES)) {
            ByteBuffer header = file.read(at, HEADER_BYTES);
            int block = header.getInt(0) >>> 2 & 0xFF;
            long end = at + HEADER_BYTES + Integer.BYTES * Integer.toUnsignedLong(header.getInt(Integer.BYTES));
            if (header.get(0) == 0) {
                end = at + 1;
            } else if (file.has(at, MAGIC)) {
                end = at + MAGIC.length();
            } else if ((header.get(0) & 3) != ENTER_BLOCK || end > file.size()) {
                return whole;
            } else if (block == MODULE) {
                long start = identified < 0 ? at : identified;
                unnamed.add(file.slice(start, end - start));
                identified = -1;
            } else if (block == IDENTIFICATION) {
                identified = at;
            } else if (block == STRING_TABLE) {
                for (Region module : unnamed) {
                    modules.add(new Module(List.of(file.slice(0, MAGIC.length()), module, file.slice(at, end - at))));
                }
                unnamed.clear();
            }
            at = end;
        }
        return modules.size() > 1 && unnamed.isEmpty() ? modules : whole;
    }
}
