package dev.irmill.x86.emit;

/** Gives each piece of a function's code its offset. Each call that adds something makes the next piece. */
interface Placement {
    int SHORT_BRANCH = 2;

    void addFixed(int length);

    /** A branch that is short if its label is near enough. */
    void addBranch(int label, int longLength);

    /** The piece is the padding before the label. */
    void addLabel(int label, int alignment);

    /** Fixes all offsets, and returns the function's bytes, with zeros where its instructions go. */
    byte[] settle();

    int length(int piece);

    boolean isPlaced(int label);

    int offsetOf(int label);
}
