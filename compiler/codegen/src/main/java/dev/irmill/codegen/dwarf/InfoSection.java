package dev.irmill.codegen.dwarf;

import dev.irmill.codegen.bytes.ByteSink;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Lays out a unit's entries and writes them, with their abbreviations and their strings. */
final class InfoSection {
    private static final int COMPILE_UNIT = 1;
    private static final int VERSION_4_HEADER_BYTES = 11;
    private static final int VERSION_5_HEADER_BYTES = 12;
    private static final Comparator<Entry> BY_RANK = Comparator.comparingInt(entry -> entry.rank);

    private final Output out;
    private final Units units;

    /** By their shapes, which have a {@code char} for each number. */
    private final Map<String, Integer> abbreviations = new LinkedHashMap<>();

    private final StringBuilder shape = new StringBuilder();
    private final Map<String, Integer> strings = new LinkedHashMap<>();

    InfoSection(Output out, Units units) {
        this.out = out;
        this.units = units;
    }

    /** Returns the mark of the unit's start. */
    int write(Entry unit) {
        layOut(unit, units.isVersion5() ? VERSION_5_HEADER_BYTES : VERSION_4_HEADER_BYTES);
        int table = writeAbbreviations();
        int start = open(".debug_info");
        int end = out.openTable();
        out.bytes().u16(units.version());
        if (units.isVersion5()) {
            out.bytes().u8(COMPILE_UNIT).u8(Long.BYTES);
            out.sink().offsetOf(table);
        } else {
            out.sink().offsetOf(table);
            out.bytes().u8(Long.BYTES);
        }
        writeEntry(unit);
        out.sink().define(end);

        out.sink().section(".debug_str");
        strings.forEach((text, mark) -> {
            out.sink().define(mark);
            out.bytes().string(text);
        });
        return start;
    }

    private int open(String section) {
        int mark = out.sink().newMark();
        out.sink().section(section);
        out.sink().define(mark);
        return mark;
    }

    /** Returns the offset after the entry and its children. */
    private int layOut(Entry entry, int offset) {
        entry.children.sort(BY_RANK);
        shape.setLength(0);
        shape.append((char) entry.tag).append((char) (entry.children.isEmpty() ? 0 : 1));
        int size = 0;
        for (Entry.Attribute attribute : entry.attributes) {
            shape.append((char) attribute.name().code).append((char) attribute.form().code);
            size += sizeOf(attribute);
        }
        entry.abbreviation = abbreviations.computeIfAbsent(shape.toString(), key -> abbreviations.size() + 1);
        entry.offset = offset;
        int next = offset + unsignedSize(entry.abbreviation) + size;
        for (Entry child : entry.children) {
            next = layOut(child, next);
        }
        return entry.children.isEmpty() ? next : next + 1;
    }

    private static int sizeOf(Entry.Attribute attribute) {
        return switch (attribute.form()) {
            case FLAG_PRESENT -> 0;
            case ADDR -> Long.BYTES;
            case DATA4, STRP, REF4, SEC_OFFSET -> Integer.BYTES;
            case UDATA -> unsignedSize(attribute.number());
            case SDATA -> new ByteSink().sleb128(attribute.number()).size();
            case EXPRLOC -> {
                int size = ((Location) Objects.requireNonNull(attribute.value())).size();
                yield unsignedSize(size) + size;
            }
        };
    }

    /** LEB128 has seven bits in each byte. */
    private static int unsignedSize(long number) {
        return (Long.SIZE - Long.numberOfLeadingZeros(number | 1) + 6) / 7;
    }

    private int writeAbbreviations() {
        int start = open(".debug_abbrev");
        abbreviations.forEach((numbers, number) -> {
            out.bytes().uleb128(number);
            numbers.chars().forEach(out.bytes()::uleb128);
            out.bytes().u16(0);
        });
        out.bytes().u8(0);
        return start;
    }

    private void writeEntry(Entry entry) {
        out.bytes().uleb128(entry.abbreviation);
        entry.attributes.forEach(this::writeAttribute);
        entry.children.forEach(this::writeEntry);
        if (!entry.children.isEmpty()) {
            out.bytes().u8(0);
        }
    }

    private void writeAttribute(Entry.Attribute attribute) {
        Object value = attribute.value();
        if (value instanceof String text) {
            DwarfSink sink = out.sink();
            sink.offsetOf(strings.computeIfAbsent(text, key -> sink.newMark()));
        } else if (value instanceof Entry target) {
            out.bytes().u32(target.offset);
        } else if (value instanceof Location location) {
            out.bytes().uleb128(location.size());
            out.write(location);
        } else if (value instanceof Entry.Code code && attribute.form() == Form.ADDR) {
            out.sink().codeAddress(code.function(), code.span().start());
        } else if (value instanceof Entry.Code code) {
            out.sink()
                    .codeDistance(
                            code.function(), code.span().start(), code.span().end(), Integer.BYTES);
        } else {
            writeNumber(attribute.form(), attribute.number());
        }
    }

    private void writeNumber(Form form, long number) {
        switch (form) {
            case ADDR -> out.bytes().u64(number);
            case UDATA -> out.bytes().uleb128(number);
            case SDATA -> out.bytes().sleb128(number);
            case SEC_OFFSET -> out.sink().offsetOf((int) number);
            default -> {}
        }
    }
}
