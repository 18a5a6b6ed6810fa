package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import java.util.ArrayList;
import java.util.List;

/** Encodes {@code .debug_line} in DWARF 4 or 5, with one sequence for each function. */
final class LineTable {
    private static final int LINE_BASE = -5;
    private static final int LINE_RANGE = 14;
    private static final int OPCODE_BASE = 13;
    private static final int LONGEST_SPECIAL_STEP = (255 - OPCODE_BASE - (LINE_RANGE - 1)) / LINE_RANGE;
    private static final byte[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};

    private static final int EXTENDED = 0;
    private static final int END_SEQUENCE = 1;
    private static final int SET_ADDRESS = 2;
    private static final int ADVANCE_PC = 2;
    private static final int ADVANCE_LINE = 3;
    private static final int SET_FILE = 4;
    private static final int SET_COLUMN = 5;
    private static final int SET_PROLOGUE_END = 10;

    private static final int CONTENT_PATH = 1;
    private static final int CONTENT_DIRECTORY = 2;
    private static final int FORM_STRING = 0x08;
    private static final int FORM_DATA1 = 0x0b;

    private record Start(int position, Label label) {}

    private final SourceLines source;
    private final ByteSink program = new ByteSink();
    private final List<Start> starts = new ArrayList<>();

    LineTable(SourceLines source) {
        this.source = source;
    }

    boolean isWanted() {
        return !source.units().all().isEmpty();
    }

    void add(PlacedCode placed) {
        List<SourceLines.Row> rows = source.rows(placed.code());
        if (rows.isEmpty()) {
            return;
        }
        program.u8(EXTENDED).u8(1 + Long.BYTES).u8(SET_ADDRESS);
        starts.add(new Start(program.size(), placed.begin()));
        program.u64(0);
        SourceLines.Row state = new SourceLines.Row(0, 1, 1, 0, false);
        for (SourceLines.Row row : rows) {
            step(state, row);
            state = row;
        }
        program.u8(ADVANCE_PC).uleb128(placed.code().bytes.length - state.offset());
        program.u8(EXTENDED).u8(1).u8(END_SEQUENCE);
    }

    private void step(SourceLines.Row from, SourceLines.Row to) {
        if (to.file() != from.file()) {
            program.u8(SET_FILE).uleb128(to.file());
        }
        if (to.column() != from.column()) {
            program.u8(SET_COLUMN).uleb128(to.column());
        }
        if (to.endsPrologue()) {
            program.u8(SET_PROLOGUE_END);
        }
        long lines = to.line() - from.line();
        if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
            program.u8(ADVANCE_LINE).sleb128(lines);
            lines = 0;
        }
        int bytes = to.offset() - from.offset();
        if (bytes > LONGEST_SPECIAL_STEP) {
            program.u8(ADVANCE_PC).uleb128(bytes);
            bytes = 0;
        }
        program.u8(OPCODE_BASE + (int) (lines - LINE_BASE) + LINE_RANGE * bytes);
    }

    void writeTo(Section section) {
        ByteSink header = new ByteSink();
        header.u8(1).u8(1).u8(1); // Instruction length, operations in an instruction, rows are statements.
        header.u8(LINE_BASE).u8(LINE_RANGE).u8(OPCODE_BASE).bytes(OPERAND_COUNTS);
        ByteSink version = new ByteSink().u16(source.units().version());
        if (source.units().isVersion5()) {
            version.u8(Long.BYTES).u8(0); // The sizes of an address and of a segment.
            listFiles(header);
        } else {
            header.u8(0); // No directories.
            source.files().forEach(path -> header.string(path).fill(0, 3));
            header.u8(0);
        }

        ByteSink out = section.contents;
        out.u32(version.size() + Integer.BYTES + header.size() + program.size());
        out.bytes(version).u32(header.size()).bytes(header);
        for (Start start : starts) {
            int position = out.size() + start.position();
            section.references.add(new Section.Reference(position, Relocation.ABS64, start.label(), null, 0));
        }
        out.bytes(program);
    }

    /** Each list says first what its items hold. The unit's own folder and file are number 0. */
    private void listFiles(ByteSink header) {
        header.u8(1).u8(CONTENT_PATH).u8(FORM_STRING);
        header.u8(1).string(source.units().directory());
        header.u8(2).u8(CONTENT_PATH).u8(FORM_STRING).u8(CONTENT_DIRECTORY).u8(FORM_DATA1);
        header.uleb128(source.files().size() + 1L)
                .string(source.units().fileName())
                .u8(0);
        source.files().forEach(path -> header.string(path).u8(0));
    }
}
