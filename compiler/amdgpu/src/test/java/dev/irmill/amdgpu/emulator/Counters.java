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

    final Deque<Event> vmcnt = new ArrayDeque<>();
    final Deque<Event> vscnt = new ArrayDeque<>();
    final Deque<Event> lgkmcnt = new ArrayDeque<>();

    void issue(Event event) {
        List<Deque<Event>> queues = switch (event.kind) {
            case VECTOR_LOAD -> List.of(vmcnt);
            case VECTOR_STORE -> List.of(vscnt);
            case LDS, SCALAR -> List.of(lgkmcnt);
            case FLAT_LOAD -> List.of(vmcnt, lgkmcnt);
            case FLAT_STORE -> List.of(vscnt, lgkmcnt);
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
        return kind == Kind.VECTOR_LOAD || kind == Kind.VECTOR_STORE || kind == Kind.LDS;
    }
}
