package dev.irmill.codegen.mir;

/** A function's stack slots. Each has a size and an alignment at once, and an offset when the target lays them out. */
public final class Frame {
    private final IntList sizes = new IntList();
    private final IntList alignments = new IntList();
    private final IntList offsets = new IntList();

    /** Adds a slot, and returns its number. */
    public int addSlot(int size, int alignment) {
        sizes.add(size);
        alignments.add(alignment);
        offsets.add(0);
        return sizes.size() - 1;
    }

    /** Makes a slot at least so large and so aligned, for one more occupant. */
    public void widen(int slot, int size, int alignment) {
        sizes.set(slot, Math.max(size(slot), size));
        alignments.set(slot, Math.max(alignment(slot), alignment));
    }

    public int slotCount() {
        return sizes.size();
    }

    public int size(int slot) {
        return sizes.get(slot);
    }

    public int alignment(int slot) {
        return alignments.get(slot);
    }

    public int offset(int slot) {
        return offsets.get(slot);
    }

    public void setOffset(int slot, int offset) {
        offsets.set(slot, offset);
    }
}
