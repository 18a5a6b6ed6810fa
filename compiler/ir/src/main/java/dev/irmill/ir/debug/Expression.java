package dev.irmill.ir.debug;

import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.DwarfNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@code DIExpression}, in the form in which each value is pushed by its index.
 *
 * @param operations without {@code DW_OP_stack_value} and the fragment
 * @param computed whether they give the variable's value. If not, they give its address, or are only the one value
 * @param fragment null for the whole variable
 */
public record Expression(
        List<Operation> operations,
        boolean computed,
        @Nullable Fragment fragment) {
    public static final int DEREF = 0x06;
    public static final int CONSTU = 0x10;
    public static final int CONSTS = 0x11;
    public static final int AND = 0x1a;
    public static final int MINUS = 0x1c;
    public static final int MUL = 0x1e;
    public static final int OR = 0x21;
    public static final int PLUS = 0x22;
    public static final int PLUS_UCONST = 0x23;
    public static final int SHL = 0x24;
    public static final int SHR = 0x25;
    public static final int SHRA = 0x26;
    public static final int XOR = 0x27;
    public static final int EQ = 0x29;
    public static final int GE = 0x2a;
    public static final int GT = 0x2b;
    public static final int LE = 0x2c;
    public static final int LT = 0x2d;
    public static final int NE = 0x2e;
    public static final int DEREF_SIZE = 0x94;
    public static final int STACK_VALUE = 0x9f;

    // LLVM's own, which no debugger knows.
    public static final int FRAGMENT = 0x1000;
    public static final int CONVERT = 0x1001;
    public static final int ARGUMENT = 0x1005;

    private static final List<Operation> ONLY_VALUE = List.of(Operation.of(ARGUMENT, 0));

    /** The first value as it is. */
    public static final Expression PLAIN = new Expression(ONLY_VALUE, false, null);

    /** One operation, with as many of the two arguments as it takes. */
    public record Operation(int code, long first, long second) {
        public static Operation of(int code) {
            return new Operation(code, 0, 0);
        }

        public static Operation of(int code, long argument) {
            return new Operation(code, argument, 0);
        }

        public int argumentCount() {
            int count = 0;
            while (!DwarfNames.OPERATIONS.get(count).keywords().containsKey((long) code)) {
                count++;
            }
            return count;
        }
    }

    /** Some bits of a variable. */
    public record Fragment(long offset, long size) {
        /** Null stands for the whole variable. */
        public static boolean overlap(@Nullable Fragment one, @Nullable Fragment other) {
            return one == null
                    || other == null
                    || (one.offset < other.offset + other.size && other.offset < one.offset + one.size);
        }
    }

    /** Null if it has an operation that irmill does not know. */
    public static @Nullable Expression of(MetadataNode node) {
        List<Metadata> words = node.operands();
        if (words.isEmpty()) {
            return PLAIN;
        }
        List<Operation> operations = new ArrayList<>();
        boolean computed = false;
        Fragment fragment = null;
        for (int at = 0; at < words.size(); ) {
            Operation operation = operationAt(words, at);
            if (operation == null || fragment != null || (computed && operation.code() != FRAGMENT)) {
                return null;
            }
            at += 1 + operation.argumentCount();
            switch (operation.code()) {
                case FRAGMENT -> fragment = new Fragment(operation.first(), operation.second());
                case STACK_VALUE -> computed = true;
                default -> operations.add(operation);
            }
        }
        if (!pushesArgument(operations, 0)) {
            operations.addAll(0, ONLY_VALUE);
        }
        return new Expression(operations, computed, fragment);
    }

    private static boolean pushesArgument(List<Operation> operations, int from) {
        for (int i = from; i < operations.size(); i++) {
            if (operations.get(i).code() == ARGUMENT) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Operation operationAt(List<Metadata> words, int at) {
        for (int count = 0; count < DwarfNames.OPERATIONS.size() && at + count < words.size(); count++) {
            DwarfNames.Table table = DwarfNames.OPERATIONS.get(count);
            Long code = words.get(at) instanceof Metadata.Literal word
                    ? table.numbers().get(word.spelling())
                    : null;
            if (code != null) {
                long first = count < 1 ? 0 : argument(words.get(at + 1));
                return new Operation(code.intValue(), first, count < 2 ? 0 : argument(words.get(at + 2)));
            }
        }
        return null;
    }

    /** The only keywords among the arguments are a conversion's encodings. */
    private static long argument(Metadata word) {
        return DwarfNames.ENCODINGS.numberOf(word);
    }

    /** Whether it does nothing to its value. */
    public boolean isPlain() {
        return operations.equals(ONLY_VALUE);
    }

    public Expression withFragment(@Nullable Fragment part) {
        return Objects.equals(part, fragment) ? this : new Expression(operations, computed, part);
    }

    /** A record of the same variable, with this expression over these values. */
    public DebugRecord applyTo(DebugRecord record, String kind, List<Value> values) {
        if (equals(PLAIN) && values.size() == 1 && record.expression().operandCount() == 0) {
            return record.with(kind, values, false, record.expression());
        }
        boolean listed = values.size() > 1 || operations.get(0).code() != ARGUMENT || pushesArgument(operations, 1);
        List<Operation> all = new ArrayList<>(operations.subList(listed ? 0 : 1, operations.size()));
        if (computed) {
            all.add(Operation.of(STACK_VALUE));
        }
        if (fragment != null) {
            all.add(new Operation(FRAGMENT, fragment.offset(), fragment.size()));
        }
        List<Metadata> words = new ArrayList<>();
        for (Operation operation : all) {
            int count = operation.argumentCount();
            words.add(DwarfNames.OPERATIONS.get(count).spell(operation.code()));
            for (int i = 0; i < count; i++) {
                words.add(new Metadata.Literal(Long.toUnsignedString(i == 0 ? operation.first() : operation.second())));
            }
        }
        return record.with(kind, values, listed, new MetadataNode().define("DIExpression", false, List.of(), words));
    }
}
