package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.IntList;
import java.util.Arrays;

/**
 * Places a function that has no inline assembly. A piece is an instruction of known length, a branch or a label.
 *
 * <p>Branches start short. Those whose targets prove too far grow, which can push others out of reach, until none does.
 */
final class CompiledPlacement implements Placement {
    /** After this many rounds every branch is made long, so that no input makes the search quadratic. */
    private static final int MOST_ROUNDS = 12;

    private static final int NO_LABEL = -1;

    /** The bytes of each piece; for a label, those of the padding before it. */
    private final IntList lengths;

    /** For each branch and label: its piece, its label, and its long length or the negated alignment. */
    private final IntList variable = new IntList();

    /** For each of those, the bytes of the fixed pieces between the one before it and itself. */
    private final IntList gaps = new IntList();

    private final int[] labelOffsets;
    private int gap;
    private int size;

    CompiledPlacement(int pieces, int labels) {
        lengths = new IntList(pieces);
        labelOffsets = new int[labels];
        Arrays.fill(labelOffsets, NO_LABEL);
    }

    @Override
    public void addFixed(int length) {
        lengths.add(length);
        gap += length;
    }

    @Override
    public void addBranch(int label, int longLength) {
        addVariable(label, longLength, SHORT_BRANCH);
    }

    @Override
    public void addLabel(int label, int alignment) {
        addVariable(label, -alignment, 0);
    }

    private void addVariable(int label, int detail, int length) {
        variable.add(lengths.size());
        variable.add(label);
        variable.add(detail);
        gaps.add(gap);
        gap = 0;
        lengths.add(length);
    }

    @Override
    public byte[] settle() {
        int round = 0;
        do {
            placeLabels();
        } while (growBranches(++round > MOST_ROUNDS));
        return new byte[size];
    }

    private void placeLabels() {
        int offset = 0;
        for (int i = 0; i < gaps.size(); i++) {
            int piece = variable.get(3 * i);
            int detail = variable.get(3 * i + 2);
            offset += gaps.get(i);
            if (detail < 0) {
                lengths.set(piece, -offset & (-detail - 1));
                labelOffsets[variable.get(3 * i + 1)] = offset + lengths.get(piece);
            }
            offset += lengths.get(piece);
        }
        size = offset + gap;
    }

    private boolean growBranches(boolean all) {
        boolean grown = false;
        int offset = 0;
        for (int i = 0; i < gaps.size(); i++) {
            int piece = variable.get(3 * i);
            int detail = variable.get(3 * i + 2);
            offset += gaps.get(i) + lengths.get(piece);
            if (detail > 0 && lengths.get(piece) == SHORT_BRANCH) {
                int distance = offsetOf(variable.get(3 * i + 1)) - offset;
                if (all || distance != (byte) distance) {
                    lengths.set(piece, detail);
                    grown = true;
                }
            }
        }
        return grown;
    }

    @Override
    public int length(int piece) {
        return lengths.get(piece);
    }

    @Override
    public boolean isPlaced(int label) {
        return labelOffsets[label] != NO_LABEL;
    }

    @Override
    public int offsetOf(int label) {
        if (!isPlaced(label)) {
            throw new IllegalStateException("a jump to b" + label + ", which is not in the function");
        }
        return labelOffsets[label];
    }
}
