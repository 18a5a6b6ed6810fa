package dev.irmill.opt.memory;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A {@code !tbaa} access tag: a scalar at an offset in a base type.
 *
 * <p>Going from the base type to the field at that offset, on to that field's field, and from the scalar up through
 * {@code char} to the root, gives a path of types. Two accesses can overlap only if one's base type lies on the other's
 * path, at the same offset.
 */
public final class TypeTag {
    private static final int MAX_PATH = 32;

    /** The tags of one module, each worked out once. */
    static final class Table {
        private final Map<MetadataNode, TypeTag> tags = new ConcurrentHashMap<>();

        TypeTag of(MetadataNode node) {
            TypeTag known = tags.get(node);
            return known != null ? known : tags.computeIfAbsent(node, TypeTag::new);
        }
    }

    /** Empty for a tag in a form that is not understood, which may overlap anything. */
    private final MetadataNode[] path;

    private final long[] offsets = new long[MAX_PATH];
    private final boolean wholeBase;

    private TypeTag(MetadataNode tag) {
        List<MetadataNode> types = new ArrayList<>();
        ConstantInt start = tag.intAt(2);
        long offset = start == null ? 0 : start.signed();
        MetadataNode type = start == null ? null : tag.nodeAt(0);
        while (type != null) {
            if (types.size() == MAX_PATH || type.textAt(0) == null) {
                types.clear();
                break;
            }
            offsets[types.size()] = offset;
            types.add(type);
            int field = 1;
            while (type.intAt(field + 3) != null && offsetAt(type, field + 2) <= offset) {
                field += 2;
            }
            offset -= offsetAt(type, field);
            type = type.nodeAt(field);
        }
        // An empty struct ends the path without being the root.
        path = types.contains(tag.nodeAt(1)) ? types.toArray(new MetadataNode[0]) : new MetadataNode[0];
        wholeBase = tag.nodeAt(0) == tag.nodeAt(1);
    }

    private static long offsetAt(MetadataNode type, int field) {
        ConstantInt offset = type.intAt(field + 1);
        return offset == null ? 0 : offset.signed();
    }

    /** Whether two accesses name the same type. A store that names another gives its memory that type. */
    public static boolean areSame(Instruction first, Instruction second) {
        return first.metadata().get("tbaa") == second.metadata().get("tbaa");
    }

    boolean mayOverlap(TypeTag other) {
        if (this == other || path.length == 0 || other.path.length == 0) {
            return true;
        }
        return !isSameType(path[path.length - 1], other.path[other.path.length - 1])
                || reaches(other)
                || other.reaches(this);
    }

    private boolean reaches(TypeTag other) {
        for (int i = 0; i < path.length; i++) {
            if (isSameType(path[i], other.path[0])) {
                return offsets[i] == other.offsets[0] || wholeBase || other.wholeBase;
            }
        }
        return false;
    }

    /** A file may spell one type as two equal nodes. Namesakes that differ can then still overlap. */
    private static boolean isSameType(MetadataNode first, MetadataNode second) {
        return first == second
                || (first.operands().size() == second.operands().size()
                        && first.operands().get(0).equals(second.operands().get(0))
                        && isAlike(first, second));
    }

    private static boolean isAlike(MetadataNode first, MetadataNode second) {
        for (int i = 1; i < first.operands().size(); i++) {
            if (first.intAt(i) != second.intAt(i)) {
                return false;
            }
        }
        return true;
    }
}
