package dev.irmill.ir.fp;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Flags;
import java.util.Map;

/** Sets of floating-point values, with the bits of {@code llvm.is.fpclass}'s mask. */
public final class FloatClass {
    public static final int SIGNALING_NAN = 1;
    public static final int QUIET_NAN = 1 << 1;
    public static final int NEGATIVE_INFINITY = 1 << 2;
    public static final int NEGATIVE_NORMAL = 1 << 3;
    public static final int NEGATIVE_SUBNORMAL = 1 << 4;
    public static final int NEGATIVE_ZERO = 1 << 5;
    public static final int POSITIVE_ZERO = 1 << 6;
    public static final int POSITIVE_SUBNORMAL = 1 << 7;
    public static final int POSITIVE_NORMAL = 1 << 8;
    public static final int POSITIVE_INFINITY = 1 << 9;

    public static final int NAN = SIGNALING_NAN | QUIET_NAN;
    public static final int INFINITY = NEGATIVE_INFINITY | POSITIVE_INFINITY;
    public static final int NORMAL = NEGATIVE_NORMAL | POSITIVE_NORMAL;
    public static final int SUBNORMAL = NEGATIVE_SUBNORMAL | POSITIVE_SUBNORMAL;
    public static final int ZERO = NEGATIVE_ZERO | POSITIVE_ZERO;
    public static final int FINITE = NORMAL | SUBNORMAL | ZERO;
    public static final int BELOW_ZERO = NEGATIVE_INFINITY | NEGATIVE_NORMAL | NEGATIVE_SUBNORMAL;
    public static final int ABOVE_ZERO = POSITIVE_INFINITY | POSITIVE_NORMAL | POSITIVE_SUBNORMAL;
    public static final int NEGATIVE = BELOW_ZERO | NEGATIVE_ZERO;
    public static final int POSITIVE = ABOVE_ZERO | POSITIVE_ZERO;
    public static final int ALL = NAN | NEGATIVE | POSITIVE;

    /** The classes that are not NaN lie in bits 2 to 9, in the order of the number line. */
    private static final int MIRROR_SHIFT = Integer.SIZE - 12;

    private static final Map<String, Integer> KEYWORDS = Map.ofEntries(
            Map.entry("all", ALL),
            Map.entry("nan", NAN),
            Map.entry("snan", SIGNALING_NAN),
            Map.entry("qnan", QUIET_NAN),
            Map.entry("inf", INFINITY),
            Map.entry("ninf", NEGATIVE_INFINITY),
            Map.entry("pinf", POSITIVE_INFINITY),
            Map.entry("norm", NORMAL),
            Map.entry("nnorm", NEGATIVE_NORMAL),
            Map.entry("pnorm", POSITIVE_NORMAL),
            Map.entry("sub", SUBNORMAL),
            Map.entry("nsub", NEGATIVE_SUBNORMAL),
            Map.entry("psub", POSITIVE_SUBNORMAL),
            Map.entry("zero", ZERO),
            Map.entry("nzero", NEGATIVE_ZERO),
            Map.entry("pzero", POSITIVE_ZERO));

    private FloatClass() {}

    /** The classes of the negations of these. */
    public static int negate(int classes) {
        return (classes & NAN) | (Integer.reverse(classes & ~NAN) >>> MIRROR_SHIFT);
    }

    /** The classes of the magnitudes of these. */
    public static int abs(int classes) {
        return eitherSign(classes) & ~NEGATIVE;
    }

    public static int eitherSign(int classes) {
        return classes | negate(classes);
    }

    /** The classes that a {@code nofpclass} attribute rules out; none if the set has no such attribute. */
    public static int excludedBy(AttributeSet attributes) {
        Attribute attribute = attributes.get(Attr.NOFPCLASS);
        int classes = 0;
        if (attribute != null) {
            for (String keyword : attribute.argument().split(" ", -1)) {
                classes |= KEYWORDS.getOrDefault(keyword, 0);
            }
        }
        return classes;
    }

    /** The classes that make an operation with these fast-math flags poison. */
    public static int excludedBy(int flags) {
        return ((flags & Flags.NNAN) != 0 ? NAN : 0) | ((flags & Flags.NINF) != 0 ? INFINITY : 0);
    }
}
