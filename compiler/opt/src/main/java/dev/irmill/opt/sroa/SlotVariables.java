package dev.irmill.opt.sroa;

import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Expression;
import dev.irmill.ir.debug.Expression.Fragment;
import dev.irmill.ir.debug.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the source variables that are declared in slots, as those are split and promoted. */
final class SlotVariables {
    private static final int MOST_TYPE_LINKS = 64;

    private final Map<Value, Set<DebugRecord>> declares = new HashMap<>();

    SlotVariables(Function function) {
        if (Records.concern(function)) {
            Records.forEach(function, (at, record) -> {
                if (record.isDeclare()
                        && record.describesVariable()
                        && record.values().size() == 1) {
                    note(record.values().get(0).resolve(), record);
                }
            });
        }
    }

    private void note(Value slot, DebugRecord declare) {
        declares.computeIfAbsent(slot, key -> new LinkedHashSet<>()).add(declare);
    }

    boolean areIn(Slot slot) {
        return !declares.isEmpty() && declares.containsKey(slot.alloca);
    }

    /** Declares the part of each variable that a new slot takes over. */
    void split(Slot slot, Instruction home, long start, long size) {
        for (DebugRecord declare : declares.getOrDefault(slot.alloca, Set.of())) {
            Expression part = partOf(declare, slot, start, size);
            if (part != null) {
                DebugRecord record = part.applyTo(declare, DebugRecord.DECLARE, List.of(home));
                note(home, record);
                slot.alloca.addDebugRecord(record);
            }
        }
    }

    /** The records for a slot that comes to hold a value at its start. */
    List<DebugRecord> holding(Slot slot, Value value) {
        long size = slot.alloca.function().module().layout().storeSize(value.type());
        List<DebugRecord> records = new ArrayList<>();
        for (DebugRecord declare : declares.getOrDefault(slot.alloca, Set.of())) {
            Expression part = partOf(declare, slot, 0, Math.min(size, slot.size));
            if (part != null) {
                records.add(part.applyTo(declare, DebugRecord.VALUE, List.of(value)));
            }
        }
        return records;
    }

    /** What some bytes of the slot are of the variable; null if they are none of it, or that cannot be said. */
    private static @Nullable Expression partOf(DebugRecord declare, Slot slot, long start, long size) {
        Expression expression = Expression.of(declare.expression());
        if (expression == null || expression.computed()) {
            return null;
        }
        if (!expression.isPlain()) {
            // Only a slot that holds the variable's address can be followed.
            boolean holdsAddress = expression.operations().size() == 2
                    && expression.operations().get(1).code() == Expression.DEREF;
            return holdsAddress && size == slot.size ? expression : null;
        }
        Fragment held = expression.fragment();
        long bits = held != null ? held.size() : bitsOf(declare.variable().node(), slot.size * Byte.SIZE);
        long from = start * Byte.SIZE;
        long length = Math.min(size * Byte.SIZE, bits - from);
        if (length <= 0) {
            return null;
        }
        return length == bits
                ? expression
                : expression.withFragment(new Fragment((held == null ? 0 : held.offset()) + from, length));
    }

    /** A typedef or a qualifier has the size of what it names. */
    private static long bitsOf(MetadataNode variable, long fallback) {
        MetadataNode type = variable.nodeField("type");
        for (int links = 0; type != null && links < MOST_TYPE_LINKS; links++) {
            if (type.numberField("size") > 0) {
                return type.numberField("size");
            }
            type = type.kind().equals("DIDerivedType") ? type.nodeField("baseType") : null;
        }
        return fallback;
    }
}
