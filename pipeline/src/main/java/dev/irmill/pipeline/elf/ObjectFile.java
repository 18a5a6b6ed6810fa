package dev.irmill.pipeline.elf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The sections, symbols and relocations of a relocatable, little-endian, 64-bit ELF file. */
final class ObjectFile {
    private static final byte[] MAGIC = {0x7F, 'E', 'L', 'F', 2, 1};

    // Offsets in the file's header, in a section's header, in a symbol and in a relocation.
    private static final int E_TYPE = 0x10;
    private static final int E_MACHINE = 0x12;
    private static final int E_SHOFF = 0x28;
    private static final int E_SHNUM = 0x3C;
    private static final int SH_TYPE = 4;
    private static final int SH_FLAGS = 8;
    private static final int SH_OFFSET = 24;
    private static final int SH_SIZE = 32;
    private static final int SH_LINK = 40;
    private static final int SH_INFO = 44;
    private static final int SH_ENTSIZE = 56;
    private static final int ST_INFO = 4;
    private static final int ST_SHNDX = 6;
    private static final int ST_VALUE = 8;
    private static final int ST_SIZE = 16;
    private static final int R_TYPE = 8;
    private static final int R_SYMBOL = 12;
    private static final int R_ADDEND = 16;

    private static final int SECTION_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final int RELOCATION_BYTES = 24;
    private static final int ET_REL = 1;
    private static final int EM_X86_64 = 62;
    private static final int SHT_SYMTAB = 2;
    private static final int SHT_RELA = 4;
    private static final int SHT_NOBITS = 8;
    private static final int SHF_WRITE = 1;
    private static final int SHF_EXECINSTR = 4;
    private static final int SHF_MERGE = 0x10;
    private static final int SHF_STRINGS = 0x20;
    private static final int STT_FUNC = 2;
    private static final int STT_SECTION = 3;

    static final class Section {
        /** The symbols with names of their own, by offset. */
        final NavigableMap<Long, Symbol> named = new TreeMap<>();

        /** By the offset of their fields. */
        final NavigableMap<Long, Relocation> relocations = new TreeMap<>();

        final long size;
        final long entrySize;
        private final int type;
        private final long flags;
        private final int offset;

        private Section(ByteBuffer file, int header) {
            size = file.getLong(header + SH_SIZE);
            entrySize = file.getLong(header + SH_ENTSIZE);
            type = file.getInt(header + SH_TYPE);
            flags = file.getLong(header + SH_FLAGS);
            offset = (int) file.getLong(header + SH_OFFSET);
        }

        boolean isCode() {
            return (flags & SHF_EXECINSTR) != 0;
        }

        boolean isConstant() {
            return (flags & (SHF_WRITE | SHF_EXECINSTR)) == 0 && type != SHT_NOBITS;
        }

        boolean hasStrings() {
            return (flags & SHF_STRINGS) != 0;
        }

        boolean hasEntries() {
            return (flags & SHF_MERGE) != 0 && entrySize > 0;
        }
    }

    /** A symbol, whose section is null unless the file defines it. */
    record Symbol(String name, int type, @Nullable Section section, long value, long size) {
        boolean isFunction() {
            return type == STT_FUNC && section != null;
        }

        /** Whether the compiler made its name up. */
        boolean isUnnamedInIr() {
            return name.startsWith("__unnamed_");
        }

        boolean isSection() {
            return type == STT_SECTION;
        }

        /** The names of the assembler's own labels are numbered through the module, and so say nothing. */
        boolean isNamed() {
            return !isSection() && !name.isEmpty() && !name.startsWith(".L");
        }
    }

    record Relocation(long offset, int type, Symbol symbol, long addend) {}

    private final ByteBuffer file;
    private final List<Section> sections = new ArrayList<>();
    private final List<Symbol> symbols = new ArrayList<>();

    /** Null if the bytes are of another format, or linked. */
    static @Nullable ObjectFile read(byte[] bytes) {
        boolean isElf = bytes.length >= SECTION_BYTES && Arrays.equals(MAGIC, Arrays.copyOf(bytes, MAGIC.length));
        return isElf && bytes[E_TYPE] == ET_REL ? new ObjectFile(bytes) : null;
    }

    private ObjectFile(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int count = Short.toUnsignedInt(file.getShort(E_SHNUM));
        for (int index = 0; index < count; index++) {
            sections.add(new Section(file, header(index)));
        }
        for (int index = 0; index < count; index++) {
            if (sections.get(index).type == SHT_SYMTAB) {
                readSymbols(sections.get(index), sections.get(file.getInt(header(index) + SH_LINK)));
            }
        }
        for (int index = 0; index < count; index++) {
            if (sections.get(index).type == SHT_RELA) {
                readRelocations(sections.get(index), sections.get(file.getInt(header(index) + SH_INFO)));
            }
        }
    }

    private int header(int section) {
        return (int) file.getLong(E_SHOFF) + section * SECTION_BYTES;
    }

    private void readSymbols(Section table, Section names) {
        for (int at = table.offset; at < table.offset + table.size; at += SYMBOL_BYTES) {
            int index = Short.toUnsignedInt(file.getShort(at + ST_SHNDX));
            Section section = index == 0 || index >= sections.size() ? null : sections.get(index);
            Symbol symbol = new Symbol(
                    string(names.offset + file.getInt(at)),
                    file.get(at + ST_INFO) & 0xF,
                    section,
                    file.getLong(at + ST_VALUE),
                    file.getLong(at + ST_SIZE));
            symbols.add(symbol);
            if (section != null && symbol.isNamed()) {
                section.named.merge(symbol.value(), symbol, BinaryOperator.minBy(Comparator.comparing(Symbol::name)));
            }
        }
    }

    private void readRelocations(Section table, Section patched) {
        for (int at = table.offset; at < table.offset + table.size; at += RELOCATION_BYTES) {
            Symbol symbol = symbols.get(file.getInt(at + R_SYMBOL));
            patched.relocations.put(
                    file.getLong(at),
                    new Relocation(file.getLong(at), file.getInt(at + R_TYPE), symbol, file.getLong(at + R_ADDEND)));
        }
    }

    private String string(int start) {
        int end = start;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), start, end - start, StandardCharsets.UTF_8);
    }

    boolean isX86() {
        return file.getShort(E_MACHINE) == EM_X86_64;
    }

    List<Section> sections() {
        return sections;
    }

    List<Symbol> symbols() {
        return symbols;
    }

    /** By section and place. */
    List<Symbol> functionsInOrder() {
        return symbols.stream()
                .filter(Symbol::isFunction)
                .sorted(Comparator.comparingInt((Symbol symbol) -> Objects.requireNonNull(symbol.section()).offset)
                        .thenComparingLong(Symbol::value))
                .toList();
    }

    /** A copy of part of a section. */
    byte[] bytes(Section section, long from, long to) {
        return Arrays.copyOfRange(file.array(), section.offset + (int) from, section.offset + (int) to);
    }
}
