/**
 * The part of the assembler that no target owns: it reads the GNU assembler's language, and leaves instructions to an
 * {@link dev.irmill.codegen.assembly.InstructionSet}.
 *
 * <p>A module has one {@link dev.irmill.codegen.assembly.ModuleAssembler}, since a macro or a symbol that one piece of
 * assembly defines holds for all that follow. Text passes through it so:
 *
 * <ol>
 *   <li>{@code Statements} drops comments and cuts the text into statements.
 *   <li>{@code Expansion} carries out macros, repetitions and conditions.
 *   <li>The directives and the target append {@code Fragment}s to the current {@code Subsection}.
 *   <li>{@code Relaxation} gives the fragments their sizes and offsets, after each function.
 *   <li>{@code Resolution} fills in fields or leaves them to the linker, when the module is whole.
 * </ol>
 *
 * <p>A function that holds assembly is a subsection of its own, in which compiled code is fragments too. So a branch of
 * either kind may cross the other.
 */
@NullMarked
package dev.irmill.codegen.assembly;

import org.jspecify.annotations.NullMarked;
