package dev.irmill.opt.peephole.call;

import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantMemory;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Pointers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the bytes that a pointer into a constant global points at. */
final class ConstantStrings {
    /** Longer strings are left to run time. */
    private static final int MAX_LENGTH = 4096;

    private static final int FIRST_LOOK = 64;

    private ConstantStrings() {}

    /** Up to so many bytes, fewer where the global ends; null if they are not known. */
    static byte @Nullable [] bytes(Value pointer, long wanted, DataLayout layout) {
        Pointers.Displaced at = Pointers.strip(pointer, layout);
        Constant contents = Pointers.constantContents(at.base());
        if (contents == null || at.offset() < 0 || at.offset() > layout.allocSize(contents.type())) {
            return null;
        }
        long length = Bits.minUnsigned(wanted, layout.allocSize(contents.type()) - at.offset());
        if (length > MAX_LENGTH) {
            return null;
        }
        byte[] bytes = new byte[(int) length];
        return ConstantMemory.read(contents, at.offset(), bytes, layout) ? bytes : null;
    }

    /** A string with its terminating zero; null if it is not known. */
    static byte @Nullable [] terminated(Value pointer, DataLayout layout) {
        for (int wanted = FIRST_LOOK; wanted <= MAX_LENGTH; wanted *= Byte.SIZE) {
            byte[] bytes = bytes(pointer, wanted, layout);
            if (bytes == null) {
                return null;
            }
            int end = indexOf(bytes, 0);
            if (end >= 0) {
                return Arrays.copyOf(bytes, end + 1);
            }
        }
        return null;
    }

    static int indexOf(byte[] bytes, long character) {
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == (byte) character) {
                return i;
            }
        }
        return -1;
    }
}
