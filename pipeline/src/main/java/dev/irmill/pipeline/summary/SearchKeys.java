package dev.irmill.pipeline.summary;

/**
 * The numbers under which a stage's result is indexed. They are hashes, since a mangled name can be longer than an
 * index entry may be. They are stored, so the way they are made must never change.
 */
public final class SearchKeys {
    private static final long FNV_OFFSET = 0xCBF29CE484222325L;
    private static final long FNV_PRIME = 0x100000001B3L;

    private SearchKeys() {}

    /** The module defines this function. */
    public static long function(String name) {
        return hash('f', name);
    }

    /** This pass changed something. */
    public static long pass(String name) {
        return hash('p', name);
    }

    /** This rule fired. */
    public static long rule(String name) {
        return hash('r', name);
    }

    /** Some function spills a register. */
    public static long spills() {
        return hash('s', "");
    }

    private static long hash(char sort, String name) {
        long hash = (FNV_OFFSET ^ sort) * FNV_PRIME;
        for (int i = 0; i < name.length(); i++) {
            hash = (hash ^ name.charAt(i)) * FNV_PRIME;
        }
        return hash;
    }
}
