package dev.irmill.ir.cfg;

import dev.irmill.ir.Block;
import org.jspecify.annotations.Nullable;

/** A natural loop: a header, and the blocks that reach a back edge to it without passing it. */
public final class Loop {
    private final Block header;

    @Nullable
    Loop parent;

    int depth;

    /** The loop's blocks are this range of {@link Loops#nestedOrder()}. */
    int start;

    int size;

    Loop(Block header) {
        this.header = header;
    }

    public Block header() {
        return header;
    }

    public @Nullable Loop parent() {
        return parent;
    }

    /** 1 for an outermost loop. */
    public int depth() {
        return depth;
    }

    /** Whether the other loop is this one or lies within it. */
    public boolean contains(@Nullable Loop other) {
        return other != null && other.start >= start && other.start < start + size;
    }
}
