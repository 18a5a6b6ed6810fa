/**
 * The analysis that all loop passes share: how values change from one iteration to the next, and how often a loop goes
 * round. Each loop is seen by itself, with all that it does not change as unknown constants.
 */
@NullMarked
package dev.irmill.opt.recurrence;

import org.jspecify.annotations.NullMarked;
