package dev.irmill.ir.bitcode;

import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ForwardReference;
import dev.irmill.ir.Function;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The numbered values: globals, the module's constants, and then those of the current function. */
final class ValueTable {
    private final Map<Long, ForwardReference> promised = new HashMap<>();
    private final Map<Symbol, Map<Long, Block>> promisedBlocks = new HashMap<>();
    private final Map<Symbol, Block[]> bodies = new HashMap<>();

    /** Null for a constant whose block is still being read. */
    private @Nullable Value[] values = new Value[1024];

    private int size;

    int size() {
        return size;
    }

    void add(@Nullable Value value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        ForwardReference reference = promised.isEmpty() ? null : promised.remove((long) size);
        if (reference != null) {
            if (value == null || value.type() != reference.type()) {
                throw Bits.malformed("a value is used with another type than its own");
            }
            reference.replaceWith(value);
        }
        values[size++] = value;
    }

    void set(int id, Value value) {
        values[id] = value;
    }

    @Nullable
    Value peek(long id) {
        return values[Fields.index(id, size, "value")];
    }

    Value get(long id) {
        return Objects.requireNonNull(peek(id));
    }

    Constant constant(long id) {
        if (peek(id) instanceof Constant constant) {
            return constant;
        }
        throw Bits.malformed("value " + id + " is not a constant");
    }

    /** A value that may come later. */
    Value get(long id, Type type) {
        if (id < size) {
            return get(id);
        }
        return promised.computeIfAbsent(id, unused -> new ForwardReference(type));
    }

    /** Forgets a function's values. */
    void truncate(int newSize) {
        if (!promised.isEmpty()) {
            throw Bits.malformed("a value is used and never defined");
        }
        size = newSize;
    }

    /** Makes a function's blocks. The addresses of some may have been taken already. */
    Block[] declareBlocks(Function function, int count) {
        Block[] blocks = new Block[count];
        Map<Long, Block> earlier = promisedBlocks.remove(function.symbol());
        if (earlier != null) {
            earlier.forEach((index, block) -> blocks[Fields.index(index, count, "block")] = block);
        }
        for (int i = 0; i < count; i++) {
            blocks[i] = blocks[i] != null ? blocks[i] : new Block(null);
            blocks[i].appendTo(function);
        }
        bodies.put(function.symbol(), blocks);
        return blocks;
    }

    BlockAddress blockAddress(Symbol function, long index) {
        Block[] blocks = bodies.get(function);
        if (blocks != null) {
            return blocks[Fields.index(index, blocks.length, "block")].address(function);
        }
        Map<Long, Block> earlier = promisedBlocks.computeIfAbsent(function, unused -> new HashMap<>());
        return earlier.computeIfAbsent(index, unused -> new Block(null)).address(function);
    }

    void finish() {
        truncate(size);
        if (!promisedBlocks.isEmpty()) {
            throw Bits.malformed("blockaddress names a function that has no body");
        }
    }
}
