/**
 * The IR: modules, functions, blocks, instructions, types and constants, with the semantics of LLVM 22's.
 *
 * <p>Four things differ from LLVM's object model.
 *
 * <ul>
 *   <li>There is one {@link dev.irmill.ir.Instruction} class, and it has a dense id for side tables.
 *   <li>Values know how many uses they have, not where. Replacing a value forwards it in constant time.
 *   <li>A {@link dev.irmill.ir.Symbol} is the address of a global, apart from the function or variable that it names.
 *   <li>Types and constants are unique within one module, so {@code ==} compares them. Modules share nothing.
 * </ul>
 *
 * <p>Names and strings in IR are byte sequences. They are held in a {@code String} with one {@code char} for each
 * byte; {@link dev.irmill.ir.Names} converts them for people.
 *
 * <p>Different functions of a module may be changed by different threads at once.
 */
@NullMarked
package dev.irmill.ir;

import org.jspecify.annotations.NullMarked;
