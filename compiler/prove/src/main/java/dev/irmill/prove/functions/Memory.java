package dev.irmill.prove.functions;

import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Sort;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Memory as the list of all writes, each under the condition that its block is reached. A byte is read by going back
 * through the list, and most writes drop out on the spot because objects or offsets plainly differ.
 *
 * <p>A byte is a {@link Lane} of 8 bits. If it is part of a pointer it has the address's bits and the pointer's object.
 */
final class Memory {
    static final int OFFSET_BITS = Long.SIZE;
    private static final int LARGEST_CONSTANT = 4096;

    private final Trace trace;
    private final List<Write> writes = new ArrayList<>();
    private final List<Place> written = new ArrayList<>();
    private final Set<Place> firstReads = new LinkedHashSet<>();
    private final Map<Expr, Supplier<List<Lane>>> constants = new LinkedHashMap<>();
    private final Map<Expr, List<Lane>> constantBytes = new HashMap<>();

    /** The address of a byte. */
    record Place(Expr object, Expr offset) {
        static Place of(Lane pointer) {
            return new Place(pointer.pointee(), pointer.bits().resize(OFFSET_BITS, false));
        }

        Place plus(long distance) {
            return new Place(object, offset.add(distance));
        }
    }

    /** Some bytes that change together. */
    interface Change {
        Expr covers(Place place);

        Lane byteAt(Place place);
    }

    private record Write(Expr path, Change change) {}

    /** @param bytes gives the byte at each distance from the start */
    private record Range(Place start, Expr length, java.util.function.Function<Expr, Lane> bytes) implements Change {
        @Override
        public Expr covers(Place place) {
            Expr sameObject = Allocations.byCases(place.object(), start.object()::eq);
            return sameObject.isFalse()
                    ? sameObject
                    : sameObject.and(distance(place).ult(length));
        }

        @Override
        public Lane byteAt(Place place) {
            return bytes.apply(distance(place));
        }

        private Expr distance(Place place) {
            return place.offset().sub(start.offset());
        }
    }

    Memory(Trace trace) {
        this.trace = trace;
    }

    /** The object of a byte that is no part of a pointer. */
    Expr untagged() {
        return trace.pool.bits(Allocations.NUMBER_BITS, -1);
    }

    Lane plain(Lane data) {
        return new Lane(data.bits(), data.poison(), untagged());
    }

    Lane undef() {
        return plain(Lane.of(trace.choices.undef(Byte.SIZE)));
    }

    int writeCount() {
        return writes.size();
    }

    /** The bytes that stores have written. */
    List<Place> written() {
        return written;
    }

    /** The places at which numbers were read that may be the caller's. */
    Set<Place> firstReads() {
        return firstReads;
    }

    /** Says what an object always holds. The bytes are made when they are first read. */
    void addConstant(Expr object, long size, Supplier<List<Lane>> bytes) {
        if (size > 0 && size <= LARGEST_CONSTANT) {
            constants.putIfAbsent(object, bytes);
        }
    }

    boolean isConstant(Expr object) {
        return constants.containsKey(object);
    }

    void apply(Change change) {
        writes.add(new Write(trace.path, change));
    }

    void store(Place start, List<Lane> bytes) {
        apply(new Range(start, start.offset().like(bytes.size()), distance -> among(bytes, distance)));
        for (int i = 0; i < bytes.size(); i++) {
            written.add(start.plus(i));
        }
    }

    void fill(Place start, Expr length, Supplier<Lane> value) {
        apply(new Range(start, length.resize(OFFSET_BITS, false), distance -> value.get()));
    }

    void copy(Place to, Place from, Expr length) {
        int before = writes.size();
        apply(new Range(
                to,
                length.resize(OFFSET_BITS, false),
                distance -> read(new Place(from.object(), from.offset().add(distance)), before, false)));
    }

    /** One of some bytes, for an index that is in range. */
    private static Lane among(List<Lane> bytes, Expr index) {
        if (bytes.size() == 1) {
            return bytes.get(0);
        }
        int half = Integer.highestOneBit(bytes.size() - 1);
        Expr upper = index.bit(Integer.numberOfTrailingZeros(half));
        List<Lane> high = bytes.subList(half, bytes.size());
        if (upper.isConstant()) {
            return among(upper.isTrue() ? high : bytes.subList(0, half), index);
        }
        return Lane.pick(upper, among(high, index), among(bytes.subList(0, half), index));
    }

    /** A byte as the present block sees it. */
    Lane load(Place place) {
        return read(place, writes.size(), true);
    }

    /** A byte after so many writes. */
    Lane read(Place place, int count, boolean inPresentBlock) {
        Lane value = null;
        Deque<Map.Entry<Expr, Lane>> candidates = new ArrayDeque<>();
        for (int i = count - 1; i >= 0 && value == null && !constants.containsKey(place.object()); i--) {
            Write write = writes.get(i);
            Expr hit = (inPresentBlock ? trace.given(write.path()) : write.path())
                    .and(write.change().covers(place));
            if (hit.isTrue()) {
                value = write.change().byteAt(place);
            } else if (!hit.isFalse()) {
                candidates.push(Map.entry(hit, write.change().byteAt(place)));
            }
        }
        value = value != null ? value : initial(place);
        for (Map.Entry<Expr, Lane> candidate : candidates) {
            value = Lane.pick(candidate.getKey(), candidate.getValue(), value);
        }
        return value;
    }

    private Lane initial(Place place) {
        Expr object = place.object();
        if (object.op() == Op.ITE) {
            return Lane.pick(
                    object.operand(0),
                    initial(new Place(object.operand(1), place.offset())),
                    initial(new Place(object.operand(2), place.offset())));
        }
        Supplier<List<Lane>> constant = constants.get(object);
        if (constant != null) {
            return among(constantBytes.computeIfAbsent(object, unused -> constant.get()), place.offset());
        }
        return unknownByte("memory", object, place.offset());
    }

    /** What the caller left at a place. */
    Lane callersByte(Place place) {
        return unknownByte("memory", place.object(), place.offset());
    }

    Lane unknownByte(String name, Expr... operands) {
        Expr bits = trace.pool.unknown(name, Sort.bits(Byte.SIZE), operands);
        return plain(new Lane(bits, trace.pool.unknown("poison " + name, Sort.BOOL, operands)));
    }
}
