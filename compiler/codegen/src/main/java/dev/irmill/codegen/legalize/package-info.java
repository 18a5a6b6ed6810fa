/**
 * Rewrites a function's IR until a back end's selector can take each instruction as it stands. {@link
 * dev.irmill.codegen.legalize.Legalizer} says what is left then.
 */
@NullMarked
package dev.irmill.codegen.legalize;

import org.jspecify.annotations.NullMarked;
