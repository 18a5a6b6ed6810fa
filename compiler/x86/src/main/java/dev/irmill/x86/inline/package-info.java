/**
 * The operands of inline assembly, from constraints to the text that the assembler reads.
 *
 * <ol>
 *   <li>{@link dev.irmill.x86.inline.AssemblyLowering} rewrites each call while it is IR. Afterwards every operand has
 *       one constraint, and a type that its register holds.
 *   <li>The selector makes one machine instruction of it, which refers to an
 *       {@link dev.irmill.x86.inline.InlineStatement}.
 *   <li>After allocation, {@link dev.irmill.x86.inline.OperandPrinter} puts the operands into the text.
 * </ol>
 */
@NullMarked
package dev.irmill.x86.inline;

import org.jspecify.annotations.NullMarked;
