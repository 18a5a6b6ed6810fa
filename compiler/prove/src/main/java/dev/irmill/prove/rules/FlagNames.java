package dev.irmill.prove.rules;

import dev.irmill.ir.Flags;

/** The keywords of the flags that the encoding asks about. */
final class FlagNames {
    private FlagNames() {}

    static String of(int flag) {
        return switch (flag) {
            case Flags.NUW -> "nuw";
            case Flags.NSW -> "nsw";
            case Flags.EXACT -> "exact";
            case Flags.DISJOINT -> "disjoint";
            case Flags.NNEG -> "nneg";
            case Flags.SAMESIGN -> "samesign";
            case Flags.NNAN -> "nnan";
            case Flags.NINF -> "ninf";
            case Flags.NSZ -> "nsz";
            default -> throw new IllegalArgumentException("flag " + flag);
        };
    }
}
