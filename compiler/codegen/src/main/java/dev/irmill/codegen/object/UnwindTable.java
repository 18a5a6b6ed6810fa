package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Encodes {@code .eh_frame}: a common entry for each kind of frame, and an entry for each function. */
final class UnwindTable {
    private static final int STACK_POINTER = 7;
    private static final int SLOT = FrameSteps.SLOT;

    private static final int ADVANCE = 0x40;
    private static final int OFFSET = 0x80;
    private static final int RESTORE = 0xc0;
    private static final int ADVANCE_1 = 0x02;
    private static final int ADVANCE_2 = 0x03;
    private static final int ADVANCE_4 = 0x04;
    private static final int RESTORE_EXTENDED = 0x06;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    private static final int DEF_CFA_REGISTER = 0x0d;
    private static final int DEF_CFA_OFFSET = 0x0e;
    private static final int OFFSET_EXTENDED_SIGNED = 0x11;

    private static final int RELATIVE = 0x10;
    private static final int LARGEST_SHORT_REGISTER = 0x3f;
    private static final int NO_TABLE = -1;

    private record Pointer(int encoding, Label target) {}

    /** All that entries must agree on to share a common one. */
    private record Common(
            Assembled.FrameKind kind, @Nullable Pointer personality, int tableEncoding) {}

    private final Section section;
    private final ByteSink out;
    private final Map<Common, Integer> commonEntries = new HashMap<>();

    /** The frame's distance from its register, now and in the states that are remembered. */
    private long distance;

    private final Deque<Long> remembered = new ArrayDeque<>();

    UnwindTable(Section section) {
        this.section = section;
        this.out = section.contents;
        section.alignment = Math.max(section.alignment, Long.BYTES);
    }

    void add(PlacedCode placed) {
        Label routine = placed.personality();
        Label table = placed.exceptionTable();
        add(
                placed.begin(),
                placed.code().bytes.length,
                placed.code().frame().steps,
                Assembled.FrameKind.USUAL,
                routine == null ? null : new Pointer(ExceptionTables.INDIRECT_ENCODING, routine),
                table == null ? null : new Pointer(ExceptionTables.RELATIVE_ENCODING, table));
    }

    void add(Assembled.Frame frame, Labels labels) {
        Pointer personality = pointerOf(frame.personality(), labels);
        add(
                labels.named(frame.begin()),
                frame.size(),
                frame.steps(),
                frame.kind(),
                personality,
                pointerOf(frame.table(), labels));
    }

    private static @Nullable Pointer pointerOf(Assembled.@Nullable Pointer pointer, Labels labels) {
        return pointer == null ? null : new Pointer(pointer.encoding(), labels.named(pointer.symbol()));
    }

    private void add(
            Label begin,
            long size,
            List<FrameSteps.Step> steps,
            Assembled.FrameKind kind,
            @Nullable Pointer personality,
            @Nullable Pointer table) {
        Common shared = new Common(kind, personality, table == null ? NO_TABLE : table.encoding());
        int common = commonEntries.computeIfAbsent(shared, this::addCommonEntry);
        int start = out.size();
        out.u32(0).u32(start + Integer.BYTES - common);
        write(new Pointer(ExceptionTables.RELATIVE_ENCODING, begin));
        out.u32(size).u8(table == null ? 0 : sizeOf(table));
        if (table != null) {
            write(table);
        }
        distance = kind.simple() ? 0 : -SLOT;
        remembered.clear();
        int reached = 0;
        for (FrameSteps.Step step : steps) {
            advance(step.offset() - reached);
            reached = step.offset();
            encode(step);
        }
        close(start);
    }

    private int addCommonEntry(Common common) {
        Pointer personality = common.personality();
        boolean hasTable = common.tableEncoding() != NO_TABLE;
        int start = out.size();
        String augmentation = (personality == null ? "z" : "zP") + (hasTable ? "LR" : "R");
        out.u32(0).u32(0).u8(1).string(common.kind().signal() ? augmentation + "S" : augmentation);
        out.uleb128(1).sleb128(SLOT).u8(common.kind().returnColumn());
        out.u8((personality == null ? 0 : 1 + sizeOf(personality)) + (hasTable ? 2 : 1));
        if (personality != null) {
            out.u8(personality.encoding());
            write(personality);
        }
        if (hasTable) {
            out.u8(common.tableEncoding());
        }
        out.u8(ExceptionTables.RELATIVE_ENCODING);
        if (!common.kind().simple()) {
            out.u8(DEF_CFA).u8(STACK_POINTER).u8(-SLOT);
            out.u8(OFFSET | FrameSteps.RETURN_ADDRESS).u8(1);
        }
        close(start);
        return start;
    }

    /** The formats whose two lowest bits are set have four bytes, and the others that are let in have eight. */
    private static int sizeOf(Pointer pointer) {
        return (pointer.encoding() & 3) == 3 ? Integer.BYTES : Long.BYTES;
    }

    private void write(Pointer pointer) {
        Relocation kind = Relocation.forData(sizeOf(pointer), (pointer.encoding() & RELATIVE) != 0);
        section.references.add(new Section.Reference(out.size(), kind, pointer.target(), null, 0));
        out.fill(0, kind.size());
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
        int register = step.register();
        switch (step.kind()) {
            case DEFINE -> {
                distance = step.distance();
                out.u8(DEF_CFA).uleb128(register).uleb128(distance);
            }
            case DEFINE_OFFSET -> defineOffset(step.distance());
            case ADJUST_OFFSET -> defineOffset(distance + step.distance());
            case DEFINE_REGISTER -> out.u8(DEF_CFA_REGISTER).uleb128(register);
            case SAVED -> saved(register, step.distance() / SLOT);
            case SAVED_ABOVE_REGISTER -> saved(register, (step.distance() - distance) / SLOT);
            case RESTORED -> {
                if (register > LARGEST_SHORT_REGISTER) {
                    out.u8(RESTORE_EXTENDED).uleb128(register);
                } else {
                    out.u8(RESTORE | register);
                }
            }
            case REMEMBER -> {
                remembered.push(distance);
                out.u8(REMEMBER_STATE);
            }
            case RECALL -> {
                distance = Objects.requireNonNullElse(remembered.poll(), distance);
                out.u8(RESTORE_STATE);
            }
            case ENCODED -> out.bytes(step.code());
        }
    }

    private void defineOffset(long bytes) {
        distance = bytes;
        out.u8(DEF_CFA_OFFSET).uleb128(bytes);
    }

    private void saved(int register, long slots) {
        if (slots < 0 || register > LARGEST_SHORT_REGISTER) {
            out.u8(OFFSET_EXTENDED_SIGNED).uleb128(register).sleb128(slots);
        } else {
            out.u8(OFFSET | register).uleb128(slots);
        }
    }
}
