/**
 * The engine for declared peephole rules: their language, their index and their matcher.
 *
 * <p>The rules themselves are the {@code .rules} resources beside this package, and docs/rules.md is their manual.
 */
@NullMarked
package dev.irmill.opt.peephole.rules;

import org.jspecify.annotations.NullMarked;
