package dev.irmill.codegen.object;

import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes the DWARF through which tools find the line table: one unit, with each function's name and addresses. */
final class DebugUnit {
    static final int VERSION = 4;
    static final String LINE_SECTION = ".debug_line";

    private static final int TAG_COMPILE_UNIT = 0x11;
    private static final int TAG_SUBPROGRAM = 0x2e;
    private static final int AT_NAME = 0x03;
    private static final int AT_STMT_LIST = 0x10;
    private static final int AT_LOW_PC = 0x11;
    private static final int AT_HIGH_PC = 0x12;
    private static final int AT_LANGUAGE = 0x13;
    private static final int AT_COMP_DIR = 0x1b;
    private static final int AT_PRODUCER = 0x25;
    private static final int AT_RANGES = 0x55;
    private static final int AT_LINKAGE_NAME = 0x6e;
    private static final int FORM_ADDR = 0x01;
    private static final int FORM_DATA2 = 0x05;
    private static final int FORM_DATA4 = 0x06;
    private static final int FORM_STRING = 0x08;
    private static final int FORM_SEC_OFFSET = 0x17;
    private static final int LANG_CPP = 0x04;
    private static final int LANG_C99 = 0x0c;
    private static final int LANG_RUST = 0x1c;
    private static final int UNIT_ENTRY = 1;
    private static final int FUNCTION_ENTRY = 2;

    private final Labels labels;
    private final Sections sections;
    private final Assembler out;

    DebugUnit(Labels labels, Sections sections, Assembler out) {
        this.labels = labels;
        this.sections = sections;
        this.out = out;
    }

    void write(List<PlacedCode> all) {
        List<PlacedCode> functions = new ArrayList<>(all);
        functions.removeIf(placed -> SourceLines.subprogramOf(placed.code().function) == null);
        if (functions.isEmpty()) {
            return;
        }
        Label lines = open(LINE_SECTION);
        Label abbreviations = writeAbbreviations();
        Label ranges = writeRanges(functions);

        Label info = open(".debug_info");
        Label end = labels.fresh("debug_info_end");
        out.reference(end, info, -Integer.BYTES, Integer.BYTES);
        out.integer(VERSION, Short.BYTES);
        out.reference(abbreviations, null, 0, Integer.BYTES);
        out.integer(Long.BYTES, 1);
        writeUnit(Objects.requireNonNull(subprogram(functions.get(0)).nodeField("unit")), lines, ranges);
        functions.forEach(this::writeFunction);
        out.integer(0, 1);
        out.define(end);
        writeAddressIndex(functions, info);
    }

    private Label open(String section) {
        Label start = labels.fresh("debug");
        out.section(sections.unloaded(section));
        out.define(start);
        return start;
    }

    private Label writeAbbreviations() {
        ByteSink table = new ByteSink();
        table.u8(UNIT_ENTRY).u8(TAG_COMPILE_UNIT).u8(1);
        table.u8(AT_PRODUCER).u8(FORM_STRING);
        table.u8(AT_LANGUAGE).u8(FORM_DATA2);
        table.u8(AT_NAME).u8(FORM_STRING);
        table.u8(AT_COMP_DIR).u8(FORM_STRING);
        table.u8(AT_LOW_PC).u8(FORM_ADDR);
        table.u8(AT_STMT_LIST).u8(FORM_SEC_OFFSET);
        table.u8(AT_RANGES).u8(FORM_SEC_OFFSET).u16(0);
        table.u8(FUNCTION_ENTRY).u8(TAG_SUBPROGRAM).u8(0);
        table.u8(AT_NAME).u8(FORM_STRING);
        table.u8(AT_LINKAGE_NAME).u8(FORM_STRING);
        table.u8(AT_LOW_PC).u8(FORM_ADDR);
        table.u8(AT_HIGH_PC).u8(FORM_DATA4).u16(0);
        Label start = open(".debug_abbrev");
        out.bytes(table.u8(0).toArray());
        return start;
    }

    private Label writeRanges(List<PlacedCode> functions) {
        Label start = open(".debug_ranges");
        for (PlacedCode placed : functions) {
            out.reference(placed.begin(), null, 0, Long.BYTES);
            out.reference(placed.end(), null, 0, Long.BYTES);
        }
        out.zeros(2L * Long.BYTES);
        return start;
    }

    private void writeUnit(MetadataNode unit, Label lines, Label ranges) {
        MetadataNode file = Objects.requireNonNullElse(unit.nodeField("file"), unit);
        ByteSink entry = new ByteSink().u8(UNIT_ENTRY).string("irmill").u16(languageOf(unit));
        entry.string(file.textField("filename")).string(file.textField("directory"));
        out.bytes(entry.u64(0).toArray());
        out.reference(lines, null, 0, Integer.BYTES);
        out.reference(ranges, null, 0, Integer.BYTES);
    }

    /** The language decides how a debugger spells names. */
    private static int languageOf(MetadataNode unit) {
        String language = unit.field("language") instanceof Metadata.Literal literal ? literal.spelling() : "";
        if (language.contains("plus_plus")) {
            return LANG_CPP;
        }
        return language.contains("Rust") ? LANG_RUST : LANG_C99;
    }

    private void writeFunction(PlacedCode placed) {
        ByteSink entry = new ByteSink().u8(FUNCTION_ENTRY);
        entry.string(subprogram(placed).textField("name")).string(placed.symbol().name);
        out.bytes(entry.toArray());
        out.reference(placed.begin(), null, 0, Long.BYTES);
        out.reference(placed.end(), placed.begin(), 0, Integer.BYTES);
    }

    /** Elfutils, and so perf, look an address up here and nowhere else. */
    private void writeAddressIndex(List<PlacedCode> functions, Label unit) {
        int pair = 2 * Long.BYTES;
        open(".debug_aranges");
        out.integer((long) pair * (functions.size() + 2) - Integer.BYTES, Integer.BYTES);
        out.integer(2, Short.BYTES);
        out.reference(unit, null, 0, Integer.BYTES);
        out.integer(Long.BYTES, 1);
        out.zeros(5);
        for (PlacedCode placed : functions) {
            out.reference(placed.begin(), null, 0, Long.BYTES);
            out.reference(placed.end(), placed.begin(), 0, Long.BYTES);
        }
        out.zeros(pair);
    }

    private static MetadataNode subprogram(PlacedCode placed) {
        return Objects.requireNonNull(SourceLines.subprogramOf(placed.code().function));
    }
}
