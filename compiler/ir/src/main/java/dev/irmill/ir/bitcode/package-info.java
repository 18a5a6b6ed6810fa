/**
 * Reads the bitcode of LLVM 14 to 22.
 *
 * <p>A file is a stream of nested blocks, which hold records: a code and a list of numbers. Types, values and metadata
 * are named by their index in a table. No count in the file is trusted further than the bits that are left could bear
 * it out, so a small file cannot ask for much memory.
 */
@NullMarked
package dev.irmill.ir.bitcode;

import org.jspecify.annotations.NullMarked;
