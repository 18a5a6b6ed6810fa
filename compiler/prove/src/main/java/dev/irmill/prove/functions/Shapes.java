package dev.irmill.prove.functions;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.TargetType;
import dev.irmill.ir.Type;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** How a value of some type is taken apart into lanes, and how lanes are joined into one number. */
record Shapes(DataLayout layout) {
    private static final int MOST_LANES = 1024;
    private static final int WIDEST = 1024;

    /** The type of each lane. A token or a piece of metadata has none. */
    List<Type> lanesOf(Type type) {
        List<Type> lanes = new ArrayList<>();
        collect(type, lanes);
        return lanes;
    }

    private void collect(Type type, List<Type> lanes) {
        if (type.isScalable()) {
            throw new Unsupported("a scalable vector");
        }
        if (type.elementCount() > MOST_LANES || lanes.size() > MOST_LANES || type.scalarBits() > WIDEST) {
            throw new Unsupported("a very large value");
        }
        if (type.isVector() || type.isAggregate()) {
            for (int i = 0; i < type.elementCount(); i++) {
                collect(type.elementAt(i), lanes);
            }
        } else if (type.isPointer() || type.scalarBits() != 0) {
            lanes.add(type);
        } else if (type.isSized() || type instanceof TargetType) {
            throw new Unsupported("a value of type " + type);
        }
    }

    /** The bits of a scalar, or of one lane of a vector. */
    int widthOf(Type type) {
        Type scalar = type.scalar();
        if (!scalar.isPointer()) {
            return scalar.scalarBits();
        }
        int width = (int) layout.sizeInBits(scalar);
        if (width != layout.indexBits(scalar) || width > Long.SIZE || layout.isNonIntegral(scalar)) {
            throw new Unsupported("a pointer that is more than an address");
        }
        return width;
    }

    /** The first lane of the member of an aggregate that these indices lead to. */
    int firstLaneOf(Type aggregate, List<Integer> indices) {
        int first = 0;
        Type type = aggregate;
        for (int index : indices) {
            for (int i = 0; i < index; i++) {
                first += lanesOf(type.elementAt(i)).size();
            }
            type = type.elementAt(index);
        }
        return first;
    }

    /** The same bits in lanes of another width. A lane is poison if any that it overlaps is. */
    List<Lane> regroup(List<Lane> lanes, int to) {
        List<Lane> from = inOrderOfSignificance(lanes);
        int width = from.get(0).width();
        List<Lane> result = new ArrayList<>();
        for (int start = 0; start < width * from.size(); start += to) {
            Lane joined = null;
            for (int at = start / width; at * width < start + to; at++) {
                int low = Math.max(start - at * width, 0);
                int high = Math.min(start + to - at * width, width);
                Lane part = new Lane(
                        from.get(at).bits().extract(low, high - low),
                        from.get(at).poison());
                joined = joined == null
                        ? part
                        : part.withBits(part.bits().concat(joined.bits())).poisonedIf(joined.poison());
            }
            result.add(Objects.requireNonNull(joined));
        }
        return inOrderOfSignificance(result);
    }

    private List<Lane> inOrderOfSignificance(List<Lane> lanes) {
        List<Lane> ordered = new ArrayList<>(lanes);
        if (layout.isBigEndian()) {
            Collections.reverse(ordered);
        }
        return ordered;
    }
}
