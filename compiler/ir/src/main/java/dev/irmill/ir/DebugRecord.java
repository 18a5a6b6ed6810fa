package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record such as {@code #dbg_value(i32 %x, !1, !DIExpression(), !2)}. It never counts as a use.
 *
 * <p>A {@code value} says what a source variable holds from here on, and with poison that this is not known. A {@code
 * declare} gives a variable's address. The methods on their parts are for those that {@link #describesVariable}.
 */
public final class DebugRecord {
    public static final String VALUE = "value";
    public static final String DECLARE = "declare";

    private static final String LIST = "DIArgList";
    private static final String FRAGMENT = "DW_OP_LLVM_fragment";
    private static final String INLINED_AT = "inlinedAt";
    private static final int FRAGMENT_WORDS = 3;
    private static final int USUAL_OPERANDS = 4;

    /** A {@code DILocalVariable} in one inlined copy of its function. */
    public record Variable(MetadataNode node, @Nullable MetadataNode inlinedAt) {}

    /** A part of a variable, as records of one kind speak of it. Of two such records in a row, the later holds. */
    public static final class Subject {
        private final DebugRecord record;

        private Subject(DebugRecord record) {
            this.record = record;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Subject that && record.hasSubjectOf(that.record);
        }

        @Override
        public int hashCode() {
            return record.second.hashCode()
                    + Objects.hashCode(record.inlinedAt)
                    + record.fragment().hashCode();
        }
    }

    // Inlining makes records by the hundred thousand, so one of the usual four operands is a single object.
    private final String kind;

    /** The first operand, or the value that it wraps. */
    private final Object first;

    private final Metadata second;
    private final Metadata third;
    private final Metadata last;

    /** Null if there are four. */
    private final @Nullable List<Metadata> unusualOperands;

    // Found when they are first asked for, since a reader makes a record before it has defined the nodes.
    private boolean describesVariable;
    private @Nullable MetadataNode inlinedAt;

    /**
     * @param kind {@code value}, {@code declare}, {@code declare_value}, {@code assign} or {@code label}
     * @param operands all of them, the source location last
     */
    public DebugRecord(String kind, List<Metadata> operands) {
        int count = operands.size();
        this.kind = kind;
        first = count > 0 ? unwrap(operands.get(0)) : Metadata.NULL;
        second = count > 1 ? operands.get(1) : Metadata.NULL;
        third = count > 2 ? operands.get(2) : Metadata.NULL;
        last = count > 0 ? operands.get(count - 1) : Metadata.NULL;
        unusualOperands = count == USUAL_OPERANDS ? null : List.copyOf(operands);
    }

    /** A record of the same variable as one that describes it. */
    private DebugRecord(DebugRecord model, String kind, Object first, MetadataNode expression, MetadataNode location) {
        this.kind = kind;
        this.first = first;
        second = model.second;
        third = expression;
        last = location;
        unusualOperands = null;
        describesVariable = model.describesVariable;
        inlinedAt = location == model.last ? model.inlinedAt : location.nodeField(INLINED_AT);
    }

    private static Object unwrap(Metadata operand) {
        return operand instanceof Metadata.Wrapped wrapped ? wrapped.value() : operand;
    }

    public String kind() {
        return kind;
    }

    public List<Metadata> operands() {
        if (unusualOperands != null) {
            return unusualOperands;
        }
        return List.of(
                first instanceof Value value ? new Metadata.Wrapped(value) : (Metadata) first, second, third, last);
    }

    /** Whether this is a well-formed {@code value} or {@code declare}. */
    public boolean describesVariable() {
        return describesVariable || findVariable();
    }

    private boolean findVariable() {
        boolean found = (kind.equals(VALUE) || isDeclare())
                && isNode(second, "DILocalVariable")
                && isNode(third, "DIExpression")
                && isNode(last, "DILocation");
        inlinedAt = found ? location().nodeField(INLINED_AT) : null;
        describesVariable = found;
        return found;
    }

    private void requireVariable() {
        if (!describesVariable()) {
            throw new IllegalStateException("the record describes no variable");
        }
    }

    public Subject subject() {
        requireVariable();
        return new Subject(this);
    }

    /** Whether both have one {@link Subject}. Each must have said that it describes a variable. */
    public boolean hasSubjectOf(DebugRecord other) {
        return second == other.second
                && inlinedAt == other.inlinedAt
                && isDeclare() == other.isDeclare()
                && (third == other.third || fragment().equals(other.fragment()));
    }

    private static boolean isNode(Object operand, String wanted) {
        return operand instanceof MetadataNode node && node.kind().equals(wanted);
    }

    public boolean isDeclare() {
        return kind.equals(DECLARE);
    }

    public Variable variable() {
        requireVariable();
        return new Variable((MetadataNode) second, inlinedAt);
    }

    public MetadataNode expression() {
        return (MetadataNode) third;
    }

    public MetadataNode location() {
        return (MetadataNode) last;
    }

    /** The value that the expression starts from; null if it names its values from a list. */
    public @Nullable Value onlyValue() {
        return first instanceof Value value ? value : null;
    }

    /** The values as they were given. Each may since have been replaced or erased. */
    public List<Value> values() {
        if (first instanceof Value value) {
            return List.of(value);
        }
        List<Value> values = new ArrayList<>();
        for (Metadata listed : isNode(first, LIST) ? ((MetadataNode) first).operands() : List.<Metadata>of()) {
            if (listed instanceof Metadata.Wrapped wrapped) {
                values.add(wrapped.value());
            }
        }
        return values;
    }

    /** The same with another only value. */
    public DebugRecord withValue(Value value) {
        return value == first ? this : new DebugRecord(this, kind, value, expression(), location());
    }

    /** The same with as many other values. */
    public DebugRecord withValues(List<Value> values) {
        return with(kind, values, !(first instanceof Value), expression());
    }

    /**
     * @param newKind {@link #VALUE} or {@link #DECLARE}
     * @param listed whether the expression names each value by its index, and does not start from the only one
     */
    public DebugRecord with(String newKind, List<Value> values, boolean listed, MetadataNode expression) {
        if (!listed) {
            return new DebugRecord(this, newKind, values.get(0), expression, location());
        }
        List<Metadata> wrapped = new ArrayList<>();
        values.forEach(value -> wrapped.add(new Metadata.Wrapped(value)));
        MetadataNode list = new MetadataNode().define(LIST, false, List.of(), wrapped);
        return new DebugRecord(this, newKind, list, expression, location());
    }

    public DebugRecord at(MetadataNode location) {
        return new DebugRecord(this, kind, first, expression(), location);
    }

    /** The words that end the expression if it speaks of a part of the variable; else none. */
    public List<Metadata> fragment() {
        MetadataNode expression = expression();
        int start = expression.operandCount() - FRAGMENT_WORDS;
        boolean isPart = start >= 0
                && expression.operand(start) instanceof Metadata.Literal word
                && word.spelling().equals(FRAGMENT);
        return isPart ? expression.operands().subList(start, start + FRAGMENT_WORDS) : List.of();
    }

    /** A record that the same part of the same variable is not known. */
    public DebugRecord unknown(Types types) {
        List<Metadata> fragment = fragment();
        MetadataNode expression = fragment.size() == expression().operandCount()
                ? expression()
                : new MetadataNode().define("DIExpression", false, List.of(), fragment);
        return with(VALUE, List.of(types.i32().poison()), false, expression);
    }

    /** One list after the other. */
    public static List<DebugRecord> join(List<DebugRecord> first, List<DebugRecord> second) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        List<DebugRecord> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return both;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof DebugRecord that
                        && kind.equals(that.kind)
                        && first.equals(that.first)
                        && second.equals(that.second)
                        && third.equals(that.third)
                        && last.equals(that.last)
                        && Objects.equals(unusualOperands, that.unusualOperands));
    }

    @Override
    public int hashCode() {
        return second.hashCode() + third.hashCode() + last.hashCode();
    }
}
