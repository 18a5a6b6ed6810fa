package dev.irmill.ir.bitcode;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.ir.Names;
import dev.irmill.ir.schema.ReadLimits;
import dev.irmill.ir.upgrade.Upgrades;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a bitcode file. The result is neither upgraded nor verified: {@code IrReader} does all three. */
public final class BitcodeReader {
    private static final int MAGIC = 0xDEC0_4342;

    /** Apple's tools put a header before the bitcode: this, a version, the offset and size, and a processor type. */
    private static final int WRAPPER_MAGIC = 0x0B17_C0DE;

    private static final int WRAPPER_SIZE = 20;
    private static final int WRAPPED_OFFSET = 8;
    private static final int WRAPPED_SIZE = 12;

    /** No block is smaller. What is left after the last is padding. */
    private static final int SMALLEST_BLOCK_BITS = 96;

    private static final int TOP_LEVEL_WIDTH = 2;
    private static final int ENTER_BLOCK = 1;

    private static final int PRODUCER = 1;
    private static final int EPOCH = 2;
    private static final int NEWEST_LLVM = 22;
    private static final Pattern LLVM_VERSION = Pattern.compile("LLVM(\\d{1,4})\\..*");

    private BitcodeReader() {}

    public static boolean isBitcode(byte[] bytes) {
        return bytes.length >= Integer.BYTES && isMagic(wordAt(bytes, 0));
    }

    private static boolean isMagic(int word) {
        return word == MAGIC || word == WRAPPER_MAGIC;
    }

    private static int wordAt(byte[] bytes, int offset) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(offset);
    }

    /** Fills the upgrades' module, which is empty. The file's names come after its module, so they are found first. */
    public static void read(byte[] bytes, Upgrades upgrades, ReadLimits limits, Job job) {
        Bits bits = unwrap(bytes);
        if ((int) bits.fixed(Integer.SIZE) != MAGIC) {
            throw Bits.malformed("the wrapper holds no bitcode");
        }
        Cursor cursor = new Cursor(bits);
        long module = -1;
        byte[] strings = null;
        while (bits.left() >= SMALLEST_BLOCK_BITS && (strings == null || startsBlock(bits))) {
            if (cursor.next() != Cursor.Entry.BLOCK) {
                throw Bits.malformed("a record stands outside any block");
            }
            if (cursor.blockId == Blocks.IDENTIFICATION) {
                checkProducer(cursor);
            } else if (cursor.blockId == Blocks.STRING_TABLE) {
                strings = readStringTable(cursor);
            } else if (cursor.blockId != Blocks.MODULE) {
                cursor.skip();
            } else if (module < 0) {
                module = bits.position();
                cursor.skip();
            } else {
                throw severalModules();
            }
        }
        if (module < 0) {
            throw Bits.malformed("there is no module: is the file cut off?");
        }
        checkRest(bytes, startOf(bytes) + (int) (bits.position() / Byte.SIZE));
        bits.seek(module);
        cursor.blockId = Blocks.MODULE;
        new ModuleReader(cursor, Objects.requireNonNullElse(strings, new byte[0]), upgrades, limits, job).read();
    }

    private static CompileException severalModules() {
        return CompileException.unsupported("the bitcode file holds more than one module");
    }

    private static boolean startsBlock(Bits bits) {
        long position = bits.position();
        boolean block = bits.fixed(TOP_LEVEL_WIDTH) == ENTER_BLOCK;
        bits.seek(position);
        return block;
    }

    /** A linker lays the files of its inputs end to end, with padding between them. Only padding may follow. */
    private static void checkRest(byte[] bytes, int start) {
        int significant = 0;
        for (int at = start; at < bytes.length; at++) {
            if (at <= bytes.length - Integer.BYTES && isMagic(wordAt(bytes, at))) {
                throw severalModules();
            }
            significant += bytes[at] == 0 ? 0 : 1;
        }
        if (significant * (long) Byte.SIZE >= SMALLEST_BLOCK_BITS) {
            throw Bits.malformed("other data follows the module");
        }
    }

    private static int startOf(byte[] bytes) {
        return wordAt(bytes, 0) == WRAPPER_MAGIC ? wordAt(bytes, WRAPPED_OFFSET) : 0;
    }

    private static Bits unwrap(byte[] bytes) {
        if (wordAt(bytes, 0) != WRAPPER_MAGIC) {
            return new Bits(bytes, 0, bytes.length);
        }
        if (bytes.length < WRAPPER_SIZE) {
            throw Bits.malformed("the wrapper is cut off");
        }
        int offset = Fields.index(wordAt(bytes, WRAPPED_OFFSET), bytes.length, "offset in the wrapper");
        int size = Fields.index(wordAt(bytes, WRAPPED_SIZE), bytes.length - offset + 1L, "size in the wrapper");
        return new Bits(bytes, offset, size);
    }

    /** A newer LLVM may give a record another meaning, so its files are refused even where they look familiar. */
    private static void checkProducer(Cursor cursor) {
        Fields fields = cursor.fields;
        String producer = "";
        boolean newer = false;
        cursor.enter();
        while (cursor.nextRecord()) {
            if (fields.code == PRODUCER) {
                producer = fields.takeRestAsString();
                Matcher version = LLVM_VERSION.matcher(producer);
                newer |= version.matches() && Integer.parseInt(version.group(1)) > NEWEST_LLVM;
            } else if (fields.code == EPOCH) {
                newer |= fields.take() != 0;
            }
        }
        if (newer) {
            throw CompileException.unsupported(
                    "the bitcode is from a newer LLVM than " + NEWEST_LLVM + ": " + Names.display(producer));
        }
    }

    private static byte[] readStringTable(Cursor cursor) {
        byte[] strings = {};
        cursor.enter();
        while (cursor.nextRecord()) {
            strings = cursor.fields.blob;
        }
        return strings;
    }
}
