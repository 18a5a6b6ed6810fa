package dev.irmill.ir.text;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Names;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a function's values and blocks are called in text: a name that no other has, or else a number. */
final class LocalNames {
    private final Function function;

    // Blocks come after the values in these two.
    private final @Nullable String[] names;
    private final int[] numbers;

    /** The names that are taken, each with the last suffix that was tried on it. */
    private final Map<String, Integer> taken = new HashMap<>();

    private int nextNumber;

    LocalNames(Function function) {
        this.function = function;
        names = new String[function.valueCount() + function.blockCount()];
        numbers = new int[names.length];
        for (Argument argument : function.arguments()) {
            assign(argument.id(), argument.name());
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            assign(indexOf(block), block.name());
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.type().isVoid()) {
                    assign(at.id(), at.name());
                }
            }
        }
    }

    private int indexOf(Block block) {
        return function.valueCount() + block.id();
    }

    private void assign(int index, @Nullable String wanted) {
        if (wanted == null || wanted.isEmpty()) {
            numbers[index] = nextNumber++;
            return;
        }
        String name = wanted;
        Integer lastSuffix = taken.putIfAbsent(name, 0);
        if (lastSuffix != null) {
            int suffix = lastSuffix;
            do {
                suffix++;
                name = wanted + suffix;
            } while (taken.putIfAbsent(name, 0) != null);
            taken.put(wanted, suffix);
        }
        names[index] = name;
    }

    Function function() {
        return function;
    }

    /** Whether the value stands in this function now. */
    private boolean has(Local value) {
        if (value instanceof Instruction instruction) {
            return !instruction.isErased() && instruction.function() == function;
        }
        return value instanceof Argument argument && argument.function() == function;
    }

    /** Writes a value's name with its sigil. One that has none, in a broken function, is marked. */
    void write(Output out, Local value) {
        if (has(value)) {
            write(out.put('%'), value.id());
        } else {
            out.put("<badref>");
        }
    }

    /** Writes a block's name without a sigil. */
    void write(Output out, Block block) {
        if (block.isPlaced() && block.function() == function) {
            write(out, indexOf(block));
        } else {
            out.put("<badref>");
        }
    }

    private void write(Output out, int index) {
        String name = names[index];
        if (name == null) {
            out.number(numbers[index]);
        } else {
            out.name(name);
        }
    }

    /** A block's name or number, as a person reads it. */
    String describe(Block block) {
        String name = names[indexOf(block)];
        return name == null ? Integer.toString(numbers[indexOf(block)]) : Names.display(name);
    }
}
