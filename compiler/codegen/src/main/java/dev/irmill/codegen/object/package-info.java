/**
 * From finished machine code and a module's globals to an ELF object, or to assembly text that says the same.
 *
 * <p>A back end fills one {@link dev.irmill.codegen.object.FunctionCode} for each function. {@code ModuleWriter} then
 * walks the module once for each output, and speaks to an {@code Assembler}, of which one makes bytes and the other
 * text. So the two outputs cannot differ in layout or symbols.
 */
@NullMarked
package dev.irmill.codegen.object;

import org.jspecify.annotations.NullMarked;
