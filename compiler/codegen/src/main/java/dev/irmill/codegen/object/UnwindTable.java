package dev.irmill.codegen.object;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes {@code .eh_frame}: a common entry for each personality routine, and an entry for each function. */
final class UnwindTable {
    private static final int STACK_POINTER = 7;
    private static final int RETURN_ADDRESS = 16;
    private static final int SLOT = -8;

    private static final int ADVANCE = 0x40;
    private static final int OFFSET = 0x80;
    private static final int RESTORE = 0xc0;
    private static final int ADVANCE_1 = 0x02;
    private static final int ADVANCE_2 = 0x03;
    private static final int ADVANCE_4 = 0x04;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    private static final int DEF_CFA_REGISTER = 0x0d;
    private static final int DEF_CFA_OFFSET = 0x0e;

    private final Section section;
    private final ByteSink out;
    private final Map<@Nullable Label, Integer> commonEntries = new HashMap<>();

    UnwindTable(Section section) {
        this.section = section;
        this.out = section.contents;
        section.alignment = Long.BYTES;
    }

    void add(PlacedCode placed) {
        Integer common = commonEntries.get(placed.personality());
        if (common == null) {
            common = addCommonEntry(placed.personality());
            commonEntries.put(placed.personality(), common);
        }
        int start = out.size();
        out.u32(0).u32(start + Integer.BYTES - common);
        relative(placed.begin());
        out.u32(placed.code().bytes.length);
        Label table = placed.exceptionTable();
        out.u8(table == null ? 0 : Integer.BYTES);
        if (table != null) {
            relative(table);
        }
        int reached = 0;
        for (FrameSteps.Step step : placed.code().frame().steps) {
            advance(step.offset() - reached);
            reached = step.offset();
            encode(step);
        }
        close(start);
    }

    private int addCommonEntry(@Nullable Label personality) {
        int start = out.size();
        out.u32(0).u32(0).u8(1).string(personality == null ? "zR" : "zPLR");
        out.uleb128(1).sleb128(SLOT).u8(RETURN_ADDRESS);
        if (personality == null) {
            out.u8(1);
        } else {
            out.u8(3 + Integer.BYTES).u8(ExceptionTables.INDIRECT_ENCODING);
            relative(personality);
            out.u8(ExceptionTables.RELATIVE_ENCODING);
        }
        out.u8(ExceptionTables.RELATIVE_ENCODING);
        out.u8(DEF_CFA).u8(STACK_POINTER).u8(-SLOT);
        out.u8(OFFSET | RETURN_ADDRESS).u8(1);
        close(start);
        return start;
    }

    private void relative(Label target) {
        section.references.add(new Section.Reference(out.size(), Relocation.PC32, target, null, 0));
        out.u32(0);
    }

    private void close(int start) {
        out.align(Integer.BYTES);
        out.patch(start, out.size() - start - Integer.BYTES, Integer.BYTES);
    }

    private void advance(int distance) {
        if (distance > 0xffff) {
            out.u8(ADVANCE_4).u32(distance);
        } else if (distance > 0xff) {
            out.u8(ADVANCE_2).u16(distance);
        } else if (distance >= ADVANCE) {
            out.u8(ADVANCE_1).u8(distance);
        } else if (distance > 0) {
            out.u8(ADVANCE | distance);
        }
    }

    private void encode(FrameSteps.Step step) {
        switch (step.kind()) {
            case DEFINE -> out.u8(DEF_CFA).uleb128(step.register()).uleb128(step.distance());
            case DEFINE_OFFSET -> out.u8(DEF_CFA_OFFSET).uleb128(step.distance());
            case DEFINE_REGISTER -> out.u8(DEF_CFA_REGISTER).uleb128(step.register());
            case SAVED -> out.u8(OFFSET | step.register()).uleb128(step.distance() / SLOT);
            case RESTORED -> out.u8(RESTORE | step.register());
            case REMEMBER -> out.u8(REMEMBER_STATE);
            case RECALL -> out.u8(RESTORE_STATE);
        }
    }
}
