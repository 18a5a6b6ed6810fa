package dev.irmill.pipeline.summary;

import dev.irmill.ir.log.PassEntry;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A trail's steps as {@link TrailCodec} wrote them. A comparison reads few, so each is unpacked when it is first read. */
final class PackedSteps extends AbstractList<Trail.Step> {
    private final PackedBytes bytes;
    private final int[] starts;
    private final Trail.@Nullable Step[] unpacked;
    private final boolean backEndsHaveBytes;
    private int deletion = -1;

    /** Where what follows the steps starts. */
    final int end;

    /** @param backEndsHaveBytes whether a back end's step ends in a second fingerprint */
    PackedSteps(PackedBytes bytes, int start, boolean backEndsHaveBytes) {
        this.bytes = bytes;
        this.starts = new int[(int) bytes.numberAt(start)];
        this.unpacked = new Trail.Step[starts.length];
        this.backEndsHaveBytes = backEndsHaveBytes;
        int at = bytes.skip(start);
        for (int i = 0; i < starts.length; i++) {
            starts[i] = at;
            int step = bytes.skip(at);
            int size = bytes.skip(step);
            boolean isBackEnd = bytes.numberAt(step) >= PassEntry.BACK_END;
            if (deletion < 0 && !isBackEnd && bytes.numberAt(size) == 0) {
                deletion = i;
            }
            int inlined = bytes.skipList(bytes.skip(size) + Long.BYTES, 2);
            at = bytes.skipList(bytes.skipList(inlined, 1), 2) + (isBackEnd && backEndsHaveBytes ? Long.BYTES : 0);
        }
        this.end = at;
    }

    Trail asTrailOf(String function) {
        return new Trail(function, this, deletion < 0 || function.isEmpty() ? null : get(deletion));
    }

    @Override
    public int size() {
        return starts.length;
    }

    @Override
    public Trail.Step get(int index) {
        Trail.Step step = unpacked[index];
        if (step == null) {
            step = unpack(starts[index]);
            unpacked[index] = step;
        }
        return step;
    }

    private Trail.Step unpack(int pass) {
        int step = bytes.skip(pass);
        int size = bytes.skip(step);
        int fingerprint = bytes.skip(size);
        int rules = fingerprint + Long.BYTES;
        int inlined = bytes.skipList(rules, 2);
        int figures = bytes.skipList(inlined, 1);
        int number = (int) bytes.numberAt(step);
        boolean isBackEnd = number >= PassEntry.BACK_END;
        return new Trail.Step(
                isBackEnd ? PassNames.current(bytes.nameAt(pass)) : bytes.nameAt(pass),
                number,
                (int) bytes.numberAt(size),
                bytes.fingerprintAt(fingerprint),
                countsAt(rules, Math::toIntExact),
                namesAt(inlined),
                countsAt(figures, Long::valueOf),
                isBackEnd && backEndsHaveBytes ? bytes.fingerprintAt(bytes.skipList(figures, 2)) : 0);
    }

    private <T> Map<String, T> countsAt(int list, LongFunction<T> box) {
        int size = (int) bytes.numberAt(list);
        return size == 0 ? Map.of() : new ShortMap<>(bytes, bytes.skip(list), size, box);
    }

    private List<String> namesAt(int list) {
        int size = (int) bytes.numberAt(list);
        if (size == 0) {
            return List.of();
        }
        List<String> names = new ArrayList<>(size);
        for (int at = bytes.skip(list); names.size() < size; at = bytes.skip(at)) {
            names.add(bytes.nameAt(at));
        }
        return names;
    }
}
