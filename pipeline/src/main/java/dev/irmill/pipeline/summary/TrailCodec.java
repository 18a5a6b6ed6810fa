package dev.irmill.pipeline.summary;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Packs trails to about an eighth of the size of their log, in a form that is quick to read.
 *
 * <p>The bytes are a version, a table of all names, and the trails, with numbers as LEB128 and names as indices. They
 * are only ever a shortcut: a reader that meets an unknown version, or none, goes back to the log.
 */
public final class TrailCodec {
    private static final int VERSION = 2;

    /** Its back ends' steps have no fingerprint of the bytes alone. */
    private static final int FIRST_VERSION = 1;

    private TrailCodec() {}

    public static byte[] encode(List<Trail> trails) {
        Map<String, Integer> names = new LinkedHashMap<>();
        Writer body = new Writer(names);
        body.number(trails.size());
        trails.forEach(body::trail);

        Writer head = new Writer(names);
        head.number(VERSION);
        head.number(names.size());
        names.keySet().forEach(head::text);
        return ByteBuffer.allocate(head.out.position() + body.out.position())
                .put(head.out.flip())
                .put(body.out.flip())
                .array();
    }

    /** The trails; null if the bytes are empty or of an unknown version. */
    public static @Nullable List<Trail> decode(byte[] bytes) {
        if (bytes.length == 0 || bytes[0] < FIRST_VERSION || bytes[0] > VERSION) {
            return null;
        }
        PackedBytes packed = new PackedBytes(bytes);
        Trail[] trails = new Trail[(int) packed.numberAt(packed.body)];
        int name = packed.skip(packed.body);
        for (int i = 0; i < trails.length; i++) {
            PackedSteps steps = new PackedSteps(packed, packed.skip(name), bytes[0] != FIRST_VERSION);
            trails[i] = steps.asTrailOf(packed.nameAt(name));
            name = steps.end;
        }
        return Arrays.asList(trails);
    }

    private static final class Writer {
        private static final int LONGEST_NUMBER = 10;

        private final Map<String, Integer> names;
        private ByteBuffer out = ByteBuffer.allocate(1024);

        Writer(Map<String, Integer> names) {
            this.names = names;
        }

        void trail(Trail trail) {
            name(trail.function());
            number(trail.steps().size());
            for (Trail.Step step : trail.steps()) {
                name(step.pass());
                number(step.step());
                number(step.size());
                reserve(Long.BYTES).putLong(step.fingerprint());
                counts(step.rules());
                number(step.inlined().size());
                step.inlined().forEach(this::name);
                counts(step.figures());
                if (step.isBackEnd()) {
                    reserve(Long.BYTES).putLong(step.bytesFingerprint());
                }
            }
        }

        private void counts(Map<String, ? extends Number> counts) {
            number(counts.size());
            counts.forEach((name, count) -> {
                name(name);
                number(count.longValue());
            });
        }

        private void name(String name) {
            number(names.computeIfAbsent(name, unused -> names.size()));
        }

        void text(String text) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            number(bytes.length);
            reserve(bytes.length).put(bytes);
        }

        void number(long value) {
            reserve(LONGEST_NUMBER);
            long rest = value;
            for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
                out.put((byte) (rest | 0x80));
            }
            out.put((byte) rest);
        }

        private ByteBuffer reserve(int bytes) {
            if (out.remaining() < bytes) {
                out = ByteBuffer.allocate(out.capacity() * 2 + bytes).put(out.flip());
            }
            return out;
        }
    }
}
