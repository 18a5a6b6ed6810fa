package dev.irmill.opt.coro;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.opt.memory.Allocas;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where everything lies in a coroutine's frame. A frame that needs more alignment than its memory has is given more
 * memory, and starts at the first aligned address in it.
 */
final class FrameLayout {
    /** One thing in the frame. */
    record Field(long offset, long size, long alignment) {}

    private record Wish(Local owner, long size, long alignment) {}

    private final Map<Local, Field> fields = new HashMap<>();
    private final Field index;
    private final @Nullable Field memory;
    private final long slack;
    private long size;
    private long alignment;

    /** @param allocatorAligns whether the coroutine asks its allocator for the frame's alignment */
    FrameLayout(Coroutine coroutine, List<Instruction> locals, Set<Local> values, boolean allocatorAligns) {
        IrModule module = coroutine.function.module();
        DataLayout layout = module.layout();
        long word = Handles.wordSize(module);
        append(2 * word, word);
        Instruction promise = coroutine.promise;
        if (promise != null) {
            fields.put(promise, append(Allocas.fixedSize(promise, layout), promise.alignment()));
        }
        List<Wish> wishes = new ArrayList<>();
        locals.forEach(alloca -> wishes.add(new Wish(alloca, Allocas.fixedSize(alloca, layout), alloca.alignment())));
        for (Local value : values) {
            Type type = value.type();
            if (!type.isSized() || type.isScalable() || value.is(Opcode.CALL_BR)) {
                throw coroutine.refuse("the value " + value + " alive across a suspension");
            }
            long aligned = Math.min(layout.abiAlignment(type), coroutine.givenAlignment);
            wishes.add(new Wish(value, layout.allocSize(type), aligned));
        }
        wishes.sort(Comparator.comparingLong(Wish::alignment).reversed());
        wishes.forEach(wish -> fields.put(wish.owner(), append(wish.size(), wish.alignment())));
        index = append(Integer.BYTES, Integer.BYTES);
        slack = allocatorAligns ? 0 : Math.max(0, alignment - coroutine.givenAlignment);
        memory = slack > 0 ? append(word, word) : null;
    }

    private Field append(long bytes, long aligned) {
        Field field = new Field(DataLayout.alignUp(size, aligned), bytes, aligned);
        // Distinct objects have distinct addresses.
        size = field.offset() + Math.max(1, bytes);
        alignment = Math.max(alignment, aligned);
        return field;
    }

    Field fieldOf(Local owner) {
        return Objects.requireNonNull(fields.get(owner));
    }

    /** Holds the number of the suspension that the coroutine stands at. */
    Field index() {
        return index;
    }

    /** Holds the address that the allocator gave; null if that is the frame's. */
    @Nullable
    Field memory() {
        return memory;
    }

    long bytesToAllocate() {
        return DataLayout.alignUp(size, alignment) + slack;
    }

    long alignment() {
        return alignment;
    }
}
