/**
 * LLVM's textual IR: a one-pass recursive-descent parser and a printer, both working on bytes.
 *
 * <p>The lexer looks each name up once, in a table of {@code Word}s that hold whatever the name stands for, so the
 * parser makes no string and hashes nothing for a name that it has seen before.
 */
@NullMarked
package dev.irmill.ir.text;

import org.jspecify.annotations.NullMarked;
