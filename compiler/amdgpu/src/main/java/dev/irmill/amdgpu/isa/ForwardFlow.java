package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites each block from what may hold at its start, on any path of the wave. */
public final class ForwardFlow {
    /** Takes a state from the start of a block to its end, and lists the block's new code if there is an output. */
    public interface Walk<S> {
        void through(MachineBlock block, S state, @Nullable IntList output);
    }

    /** Makes a state allow for another as well, and tells whether that changed it. */
    public interface Merge<S> {
        boolean into(S state, S other);
    }

    private ForwardFlow() {}

    /** Walks until no state grows, and then once more for the output. */
    public static <S> void rewrite(MachineFunction code, Supplier<S> empty, Merge<S> include, Walk<S> walk) {
        List<S> atEntry = Stream.generate(empty).limit(code.blockCount()).toList();
        BitSet settled = new BitSet();
        for (boolean again = true; again; ) {
            again = false;
            for (MachineBlock block : code.blocks()) {
                if (settled.get(block.id())) {
                    continue;
                }
                settled.set(block.id());
                S state = empty.get();
                include.into(state, atEntry.get(block.id()));
                walk.through(block, state, null);
                for (MachineBlock successor : block.successors()) {
                    if (include.into(atEntry.get(successor.id()), state)) {
                        settled.clear(successor.id());
                        again = true;
                    }
                }
            }
        }
        for (MachineBlock block : code.blocks()) {
            IntList output = new IntList();
            walk.through(block, atEntry.get(block.id()), output);
            block.setCode(output);
        }
    }
}
