package dev.irmill.x86.select;

import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The x87 stack around one statement of inline assembly. The inputs are pushed before it. It pops those that are tied or
 * clobbered, and pushes its outputs; the compiler pops the rest.
 */
final class X87Operands {
    static final int NO_OUTPUT = -1;

    private record Output(int operand, Type type) {}

    private final Selection selection;
    private final X87Selector x87;

    /** By their depth in the stack. */
    private final NavigableMap<Integer, Value> inputs = new TreeMap<>();

    private final NavigableMap<Integer, Output> outputs = new TreeMap<>();
    private final Set<Integer> popped = new HashSet<>();

    X87Operands(Selection selection, X87Selector x87) {
        this.selection = selection;
        this.x87 = x87;
    }

    void add(int depth, @Nullable Value input, int output, Type type) {
        if (input != null) {
            inputs.put(depth, input);
        }
        if (output != NO_OUTPUT) {
            outputs.put(depth, new Output(output, type));
        }
        if (input != null && output != NO_OUTPUT) {
            popped.add(depth);
        }
    }

    void clobber(int depth) {
        if (inputs.containsKey(depth)) {
            popped.add(depth);
        }
    }

    boolean isEmpty() {
        return inputs.isEmpty() && outputs.isEmpty();
    }

    void push() {
        if (!startsAtTop(inputs.keySet()) || !startsAtTop(outputs.keySet()) || !startsAtTop(popped)) {
            throw selection.unsupported("inline assembly whose x87 operands leave a gap in the stack");
        }
        inputs.descendingMap().values().forEach(x87::push);
    }

    private static boolean startsAtTop(Set<Integer> depths) {
        return depths.stream().allMatch(depth -> depth < depths.size());
    }

    /** Hands on each output's number with the code that pops it into a register. */
    void pop(BiConsumer<Integer, IntSupplier> deliver) {
        outputs.values().forEach(output -> deliver.accept(output.operand(), () -> x87.pop(output.type())));
        for (int left = inputs.size() - popped.size(); left > 0; left--) {
            selection.out.emit(Op.FPOP.code());
        }
    }
}
