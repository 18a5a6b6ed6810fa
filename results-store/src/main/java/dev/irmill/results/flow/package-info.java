/**
 * The flow of work: out of the outbox onto the bus, and from the workers' reports into the tables.
 *
 * <p>A module is pending exactly as long as it has an outbox row. It may be sent any number of times, but only the
 * transaction that deletes that row records its end.
 */
@NullMarked
package dev.irmill.results.flow;

import org.jspecify.annotations.NullMarked;
