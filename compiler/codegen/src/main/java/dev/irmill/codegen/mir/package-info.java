/**
 * The machine IR that all targets share.
 *
 * <p>An instruction is an index into its function's arrays: an opcode, which the target defines, and any number of
 * {@linkplain dev.irmill.codegen.mir.Operand operands}. These two say everything that it does, the width and ordering
 * of a memory access included. A {@linkplain dev.irmill.codegen.mir.MemoryAnnotation memory annotation} only permits
 * optimizations, so code stays right when all are removed.
 *
 * <p>Before register allocation the code is in SSA form, with block parameters in place of phis.
 */
@NullMarked
package dev.irmill.codegen.mir;

import org.jspecify.annotations.NullMarked;
