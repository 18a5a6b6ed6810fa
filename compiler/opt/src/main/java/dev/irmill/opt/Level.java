package dev.irmill.opt;

import org.jspecify.annotations.Nullable;

/** An optimization level. */
public enum Level {
    O0("0", 0),
    O1("1", 1),
    O2("2", 2),
    O3("3", 3),
    OS("s", 2),
    OZ("z", 2);

    private final String label;
    private final int effort;

    Level(String label, int effort) {
        this.label = label;
        this.effort = effort;
    }

    /** The level with this label; null if there is none. */
    public static @Nullable Level labelled(String label) {
        for (Level level : values()) {
            if (level.label.equals(label)) {
                return level;
            }
        }
        return null;
    }

    /** What follows {@code -O}. */
    public String label() {
        return label;
    }

    /** The number that a back end goes by. That size comes first, it learns from each function's attributes. */
    public int effort() {
        return effort;
    }

    public boolean isForSize() {
        return this == OS || this == OZ;
    }

    /** The flag, such as {@code -O2}. */
    @Override
    public String toString() {
        return "-O" + label;
    }
}
