package dev.irmill.codegen;

/**
 * What a back end is asked for.
 *
 * @param level 0 to 3, as in {@code -O2}
 * @param cpu the processor; empty for the target's default
 * @param positionIndependent whether the code must work at any address
 * @param object whether to write an object file
 * @param assembly whether to write assembly text
 */
public record CodegenOptions(int level, String cpu, boolean positionIndependent, boolean object, boolean assembly) {
    /** An optimized, position-independent object for the default processor. */
    public static final CodegenOptions DEFAULT = new CodegenOptions(2, "", true, true, false);
}
