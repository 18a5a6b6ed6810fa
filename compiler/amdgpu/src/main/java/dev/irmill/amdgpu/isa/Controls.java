package dev.irmill.amdgpu.isa;

/** The last operand of a product or of a permutation of lanes: the bits that its long encoding has beside the sources. */
public final class Controls {
    /** An integer sum saturates, and a float is held between 0 and 1. */
    public static final int CLAMP = 1 << 7;

    /** The first and the second factor of a product of integers are signed. */
    public static final int FIRST_SIGNED = 1 << 8;

    public static final int SECOND_SIGNED = 1 << 9;

    /** A permutation reads inactive lanes too. */
    public static final int FETCH_INACTIVE = 1 << 3;

    /** A lane whose source is inactive gets zero. */
    public static final int ZERO_FILL = 1 << 4;

    private Controls() {}

    /** Those of a matrix product of CDNA, which say how blocks and lanes of the factors are broadcast. */
    public static int broadcast(int size, int block, int lanePattern) {
        return size | block << 3 | lanePattern << Byte.SIZE;
    }

    /** The low byte stands in the second byte of the instruction. */
    public static int inFirstWord(int controls) {
        return (controls & 0xff) << Byte.SIZE;
    }

    /** The rest stands at its end. */
    public static int inSecondWord(int controls) {
        return (controls >> Byte.SIZE) << 29;
    }

    public static String text(int controls, Op op, Generation generation) {
        if (controls == 0) {
            return "";
        }
        if (op.isMatrixProduct() && generation.isCdna()) {
            String lanes = controls >> Byte.SIZE == 0 ? "" : " blgp:" + (controls >> Byte.SIZE);
            return " cbsz:" + (controls & 7) + " abid:" + (controls >> 3 & 0xf) + lanes;
        }
        if (!op.isMatrixProduct() && !op.isDotProduct()) {
            return " op_sel:[" + (controls >> 3 & 1) + "," + (controls >> 4 & 1) + "]";
        }
        String signs = controls < FIRST_SIGNED ? "" : " neg_lo:[" + (controls >> 8 & 1) + "," + (controls >> 9) + ",0]";
        return signs + ((controls & CLAMP) != 0 ? " clamp" : "");
    }
}
