/**
 * Runs IR, with poison, undef and undefined behavior, so that a transformation can be judged by what it does.
 *
 * <p>One input can have many outcomes: undef, {@code freeze}, a NaN's payload and an alloca's address are all left
 * open. A transformation is right if each outcome of the new code is an outcome of the old. So the old code runs on
 * values that mark their open bits, which covers <em>all</em> its outcomes and perhaps more; the new code runs with
 * seeded choices, which gives <em>one</em> of its outcomes; and {@link dev.irmill.ir.interp.Outcome#differenceFrom} asks
 * whether the one is among the all. A "no" is a real difference. A "yes" is evidence, not proof.
 *
 * <p>Nothing here uses the constant folder, so each can judge the other. They share only the IEEE 754 evaluator.
 */
@NullMarked
package dev.irmill.ir.interp;

import org.jspecify.annotations.NullMarked;
