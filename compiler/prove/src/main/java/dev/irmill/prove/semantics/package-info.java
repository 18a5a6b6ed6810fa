/**
 * What the instructions that touch no memory mean, as formulas. It shares no code with the interpreter or the constant
 * folder, and a test holds it to the former.
 */
@NullMarked
package dev.irmill.prove.semantics;

import org.jspecify.annotations.NullMarked;
