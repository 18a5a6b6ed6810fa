package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A tuple such as {@code !{!1, i32 2}}, or a specialized node such as {@code !DILocation(line: 3, scope: !5)}. Nodes
 * can form cycles, so one is made empty and defined later.
 */
public final class MetadataNode implements Metadata {
    /** Nodes are keys by the million, and the JVM's own identity hash is slow the first time it is asked for. */
    private final int hash = ThreadLocalRandom.current().nextInt();

    private String kind = "";
    private boolean distinct;
    private List<String> fieldNames = List.of();
    private List<Metadata> operands = List.of();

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
        this.kind = kind;
        this.distinct = distinct;
        this.fieldNames = List.copyOf(fieldNames);
        this.operands = List.copyOf(operands);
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
        return operands;
    }

    /** The operands, with {@link Metadata#NULL} for each constant that names a global which has been removed. */
    public List<Metadata> survivingOperands() {
        List<Metadata> surviving = operands;
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i) instanceof Metadata.Wrapped wrapped
                    && !kind.equals("DIArgList")
                    && wrapped.valueIn(null) != wrapped.value()) {
                surviving = surviving == operands ? new ArrayList<>(operands) : surviving;
                surviving.set(i, NULL);
            }
        }
        return surviving;
    }

    /** The operand at this index, if there is one and it is a node. */
    public @Nullable MetadataNode nodeAt(int index) {
        return index < operands.size() && operands.get(index) instanceof MetadataNode node ? node : null;
    }

    /** The operand at this index, if there is one and it is an integer. */
    public @Nullable ConstantInt intAt(int index) {
        if (index < operands.size() && operands.get(index) instanceof Metadata.Wrapped wrapped) {
            return wrapped.value() instanceof ConstantInt number ? number : null;
        }
        return null;
    }

    /** The operand at this index, if there is one and it is a string. */
    public @Nullable String textAt(int index) {
        return index < operands.size() && operands.get(index) instanceof Metadata.Text text ? text.text() : null;
    }

    /** The field of this name, or {@link Metadata#NULL}. */
    public Metadata field(String name) {
        int wanted = name.hashCode();
        for (int i = 0; i < fieldNames.size(); i++) {
            if (fieldNames.get(i).hashCode() == wanted && fieldNames.get(i).equals(name)) {
                return operands.get(i);
            }
        }
        return NULL;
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
        List<String> names = new ArrayList<>(fieldNames);
        List<Metadata> values = new ArrayList<>(operands);
        int index = names.indexOf(name);
        if (index < 0) {
            names.add(name);
            values.add(value);
        } else {
            values.set(index, value);
        }
        return new MetadataNode().define(kind, isDistinct, names, values);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
