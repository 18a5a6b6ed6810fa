package dev.irmill.pipeline.toolchain;

import dev.irmill.pipeline.blob.Hash;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Finds the functions in a relocatable, little-endian, 64-bit ELF file. */
final class ElfFunctions {
    private static final byte[] MAGIC = {0x7F, 'E', 'L', 'F', 2, 1};

    // Offsets in the file's header, in a section's header and in a symbol.
    private static final int E_SHOFF = 0x28;
    private static final int E_SHNUM = 0x3C;
    private static final int SH_TYPE = 4;
    private static final int SH_OFFSET = 24;
    private static final int SH_SIZE = 32;
    private static final int SH_LINK = 40;
    private static final int ST_INFO = 4;
    private static final int ST_SHNDX = 6;
    private static final int ST_VALUE = 8;
    private static final int ST_SIZE = 16;

    private static final int SECTION_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final int SHT_SYMTAB = 2;
    private static final int STT_FUNC = 2;

    /** A function's size in bytes, and a hash of those bytes. */
    record Code(long size, long fingerprint) {}

    private final ByteBuffer file;
    private final int sectionCount;

    private ElfFunctions(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        sectionCount = Short.toUnsignedInt(file.getShort(E_SHNUM));
    }

    /** The functions by name; none if the file is of another format. */
    static Map<String, Code> read(byte[] bytes) {
        boolean elf = Arrays.equals(MAGIC, Arrays.copyOf(bytes, MAGIC.length));
        return elf ? new ElfFunctions(bytes).functions() : Map.of();
    }

    private Map<String, Code> functions() {
        Map<String, Code> functions = new TreeMap<>();
        for (int index = 0; index < sectionCount; index++) {
            if (file.getInt(header(index) + SH_TYPE) == SHT_SYMTAB) {
                int names = contents(file.getInt(header(index) + SH_LINK));
                int end = contents(index) + (int) file.getLong(header(index) + SH_SIZE);
                for (int symbol = contents(index); symbol < end; symbol += SYMBOL_BYTES) {
                    add(symbol, names, functions);
                }
            }
        }
        return functions;
    }

    private void add(int symbol, int names, Map<String, Code> functions) {
        int section = Short.toUnsignedInt(file.getShort(symbol + ST_SHNDX));
        if ((file.get(symbol + ST_INFO) & 0xF) != STT_FUNC || section == 0 || section >= sectionCount) {
            return;
        }
        int start = contents(section) + (int) file.getLong(symbol + ST_VALUE);
        int size = (int) file.getLong(symbol + ST_SIZE);
        Hash hash = Hash.of(Arrays.copyOfRange(file.array(), start, start + size));
        functions.put(
                string(names + file.getInt(symbol)),
                new Code(size, ByteBuffer.wrap(hash.bytes()).getLong()));
    }

    private int header(int section) {
        return (int) file.getLong(E_SHOFF) + section * SECTION_BYTES;
    }

    private int contents(int section) {
        return (int) file.getLong(header(section) + SH_OFFSET);
    }

    private String string(int start) {
        int end = start;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), start, end - start, StandardCharsets.UTF_8);
    }
}
