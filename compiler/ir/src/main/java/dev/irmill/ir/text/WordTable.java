package dev.irmill.ir.text;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Finds the one {@link Word} of a spelling, from its bytes. */
final class WordTable {
    private final NumberTable<Word> numbers;
    private @Nullable Word[] slots = new Word[1024];
    private int size;

    WordTable(int fileSize) {
        numbers = new NumberTable<>(fileSize);
    }

    /** Extends a running hash by one byte. */
    static int hash(int before, int next) {
        return before * 0x01000193 + next;
    }

    Word numbered(int number) {
        Word word = numbers.get(number);
        if (word == null) {
            word = new Word(number);
            numbers.put(number, word);
        }
        return word;
    }

    Word intern(byte[] bytes, int start, int end) {
        int hash = 0;
        long tail = 0;
        for (int i = start; i < end; i++) {
            hash = hash(hash, bytes[i]);
            tail = tail << Byte.SIZE | (bytes[i] & 0xFF);
        }
        return intern(bytes, start, end, hash, tail);
    }

    /** For a caller that has computed the hash and the tail while it looked for the end. */
    Word intern(byte[] bytes, int start, int end, int hash, long tail) {
        @Nullable Word[] table = slots;
        for (int slot = firstSlot(hash, table); ; slot = (slot + 1) & (table.length - 1)) {
            Word word = table[slot];
            if (word == null) {
                return add(
                        slot, new Word(new String(bytes, start, end - start, StandardCharsets.ISO_8859_1), hash, tail));
            }
            if (word.tail == tail && word.hash == hash && sameBeforeTail(word.text, bytes, start, end)) {
                return word;
            }
        }
    }

    private static boolean sameBeforeTail(String text, byte[] bytes, int start, int end) {
        if (text.length() != end - start) {
            return false;
        }
        for (int i = 0; i < text.length() - Long.BYTES; i++) {
            if ((byte) text.charAt(i) != bytes[start + i]) {
                return false;
            }
        }
        return true;
    }

    private Word add(int slot, Word word) {
        slots[slot] = word;
        size++;
        if (size * 3 > slots.length) {
            grow();
        }
        return word;
    }

    private void grow() {
        @Nullable Word[] larger = new Word[slots.length * 4];
        for (Word word : slots) {
            if (word != null) {
                int slot = firstSlot(word.hash, larger);
                while (larger[slot] != null) {
                    slot = (slot + 1) & (larger.length - 1);
                }
                larger[slot] = word;
            }
        }
        slots = larger;
    }

    private static int firstSlot(int hash, @Nullable Word[] table) {
        return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(table.length - 1);
    }
}
