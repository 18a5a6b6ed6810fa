package dev.irmill.ir.debug;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.EditJournal;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Brings a function's debug records into the form that passes and back ends rely on, and back into it after edits. */
public final class Records {
    private static final int MOST_SALVAGE_STEPS = 12;
    private static final int FEW_RECORDS = 24;
    private static final int ASSIGN_ID = 3;
    private static final int ASSIGN_ADDRESS = 4;
    private static final int ASSIGN_ADDRESS_EXPRESSION = 5;

    private Records() {}

    /** Whether the function can have any. */
    public static boolean concern(Function function) {
        return function.metadata().has("dbg");
    }

    /** Calls the action for each record, with the instruction that it stands before. */
    public static void forEach(Function function, BiConsumer<Instruction, DebugRecord> action) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                List<DebugRecord> records = at.debugRecords();
                for (int i = 0; i < records.size(); i++) {
                    action.accept(at, records.get(i));
                }
            }
        }
    }

    /** Gives what stands for a value, or null if nothing does. */
    @FunctionalInterface
    public interface Translation {
        @Nullable
        Value of(Value value);
    }

    /** Records of the same variables, for another place. */
    public static List<DebugRecord> translate(List<DebugRecord> records, Function function, Translation translation) {
        List<DebugRecord> translated = records.isEmpty() ? List.of() : new ArrayList<>();
        for (int i = 0; i < records.size(); i++) {
            DebugRecord record = records.get(i);
            if (!record.describesVariable()) {
                continue;
            }
            DebugRecord twin = translate(record, translation);
            if (twin != null || !record.isDeclare()) {
                translated.add(twin != null ? twin : record.unknown(function.types()));
            }
        }
        return translated;
    }

    /** Null if nothing stands for one of its values. */
    private static @Nullable DebugRecord translate(DebugRecord record, Translation translation) {
        Value only = record.onlyValue();
        if (only != null) {
            Value twin = translation.of(only.resolve());
            return twin == null ? null : record.withValue(twin);
        }
        List<Value> values = new ArrayList<>();
        for (Value value : record.values()) {
            Value twin = translation.of(value.resolve());
            if (twin == null) {
                return null;
            }
            values.add(twin);
        }
        return record.withValues(values);
    }

    /** Has each variable at one of these addresses found through the slot that holds the address. */
    public static void declareThrough(Function function, Map<Value, Instruction> holders) {
        Expression indirect = new Expression(
                List.of(Expression.Operation.of(Expression.ARGUMENT, 0), Expression.Operation.of(Expression.DEREF)),
                false,
                null);
        forEach(function, (at, record) -> {
            boolean isPlain = record.isDeclare()
                    && record.describesVariable()
                    && record.values().size() == 1
                    && record.expression().operands().isEmpty();
            Instruction holder = isPlain ? holders.get(record.values().get(0)) : null;
            if (holder != null) {
                List<DebugRecord> records = new ArrayList<>(at.debugRecords());
                records.set(records.indexOf(record), indirect.applyTo(record, DebugRecord.DECLARE, List.of(holder)));
                at.setDebugRecords(records);
            }
        });
    }

    /**
     * Leaves only {@code value} and {@code declare} records. A variable whose assignments LLVM tracked is declared in
     * its slot if all their stores are still there, and else has the values that were assigned until it is in memory.
     */
    public static void normalize(Function function) {
        Set<Metadata> stores = new HashSet<>();
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.metadata().has("DIAssignID")) {
                    stores.add(at.metadata().get("DIAssignID"));
                    at.setMetadata(at.metadata().without("DIAssignID"));
                }
            }
        }
        Set<Metadata> incomplete = new HashSet<>();
        forEach(function, (at, record) -> {
            if (record.kind().equals("assign")
                    && !stores.contains(record.operands().get(ASSIGN_ID))) {
                incomplete.add(record.operands().get(1));
            }
        });
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!describeVariables(at.debugRecords())) {
                    List<DebugRecord> kept = new ArrayList<>(at.debugRecords());
                    kept.replaceAll(
                            record -> record.kind().equals("assign") ? plain(record, function, incomplete) : record);
                    kept.removeIf(record -> !record.describesVariable());
                    at.setDebugRecords(kept);
                }
            }
        }
        settle(function, new EditJournal(false));
    }

    private static boolean describeVariables(List<DebugRecord> records) {
        for (int i = 0; i < records.size(); i++) {
            if (!records.get(i).describesVariable()) {
                return false;
            }
        }
        return true;
    }

    /** The assignment as it is, if it says nothing new. */
    private static DebugRecord plain(DebugRecord assign, Function function, Set<Metadata> incomplete) {
        List<Metadata> parts = assign.operands();
        DebugRecord value = new DebugRecord(
                DebugRecord.VALUE, List.of(parts.get(0), parts.get(1), parts.get(2), assign.location()));
        Value address =
                parts.get(ASSIGN_ADDRESS) instanceof Metadata.Wrapped wrapped ? wrapped.valueIn(function) : null;
        if (!value.describesVariable() || !(address instanceof Local)) {
            return value;
        }
        if (incomplete.contains(parts.get(1))) {
            return value.unknown(function.types());
        }
        boolean isWhole = address.is(Opcode.ALLOCA)
                && value.expression().operands().isEmpty()
                && parts.get(ASSIGN_ADDRESS_EXPRESSION) instanceof MetadataNode offset
                && offset.operands().isEmpty();
        return isWhole ? value.with(DebugRecord.DECLARE, List.of(address), false, value.expression()) : assign;
    }

    /** Makes each record name only values that exist and that mean what they did, and drops those without effect. */
    public static void settle(Function function, EditJournal journal) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                List<DebugRecord> records = at.debugRecords();
                if (!records.isEmpty() && !(at.hasDistinctRecords() && areCurrent(records, function, journal))) {
                    at.setDistinctRecords(settle(records, function, journal));
                }
            }
        }
    }

    private static boolean areCurrent(List<DebugRecord> records, Function function, EditJournal journal) {
        for (int i = 0; i < records.size(); i++) {
            DebugRecord record = records.get(i);
            if (!record.describesVariable() || !record.equals(current(record, function, journal))) {
                return false;
            }
        }
        return true;
    }

    private static List<DebugRecord> settle(List<DebugRecord> records, Function function, EditJournal journal) {
        List<DebugRecord> kept = new ArrayList<>(records.size());
        Set<DebugRecord.Subject> assignedLater = records.size() > FEW_RECORDS ? new HashSet<>() : null;
        for (int i = records.size() - 1; i >= 0; i--) {
            DebugRecord record = records.get(i);
            if (!record.describesVariable()) {
                kept.addAll(record.kind().equals(EditJournal.ERASED_WRITE) ? List.of() : List.of(record));
            } else if (assignedLater != null ? assignedLater.add(record.subject()) : !isAssignedLater(records, i)) {
                DebugRecord current = current(record, function, journal);
                if (current != null || !record.isDeclare()) {
                    kept.add(current != null ? current : record.unknown(function.types()));
                }
            }
        }
        Collections.reverse(kept);
        return kept;
    }

    private static boolean isAssignedLater(List<DebugRecord> records, int index) {
        DebugRecord record = records.get(index);
        for (int i = index + 1; i < records.size(); i++) {
            if (records.get(i).describesVariable() && record.hasSubjectOf(records.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** Null if what it names is lost. */
    private static @Nullable DebugRecord current(DebugRecord record, Function function, EditJournal journal) {
        Value only = record.onlyValue();
        if (only != null && only.resolve() == only && !journal.isAltered(only)) {
            if (only instanceof Instruction named && !named.isErased()) {
                return named.function() == function ? record : null;
            }
            if (only instanceof Argument || only instanceof ConstantInt) {
                return exists(only, function) ? record : null;
            }
            if (only instanceof Poison) {
                return isUnknown(record) ? record : null;
            }
        }
        return salvage(record, function, journal);
    }

    private static @Nullable DebugRecord salvage(DebugRecord record, Function function, EditJournal journal) {
        DebugRecord current = record;
        for (int step = 0; current != null && step < MOST_SALVAGE_STEPS; step++) {
            List<Value> values = new ArrayList<>(current.values());
            int erased = -1;
            for (int i = 0; i < values.size(); i++) {
                Value value = values.get(i).resolve();
                if (value.type() != values.get(i).type()
                        || journal.isAltered(value)
                        || journal.isAltered(values.get(i))) {
                    return null;
                }
                values.set(i, value);
                if (value instanceof Instruction instruction && instruction.isErased()) {
                    erased = i;
                } else if (!exists(value, function)
                        || (value instanceof Constant constant && constant.isUndefOrPoison() && !isUnknown(current))) {
                    return null;
                }
            }
            current = values.equals(current.values()) ? current : current.withValues(values);
            if (erased < 0) {
                return values.isEmpty() ? null : current;
            }
            current = Salvage.of(
                    current,
                    erased,
                    (Instruction) values.get(erased),
                    function.module().layout());
        }
        return null;
    }

    private static boolean isUnknown(DebugRecord record) {
        return !record.isDeclare()
                && record.onlyValue() != null
                && record.expression().operandCount() == record.fragment().size();
    }

    private static boolean exists(Value value, Function function) {
        if (value instanceof Argument argument) {
            // A back end may have given the body other arguments.
            return argument.index() < function.arguments().size() && function.argument(argument.index()) == argument;
        }
        return new Metadata.Wrapped(value).valueIn(function) == value;
    }
}
