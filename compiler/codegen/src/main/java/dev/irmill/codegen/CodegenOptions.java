package dev.irmill.codegen;

/**
 * What a back end is asked for.
 *
 * @param level 0 to 3, as in {@code -O2}
 * @param cpu the processor; empty for the target's default
 * @param positionIndependent whether the code must work at any address
 * @param object whether to write an object file
 * @param assembly whether to write assembly text
 * @param functionSections whether each function gets a section of its own, which the linker can drop
 * @param dataSections the same for each variable
 */
public record CodegenOptions(
        int level,
        String cpu,
        boolean positionIndependent,
        boolean object,
        boolean assembly,
        boolean functionSections,
        boolean dataSections) {
    /** An optimized, position-independent object for the default processor. */
    public static final CodegenOptions DEFAULT = new CodegenOptions(2, "", true, true, false);

    /** With the usual, shared sections. */
    public CodegenOptions(int level, String cpu, boolean positionIndependent, boolean object, boolean assembly) {
        this(level, cpu, positionIndependent, object, assembly, false, false);
    }
}
