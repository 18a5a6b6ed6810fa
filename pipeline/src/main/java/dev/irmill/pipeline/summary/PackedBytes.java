package dev.irmill.pipeline.summary;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The bytes that {@link TrailCodec} writes, to be read at any place. A name becomes a string when it is first read. */
final class PackedBytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] bytes;
    private final int[] nameStarts;
    private final @Nullable String[] names;

    /** Where the trails start. */
    final int body;

    /** The table of names follows the version. */
    PackedBytes(byte[] bytes) {
        this.bytes = bytes;
        this.nameStarts = new int[(int) numberAt(1)];
        this.names = new String[nameStarts.length];
        int at = skip(1);
        for (int i = 0; i < nameStarts.length; i++) {
            nameStarts[i] = at;
            at = skip(at) + (int) numberAt(at);
        }
        this.body = at;
    }

    /** Most are one byte. */
    long numberAt(int place) {
        return bytes[place] >= 0 ? bytes[place] : longNumberAt(place);
    }

    private long longNumberAt(int place) {
        long value = 0;
        for (int at = place, shift = 0; ; at++, shift += 7) {
            value |= (bytes[at] & 0x7FL) << shift;
            if (bytes[at] >= 0) {
                return value;
            }
        }
    }

    /** The place after a number. */
    int skip(int place) {
        int at = place;
        while (bytes[at] < 0) {
            at++;
        }
        return at + 1;
    }

    /** The place after a count, and that many items of so many numbers each. */
    int skipList(int place, int numbersPerItem) {
        return bytes[place] == 0 ? place + 1 : skipNumbers(place, 1 + numbersPerItem * (int) numberAt(place));
    }

    private int skipNumbers(int place, int count) {
        int at = place;
        for (int left = count; left > 0; at++) {
            left -= bytes[at] >= 0 ? 1 : 0;
        }
        return at;
    }

    long fingerprintAt(int place) {
        return (long) LONGS.get(bytes, place);
    }

    /** The name whose index stands there. */
    String nameAt(int place) {
        int index = (int) numberAt(place);
        String name = names[index];
        return name != null ? name : decode(index);
    }

    private String decode(int index) {
        int start = nameStarts[index];
        String name = new String(bytes, skip(start), (int) numberAt(start), StandardCharsets.UTF_8);
        names[index] = name;
        return name;
    }
}
