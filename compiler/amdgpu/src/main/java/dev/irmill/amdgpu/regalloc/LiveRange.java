package dev.irmill.amdgpu.regalloc;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where one 32-bit register is in use, as disjoint segments of positions, each with the value that it holds there. */
final class LiveRange {
    /** The end is exclusive. */
    record Segment(int start, int end, int value) {}

    private final TreeMap<Integer, Segment> segments = new TreeMap<>();

    Collection<Segment> segments() {
        return segments.values();
    }

    /** The start and the end of each segment, in order. */
    int[] bounds() {
        int[] bounds = new int[2 * segments.size()];
        int next = 0;
        for (Segment segment : segments()) {
            bounds[next++] = segment.start;
            bounds[next++] = segment.end;
        }
        return bounds;
    }

    /** Adds a segment. Any that it overlaps must hold the same value. Neighbours with one value become one. */
    void add(Segment segment) {
        int start = segment.start;
        int end = segment.end;
        Segment following = segments.get(end);
        if (following != null && following.value == segment.value) {
            segments.remove(end);
            end = following.end;
        }
        Segment other = lastBefore(segment.end);
        while (other != null && (other.end > start || (other.end == start && other.value == segment.value))) {
            segments.remove(other.start);
            start = Math.min(start, other.start);
            end = Math.max(end, other.end);
            other = lastBefore(other.start);
        }
        segments.put(start, new Segment(start, end, segment.value));
    }

    private @Nullable Segment lastBefore(int position) {
        Map.Entry<Integer, Segment> entry = segments.lowerEntry(position);
        return entry == null ? null : entry.getValue();
    }

    /** Whether the two hold different values at any position. */
    boolean conflictsWith(LiveRange other) {
        if (other.segments.size() > segments.size()) {
            return other.conflictsWith(this);
        }
        for (Segment segment : other.segments()) {
            for (Segment own = lastBefore(segment.end);
                    own != null && own.end > segment.start;
                    own = lastBefore(own.start)) {
                if (own.value != segment.value) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The range of both. Neither may be used afterwards. */
    LiveRange union(LiveRange other) {
        if (other.segments.size() > segments.size()) {
            return other.union(this);
        }
        other.segments().forEach(this::add);
        return this;
    }
}
