package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.Operand;
import java.util.HashMap;
import java.util.Map;

/** What is known of the words that selection has computed. It spares extensions, and allows shorter instructions. */
final class KnownBits {
    private final Map<Long, Integer> possible = new HashMap<>();
    private final Map<Long, Integer> signedWidths = new HashMap<>();
    private final Map<Long, Long> signs = new HashMap<>();

    /** The bits that may be set. */
    int possible(long word) {
        return Operand.isImmediate(word) ? Operands.value(word) : possible.getOrDefault(word, -1);
    }

    long largest(long word) {
        return Integer.toUnsignedLong(possible(word));
    }

    /** The bits that the word needs as an unsigned number. */
    int unsignedWidth(long word) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(possible(word));
    }

    /** The bits that the word needs as a signed number. */
    int signedWidth(long word) {
        if (Operand.isImmediate(word)) {
            int value = Operands.value(word);
            return Integer.SIZE + 1 - Integer.numberOfLeadingZeros(value < 0 ? ~value : value);
        }
        return Math.min(unsignedWidth(word) + 1, signedWidths.getOrDefault(word, Integer.SIZE));
    }

    /** Whether the high word only repeats the low word's sign. */
    boolean isSignExtended(Words value) {
        if (value.isConstant()) {
            return value.bits() == Operand.value(value.low());
        }
        boolean positive = value.high() == Operands.ZERO && possible(value.low()) >= 0;
        return positive || signs.getOrDefault(value.high(), Operands.NONE) == value.low();
    }

    long notePossible(long word, int bits) {
        if (bits != -1 && Operand.isVirtual(word)) {
            possible.put(word, bits & possible(word));
        }
        return word;
    }

    /** Notes an unsigned upper bound, which says nothing if it does not fit a word. */
    long noteAtMost(long word, long bound) {
        return bound >>> Integer.SIZE != 0 ? word : notePossible(word, (int) (Long.highestOneBit(bound | 1) * 2 - 1));
    }

    int trailingZeros(long word) {
        return Integer.numberOfTrailingZeros(possible(word));
    }

    long noteTrailingZeros(long word, int count) {
        return notePossible(word, -1 << Math.min(count, Integer.SIZE - 1));
    }

    long noteSignedWidth(long word, int width) {
        signedWidths.merge(word, width, Math::min);
        return word;
    }

    void noteSign(long sign, long word) {
        signs.put(sign, word);
    }
}
