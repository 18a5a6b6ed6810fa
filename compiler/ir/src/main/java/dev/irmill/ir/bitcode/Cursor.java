package dev.irmill.ir.bitcode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Walks the blocks and records of a bitstream, and expands the abbreviations in which records are written. */
final class Cursor {
    /** What {@link #next} has found. */
    enum Entry {
        RECORD,
        BLOCK,
        END
    }

    private static final int END_BLOCK = 0;
    private static final int ENTER_BLOCK = 1;
    private static final int DEFINE_ABBREVIATION = 2;
    private static final int UNABBREVIATED = 3;
    private static final int FIRST_ABBREVIATION = 4;

    private static final int BLOCK_INFO = 0;
    private static final int SET_BLOCK_ID = 1;
    private static final int WIDEST_FIELD = 32;
    private static final int LONGEST_ABBREVIATION = 256;
    private static final String CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    /** How an abbreviation writes one field. The order is that of their numbers. */
    private enum Encoding {
        LITERAL,
        FIXED,
        VARIABLE,
        ARRAY,
        CHARACTER,
        BLOB
    }

    /** The number is a literal's value, or a width. */
    private record Operand(Encoding encoding, long number) {}

    private static final Operand PLAIN = new Operand(Encoding.VARIABLE, 6);

    /** An open block. Its abbreviations are those that all blocks of its kind inherit, and then its own. */
    private record Scope(int idWidth, List<Operand[]> inherited, List<Operand[]> own) {}

    final Fields fields = new Fields();

    /** After {@link Entry#BLOCK}, the kind of that block, which the caller must {@link #enter} or {@link #skip}. */
    long blockId;

    private final Bits bits;
    private final Map<Long, List<Operand[]>> inherited = new HashMap<>();
    private final Deque<Scope> outer = new ArrayDeque<>();
    private Scope scope = new Scope(2, List.of(), new ArrayList<>());
    private long codesOfBytes;

    Cursor(Bits bits) {
        this.bits = bits;
    }

    long bitsLeft() {
        return bits.left();
    }

    /** Until the block ends, has the records of these codes read into their blob: they can be very long strings. */
    void readAsBytes(int... codes) {
        for (int code : codes) {
            codesOfBytes |= 1L << code;
        }
    }

    Entry next() {
        while (true) {
            int id = (int) bits.fixed(scope.idWidth());
            if (id == DEFINE_ABBREVIATION) {
                scope.own().add(readAbbreviation());
            } else if (id == END_BLOCK) {
                leave();
                return Entry.END;
            } else if (id != ENTER_BLOCK) {
                readRecord(id);
                return Entry.RECORD;
            } else {
                blockId = bits.variable(8);
                if (blockId != BLOCK_INFO) {
                    return Entry.BLOCK;
                }
                readBlockInfo();
            }
        }
    }

    /** Moves to the next record of this block, past any inner blocks. Returns false at the block's end. */
    boolean nextRecord() {
        Entry entry = next();
        while (entry == Entry.BLOCK) {
            skip();
            entry = next();
        }
        return entry == Entry.RECORD;
    }

    void enter() {
        int idWidth = Fields.index(bits.variable(4), WIDEST_FIELD, "width of abbreviation ids");
        bits.alignToWord();
        bits.fixed(Integer.SIZE);
        outer.push(scope);
        scope = new Scope(idWidth, inherited.getOrDefault(blockId, List.of()), new ArrayList<>());
    }

    void skip() {
        bits.variable(4);
        bits.alignToWord();
        bits.skipWords(bits.fixed(Integer.SIZE));
    }

    private void leave() {
        if (outer.isEmpty()) {
            throw Bits.malformed("a block ends that has not begun");
        }
        bits.alignToWord();
        scope = outer.pop();
        codesOfBytes = 0;
    }

    private void readBlockInfo() {
        enter();
        List<Operand[]> described = new ArrayList<>();
        for (int id = (int) bits.fixed(scope.idWidth()); id != END_BLOCK; id = (int) bits.fixed(scope.idWidth())) {
            if (id == DEFINE_ABBREVIATION) {
                described.add(readAbbreviation());
            } else {
                readRecord(id);
                if (fields.code == SET_BLOCK_ID) {
                    described = inherited.computeIfAbsent(fields.take(), unused -> new ArrayList<>());
                }
            }
        }
        leave();
    }

    private Operand[] readAbbreviation() {
        Operand[] operands = new Operand[Fields.index(bits.variable(5) - 1, LONGEST_ABBREVIATION, "abbreviation") + 1];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = readOperand();
        }
        for (int i = 0; i < operands.length; i++) {
            boolean fits = switch (operands[i].encoding()) {
                case ARRAY -> i > 0 && i == operands.length - 2 && takesBits(operands[i + 1]);
                case BLOB -> i > 0 && i == operands.length - 1;
                default -> true;
            };
            if (!fits) {
                throw Bits.malformed("an abbreviation has an array or a blob in the wrong place");
            }
        }
        return operands;
    }

    private static boolean takesBits(Operand operand) {
        Encoding encoding = operand.encoding();
        return encoding == Encoding.FIXED || encoding == Encoding.VARIABLE || encoding == Encoding.CHARACTER;
    }

    private Operand readOperand() {
        if (bits.fixed(1) != 0) {
            return new Operand(Encoding.LITERAL, bits.variable(8));
        }
        Encoding[] encodings = Encoding.values();
        Encoding encoding = encodings[Fields.index(bits.fixed(3) - 1, encodings.length - 1, "encoding") + 1];
        if (encoding != Encoding.FIXED && encoding != Encoding.VARIABLE) {
            return new Operand(encoding, 6);
        }
        int width = Fields.index(bits.variable(5), WIDEST_FIELD + 1, "width of a field");
        return new Operand(width == 0 ? Encoding.LITERAL : encoding, width);
    }

    private void readRecord(int id) {
        if (id == UNABBREVIATED) {
            fields.start(bits.variable(6));
            readArray(PLAIN);
            return;
        }
        Operand[] operands = abbreviation(id - FIRST_ABBREVIATION);
        fields.start(readScalar(operands[0]));
        for (int i = 1; i < operands.length; i++) {
            Encoding encoding = operands[i].encoding();
            if (encoding == Encoding.ARRAY) {
                readArray(operands[i + 1]);
                return;
            }
            if (encoding == Encoding.BLOB) {
                fields.blob = bits.blob();
            } else {
                fields.add(readScalar(operands[i]));
            }
        }
    }

    private Operand[] abbreviation(int index) {
        int shared = scope.inherited().size();
        Fields.index(index, (long) shared + scope.own().size(), "abbreviation id");
        return index < shared ? scope.inherited().get(index) : scope.own().get(index - shared);
    }

    private void readArray(Operand element) {
        int count = bits.count(6, (int) element.number());
        if (fields.code < Long.SIZE && (codesOfBytes >>> fields.code & 1) != 0) {
            byte[] bytes = new byte[count];
            for (int i = 0; i < count; i++) {
                bytes[i] = (byte) readScalar(element);
            }
            fields.blob = bytes;
            return;
        }
        for (int i = 0; i < count; i++) {
            fields.add(readScalar(element));
        }
    }

    private long readScalar(Operand operand) {
        Encoding encoding = operand.encoding();
        if (encoding == Encoding.VARIABLE) {
            return bits.variable((int) operand.number());
        }
        if (encoding == Encoding.FIXED) {
            return bits.fixed((int) operand.number());
        }
        return encoding == Encoding.LITERAL ? operand.number() : CHARACTERS.charAt((int) bits.fixed(6));
    }
}
