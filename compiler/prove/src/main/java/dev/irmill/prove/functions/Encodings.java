package dev.irmill.prove.functions;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Type;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Expr;
import java.util.ArrayList;
import java.util.List;

/** Lays values out as bytes, and reads them back. */
final class Encodings {
    private final Trace trace;
    private final Memory memory;
    private final DataLayout layout;

    Encodings(Trace trace) {
        this.trace = trace;
        this.memory = trace.memory;
        this.layout = trace.shapes.layout();
    }

    /** Padding is undef, and the bits by which a width falls short of whole bytes are zeros. */
    List<Lane> bytesOf(List<Lane> value, Type type) {
        List<Lane> bytes = new ArrayList<>();
        if (isPiecewise(type)) {
            int first = 0;
            for (int i = 0; i < type.elementCount(); i++) {
                pad(bytes, layout.offsetOf(type, i));
                int count = trace.shapes.lanesOf(type.elementAt(i)).size();
                bytes.addAll(bytesOf(value.subList(first, first + count), type.elementAt(i)));
                first += count;
            }
            pad(bytes, layout.storeSize(type));
            return bytes;
        }
        Lane whole = type.isVector()
                ? trace.shapes.regroup(value, (int) layout.sizeInBits(type)).get(0)
                : value.get(0);
        Expr bits = type.isPointer() ? trace.allocations.address(whole) : whole.bits();
        Expr object = type.isPointer() ? whole.pointee() : memory.untagged();
        Lane padded = whole.withBits(bits.resize((int) layout.storeSize(type) * Byte.SIZE, false));
        return trace.shapes.regroup(List.of(padded), Byte.SIZE).stream()
                .map(each -> new Lane(each.bits(), each.poison(), object))
                .toList();
    }

    private void pad(List<Lane> bytes, long size) {
        while (bytes.size() < size) {
            bytes.add(memory.undef());
        }
    }

    /** Whether each element has bytes of its own. */
    private static boolean isPiecewise(Type type) {
        return type.isAggregate() || (type.isVector() && type.scalarBits() % Byte.SIZE == 0);
    }

    List<Lane> load(Memory.Place start, Type type) {
        List<Lane> lanes = new ArrayList<>();
        if (isPiecewise(type)) {
            for (int i = 0; i < type.elementCount(); i++) {
                lanes.addAll(load(start.plus(layout.offsetOf(type, i)), type.elementAt(i)));
            }
            return lanes;
        }
        for (int i = 0; i < layout.storeSize(type); i++) {
            lanes.add(memory.load(start.plus(i)));
            if (!type.isPointer()) {
                memory.firstReads().add(start.plus(i));
            }
        }
        Lane whole = trace.shapes.regroup(lanes, lanes.size() * Byte.SIZE).get(0);
        if (type.isPointer()) {
            return List.of(pointerOf(lanes, whole));
        }
        Expr bits = whole.bits().extract(0, (int) layout.sizeInBits(type));
        Expr hasSpareBits = bits.resize(whole.width(), false).ne(whole.bits());
        return trace.shapes.regroup(List.of(whole.withBits(bits).poisonedIf(hasSpareBits)), type.scalarBits());
    }

    /** Bytes that do not all come from pointers to one object lead to whatever lies at their address. */
    private Lane pointerOf(List<Lane> bytes, Lane address) {
        Expr object = bytes.get(0).pointee();
        Expr tagged = Allocations.byCases(object, memory.untagged()::ne);
        for (Lane each : bytes) {
            tagged = tagged.and(each.pointee().eq(object));
        }
        if (tagged.isFalse()) {
            return trace.pointerTo(address);
        }
        Expr known =
                Allocations.byCases(object, each -> each.equals(memory.untagged()) ? trace.allocations.none() : each);
        Lane pointer = trace.pointerInto(known, address);
        return tagged.isTrue() ? pointer : Lane.pick(tagged, pointer, trace.pointerTo(address));
    }
}
