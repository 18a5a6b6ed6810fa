/**
 * The x86-64 half of the assembler: instructions in AT&amp;T and Intel syntax, to the bytes that {@code llvm-mc} makes.
 *
 * <p>A syntax reads a statement into a {@code Request}, with its operands in Intel's order. {@code AttMnemonics} and
 * {@code Synonyms} list the {@code Reading}s that its mnemonic allows. {@code FormEncoder} tries each on each of the
 * {@code Forms} of that name, and {@code Choice} picks among those that fit.
 *
 * <p>The forms and their encoder are iced-x86's. They are loaded when the first instruction is met.
 */
@NullMarked
package dev.irmill.x86.assembler;

import org.jspecify.annotations.NullMarked;
