/**
 * The closed world of what a module may ask of a target. {@link dev.irmill.codegen.demand.ModuleWalk} finds each
 * demand, the target's {@link dev.irmill.codegen.demand.DemandTable} says whether it is honoured, harmless or refused,
 * and {@link dev.irmill.codegen.demand.Refusals} gathers all causes for one message.
 */
@NullMarked
package dev.irmill.codegen.demand;

import org.jspecify.annotations.NullMarked;
