/** Content-addressed storage for sources, artifacts and whatever else is too large for a message. */
@NullMarked
package dev.irmill.pipeline.blob;

import org.jspecify.annotations.NullMarked;
