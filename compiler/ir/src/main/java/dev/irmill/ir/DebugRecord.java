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
    private static final int FRAGMENT_WORDS = 3;

    /** A {@code DILocalVariable} in one inlined copy of its function. */
    public record Variable(MetadataNode node, @Nullable MetadataNode inlinedAt) {}

    /** A part of a variable, as records of one kind speak of it. Of two such records in a row, the later holds. */
    public static final class Subject {
        private final boolean isDeclare;
        private final Variable variable;
        private final List<Metadata> fragment;

        private Subject(DebugRecord record) {
            isDeclare = record.isDeclare();
            variable = new Variable(
                    (MetadataNode) record.operands.get(1), record.location().nodeField("inlinedAt"));
            fragment = fragmentOf(record.expression());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Subject that
                    && variable.node() == that.variable.node()
                    && variable.inlinedAt() == that.variable.inlinedAt()
                    && isDeclare == that.isDeclare
                    && fragment.equals(that.fragment);
        }

        @Override
        public int hashCode() {
            return variable.node().hashCode() + Objects.hashCode(variable.inlinedAt()) + fragment.hashCode();
        }
    }

    private final String kind;
    private final List<Metadata> operands;

    /** Found when it is first asked for, since a reader makes a record before it has defined the nodes. */
    private @Nullable Subject subject;

    /**
     * @param kind {@code value}, {@code declare}, {@code declare_value}, {@code assign} or {@code label}
     * @param operands all of them, the source location last
     */
    public DebugRecord(String kind, List<Metadata> operands) {
        this.kind = kind;
        this.operands = operands;
    }

    public String kind() {
        return kind;
    }

    public List<Metadata> operands() {
        return operands;
    }

    /** Whether this is a well-formed {@code value} or {@code declare}. */
    public boolean describesVariable() {
        if (subject == null
                && (kind.equals(VALUE) || isDeclare())
                && isNode(1, "DILocalVariable")
                && isNode(2, "DIExpression")
                && isNode(3, "DILocation")) {
            subject = new Subject(this);
        }
        return subject != null;
    }

    public Subject subject() {
        return Objects.requireNonNull(describesVariable() ? subject : null, "the record describes no variable");
    }

    private boolean isNode(int index, String wanted) {
        return operands.get(index) instanceof MetadataNode node && node.kind().equals(wanted);
    }

    public boolean isDeclare() {
        return kind.equals(DECLARE);
    }

    public Variable variable() {
        return subject().variable;
    }

    public MetadataNode expression() {
        return (MetadataNode) operands.get(2);
    }

    public MetadataNode location() {
        return (MetadataNode) operands.get(operands.size() - 1);
    }

    /** The values as they were given. Each may since have been replaced or erased. */
    public List<Value> values() {
        if (operands.get(0) instanceof Metadata.Wrapped wrapped) {
            return List.of(wrapped.value());
        }
        List<Value> values = new ArrayList<>();
        for (Metadata listed : isNode(0, LIST) ? ((MetadataNode) operands.get(0)).operands() : List.<Metadata>of()) {
            if (listed instanceof Metadata.Wrapped wrapped) {
                values.add(wrapped.value());
            }
        }
        return values;
    }

    /** The same with as many other values. */
    public DebugRecord withValues(List<Value> values) {
        return with(kind, values, !(operands.get(0) instanceof Metadata.Wrapped), expression());
    }

    /** @param listed whether the expression names each value by its index, and does not start from the only one */
    public DebugRecord with(String newKind, List<Value> values, boolean listed, MetadataNode expression) {
        List<Metadata> wrapped = new ArrayList<>();
        values.forEach(value -> wrapped.add(new Metadata.Wrapped(value)));
        Metadata first = listed ? new MetadataNode().define(LIST, false, List.of(), wrapped) : wrapped.get(0);
        DebugRecord changed = new DebugRecord(newKind, List.of(first, operands.get(1), expression, location()));
        changed.subject = newKind.equals(kind) && expression == expression() ? subject : null;
        return changed;
    }

    public DebugRecord at(MetadataNode location) {
        return new DebugRecord(kind, List.of(operands.get(0), operands.get(1), operands.get(2), location));
    }

    /** The words that end the expression if it speaks of a part of the variable; else none. */
    public List<Metadata> fragment() {
        return subject().fragment;
    }

    private static List<Metadata> fragmentOf(MetadataNode expression) {
        List<Metadata> words = expression.operands();
        int start = words.size() - FRAGMENT_WORDS;
        boolean isPart = start >= 0
                && words.get(start) instanceof Metadata.Literal word
                && word.spelling().equals(FRAGMENT);
        return isPart ? words.subList(start, words.size()) : List.of();
    }

    /** A record that the same part of the same variable is not known. */
    public DebugRecord unknown(Types types) {
        List<Metadata> fragment = fragment();
        MetadataNode expression = fragment.size() == expression().operands().size()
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
                || (other instanceof DebugRecord that && kind.equals(that.kind) && operands.equals(that.operands));
    }

    @Override
    public int hashCode() {
        return operands.hashCode();
    }
}
