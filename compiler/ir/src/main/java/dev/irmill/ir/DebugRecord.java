package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record such as {@code #dbg_value(i32 %x, !1, !DIExpression(), !2)}. It never counts as a use.
 *
 * <p>A {@code value} says what a source variable holds from here on, and with poison that this is not known. A {@code
 * declare} gives a variable's address. The methods on their parts are for those that {@link #describesVariable}.
 *
 * @param kind {@code value}, {@code declare}, {@code declare_value}, {@code assign} or {@code label}
 * @param operands all of them, the source location last
 */
public record DebugRecord(String kind, List<Metadata> operands) {
    public static final String VALUE = "value";
    public static final String DECLARE = "declare";

    private static final String LIST = "DIArgList";
    private static final String FRAGMENT = "DW_OP_LLVM_fragment";
    private static final int FRAGMENT_WORDS = 3;

    /** A {@code DILocalVariable} in one inlined copy of its function. */
    public record Variable(MetadataNode node, @Nullable MetadataNode inlinedAt) {}

    /** Whether this is a well-formed {@code value} or {@code declare}. */
    public boolean describesVariable() {
        return (kind.equals(VALUE) || isDeclare())
                && isNode(1, "DILocalVariable")
                && isNode(2, "DIExpression")
                && isNode(3, "DILocation");
    }

    private boolean isNode(int index, String wanted) {
        return operands.get(index) instanceof MetadataNode node && node.kind().equals(wanted);
    }

    public boolean isDeclare() {
        return kind.equals(DECLARE);
    }

    public Variable variable() {
        return new Variable((MetadataNode) operands.get(1), location().nodeField("inlinedAt"));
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
        return new DebugRecord(newKind, List.of(first, operands.get(1), expression, location()));
    }

    public DebugRecord at(MetadataNode location) {
        return new DebugRecord(kind, List.of(operands.get(0), operands.get(1), operands.get(2), location));
    }

    /** The words that end the expression if it speaks of a part of the variable; else none. */
    public List<Metadata> fragment() {
        List<Metadata> words = expression().operands();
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
}
