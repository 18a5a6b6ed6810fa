/**
 * Runs stages on work from the bus.
 *
 * <p>A {@code LaneConsumer} holds a parcel's lock; a {@code ParcelRunner} fetches its inputs, stores its outputs and
 * sends it on; a {@code TaskRunner} runs the stage on each module, once {@code Admission} lets it. A parcel is
 * acknowledged last of all, so a worker may die at any point.
 */
@NullMarked
package dev.irmill.pipeline.worker;

import org.jspecify.annotations.NullMarked;
