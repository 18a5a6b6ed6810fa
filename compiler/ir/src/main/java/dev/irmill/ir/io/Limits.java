package dev.irmill.ir.io;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.schema.ReadLimits;

/**
 * How large a module may be. Past one of these, reading ends in a {@code limit} failure that names it.
 *
 * @param moduleBytes the size of one module's text or bitcode
 * @param nesting how deep a type or a constant may be, through named types too, and metadata written in line
 * @param integerBits the width of an integer type
 */
public record Limits(long moduleBytes, int nesting, int integerBits) implements ReadLimits {
    public static final Limits DEFAULT = new Limits(1L << 30, 256, 1 << 16);

    public CompileException tooLarge(long bytes) {
        return CompileException.limit(
                "the module has " + bytes + " bytes, past the module size limit of " + moduleBytes + " bytes");
    }

    @Override
    public CompileException tooDeep(String what) {
        return CompileException.limit(what + " is nested deeper than the nesting limit of " + nesting);
    }

    @Override
    public CompileException tooWide(long bits) {
        return CompileException.limit(
                "i" + bits + " is wider than the integer width limit of " + integerBits + " bits");
    }
}
