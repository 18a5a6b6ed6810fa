package dev.irmill.amdgpu.emulator;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** A wave's memory operations that no wait has yet proved complete. */
final class Counters {
    /** Each kind but the scalar and flat ones completes in the order of issue. */
    enum Kind {
        VECTOR_LOAD,
        VECTOR_STORE,
        SAMPLE,
        LDS,
        SCALAR,
        FLAT_LOAD,
        FLAT_STORE
    }

    /** One operation, and the counters that it still holds. */
    static final class Event {
        final Wave wave;
        final Kind kind;
        final long time;
        final boolean atomic;
        int held;

        Event(Wave wave, Kind kind, long time, boolean atomic) {
            this.wave = wave;
            this.kind = kind;
            this.time = time;
            this.atomic = atomic;
        }

        boolean isPending() {
            return held > 0 && !wave.ended;
        }
    }

    /** The five counters of gfx12. On older processors several of them are one. */
    final Deque<Event> loads = new ArrayDeque<>();

    final Deque<Event> lds = new ArrayDeque<>();
    final Deque<Event> stores;
    final Deque<Event> samples;
    final Deque<Event> scalars;

    Counters(Chip chip) {
        stores = chip.isGfx9() ? loads : new ArrayDeque<>();
        samples = chip.isGfx12() ? new ArrayDeque<>() : loads;
        scalars = chip.isGfx12() ? new ArrayDeque<>() : lds;
    }

    void issue(Event event) {
        List<Deque<Event>> queues = switch (event.kind) {
            case VECTOR_LOAD -> List.of(loads);
            case VECTOR_STORE -> List.of(stores);
            case SAMPLE -> List.of(samples);
            case LDS -> List.of(lds);
            case SCALAR -> List.of(scalars);
            case FLAT_LOAD -> List.of(loads, lds);
            case FLAT_STORE -> List.of(stores, lds);
        };
        event.held = queues.size();
        queues.forEach(queue -> queue.addFirst(event));
    }

    /** Retires what must be complete once the counter is at most this value. */
    static void await(Deque<Event> queue, int count) {
        int later = 0;
        for (Iterator<Event> events = queue.iterator(); events.hasNext(); ) {
            Event event = events.next();
            boolean ordered = isOrdered(event.kind);
            if (count == 0 || (ordered && later >= count)) {
                event.held--;
                events.remove();
            } else if (ordered) {
                later++;
            }
        }
    }

    static boolean isOrdered(Kind kind) {
        return kind != Kind.SCALAR && kind != Kind.FLAT_LOAD && kind != Kind.FLAT_STORE;
    }
}
