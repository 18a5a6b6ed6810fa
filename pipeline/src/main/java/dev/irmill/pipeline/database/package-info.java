/**
 * How the services use PostgreSQL, whatever its defaults are and whether or not a pooler stands in front of it.
 *
 * <p>A pooler may run each transaction in another session, so nothing may rely on a session's state: no {@code SET}
 * without {@code LOCAL}, and no lock, temporary table or {@code LISTEN} that outlives its transaction.
 */
@NullMarked
package dev.irmill.pipeline.database;

import org.jspecify.annotations.NullMarked;
