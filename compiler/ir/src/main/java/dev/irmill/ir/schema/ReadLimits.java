package dev.irmill.ir.schema;

import dev.irmill.ir.CompileException;

/** The limits that the readers of text and bitcode enforce as they go, and the failures that name them. */
public interface ReadLimits {
    /** How deep a type or a constant may be, through named types too, and metadata written in line. */
    int nesting();

    /** How wide an integer type may be. */
    int integerBits();

    CompileException tooDeep(String what);

    CompileException tooWide(long bits);
}
