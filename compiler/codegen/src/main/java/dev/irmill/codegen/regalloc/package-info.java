/**
 * Register allocation by linear scan over SSA form, for targets with at most 64 registers.
 *
 * <p>The scan visits each block once, in an order that keeps loops together, and knows at each point which value each
 * register holds. A value's life is split wherever it must be: it can lose its register to a better claim or to a call,
 * and gets a second chance at its next use. A block starts from what its predecessors left, not from the block that
 * happens to precede it, so the arms of a large switch do not disturb one another.
 *
 * <pre>
 * entry:  a, n = arguments       a:rdi n:rsi
 * loop:   i = phi(0, j)          a:rbx n:rbp i:r12    the loop calls, so its values take saved registers before it
 *         call f(a)                                   a is copied to rdi and stays in rbx
 *         j = i + 1              j:r12                j flows into i, and is hinted to i's register
 *         if j &lt; n goto loop                          the states agree: no moves on this edge
 * </pre>
 *
 * <ol>
 *   <li>{@code Liveness} numbers the code and finds each value's uses and the blocks that it lives in.
 *   <li>{@code LinearScan} assigns registers. {@code Preferences} says which register a value wants and what losing one
 *       costs; {@code MergeEntry} and {@code LoopEntry} choose the state where control flow joins.
 *   <li>{@code EdgeMoves} plans the moves where the states at the two ends of an edge differ.
 *   <li>{@code SpillSlots} gives slots to the values that were reloaded, one slot to a phi and its inputs if it can.
 *   <li>{@code Rewriter} inserts the moves. A value is stored once at its definition, or else wherever it loses its
 *       register, whichever runs less often. Constants are never stored: they are made again.
 * </ol>
 *
 * <p>{@link dev.irmill.codegen.regalloc.AllocationChecker} proves the result right without trusting any of this.
 */
@NullMarked
package dev.irmill.codegen.regalloc;

import org.jspecify.annotations.NullMarked;
