package dev.irmill.ir;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A tuple such as {@code !{!1, i32 2}}, or a specialized node such as {@code !DILocation(line: 3, scope: !5)}. Nodes
 * can form cycles, so one is made empty and defined later.
 */
public final class MetadataNode implements Metadata {
    private static final Metadata[] NO_OPERANDS = {};

    /** Nodes are keys by the million, and the JVM's own identity hash is slow the first time it is asked for. */
    private final int hash = ThreadLocalRandom.current().nextInt();

    private String kind = "";
    private boolean distinct;
    private FieldNames fieldNames = FieldNames.NONE;
    private Metadata[] operands = NO_OPERANDS;

    public static MetadataNode tuple(List<? extends Metadata> operands) {
        return new MetadataNode().define("", false, List.of(), operands);
    }

    /**
     * Sets the contents, and returns this node.
     *
     * @param kind such as {@code DILocation}; empty for a tuple
     * @param fieldNames one for each operand; none for a tuple, a {@code DIExpression} or a {@code DIArgList}
     */
    public MetadataNode define(
            String kind, boolean distinct, List<String> fieldNames, List<? extends Metadata> operands) {
        Metadata[] copies = operands.isEmpty() ? NO_OPERANDS : operands.toArray(new Metadata[operands.size()]);
        return define(kind, distinct, FieldNames.of(fieldNames), copies);
    }

    private MetadataNode define(String kind, boolean distinct, FieldNames fieldNames, Metadata[] operands) {
        this.kind = kind;
        this.distinct = distinct;
        this.fieldNames = fieldNames;
        this.operands = operands;
        return this;
    }

    public String kind() {
        return kind;
    }

    public boolean isTuple() {
        return kind.isEmpty();
    }

    public boolean isDistinct() {
        return distinct;
    }

    public List<String> fieldNames() {
        return fieldNames;
    }

    public List<Metadata> operands() {
        return new ArrayView<>(operands);
    }

    public int operandCount() {
        return operands.length;
    }

    public Metadata operand(int index) {
        return operands[index];
    }

    /** The operands, with {@link Metadata#NULL} for each constant that names a global which has been removed. */
    public List<Metadata> survivingOperands() {
        Metadata[] surviving = operands;
        for (int i = 0; i < operands.length; i++) {
            if (operands[i] instanceof Metadata.Wrapped wrapped
                    && !kind.equals("DIArgList")
                    && wrapped.valueIn(null) != wrapped.value()) {
                surviving = surviving == operands ? operands.clone() : surviving;
                surviving[i] = NULL;
            }
        }
        return new ArrayView<>(surviving);
    }

    /** The operand at this index, if there is one and it is a node. */
    public @Nullable MetadataNode nodeAt(int index) {
        return index < operands.length && operands[index] instanceof MetadataNode node ? node : null;
    }

    /** The operand at this index, if there is one and it is an integer. */
    public @Nullable ConstantInt intAt(int index) {
        if (index < operands.length && operands[index] instanceof Metadata.Wrapped wrapped) {
            return wrapped.value() instanceof ConstantInt number ? number : null;
        }
        return null;
    }

    /** The operand at this index, if there is one and it is a string. */
    public @Nullable String textAt(int index) {
        return index < operands.length && operands[index] instanceof Metadata.Text text ? text.text() : null;
    }

    /** The field of this name, or {@link Metadata#NULL}. */
    public Metadata field(String name) {
        int index = fieldNames.find(name);
        return index < 0 ? NULL : operands[index];
    }

    public @Nullable MetadataNode nodeField(String name) {
        return field(name) instanceof MetadataNode node ? node : null;
    }

    /** A string field; empty if it is absent. */
    public String textField(String name) {
        return field(name) instanceof Metadata.Text text ? text.text() : "";
    }

    /** A field that holds a count, such as a line; 0 if it is absent or something else. */
    public long numberField(String name) {
        if (field(name) instanceof Metadata.Literal literal
                && Character.isDigit(literal.spelling().charAt(0))) {
            return Long.parseUnsignedLong(literal.spelling());
        }
        return 0;
    }

    /** A new node like this specialized one, with one field set or added. */
    public MetadataNode withField(String name, Metadata value, boolean isDistinct) {
        int index = fieldNames.find(name);
        Metadata[] values = Arrays.copyOf(operands, operands.length + (index < 0 ? 1 : 0));
        values[index < 0 ? operands.length : index] = value;
        return new MetadataNode().define(kind, isDistinct, index < 0 ? fieldNames.with(name) : fieldNames, values);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
