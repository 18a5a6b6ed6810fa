/**
 * Jobs: work on one stored module that somebody is waiting for, such as a replay. It runs on a worker.
 *
 * <p>Whoever waits writes a row, announces the job on the bus until a worker has taken it, and keeps the row wanted
 * until the answer is in it. Every worker hears every announcement, and the row decides which one gets the job. That
 * worker holds the row while it works, and stops as soon as the row is gone or no longer wanted. Both wanting and
 * holding run out unless they are renewed, so the death of either side is noticed by the other, and it does not matter
 * which replica of the store waits or what Kafka loses.
 *
 * <p>A new kind of job is a {@link dev.irmill.pipeline.job.JobKind}, and a {@link dev.irmill.pipeline.job.JobHandler}
 * among the workers'.
 */
@NullMarked
package dev.irmill.pipeline.job;

import org.jspecify.annotations.NullMarked;
