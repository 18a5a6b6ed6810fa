/**
 * Content-addressed storage for sources, artifacts and whatever else is too large for a message.
 *
 * <p>Every blob has a row in PostgreSQL, which holds its bytes or says where in a bucket they are. Whoever stores blobs
 * names a {@link dev.irmill.pipeline.blob.Holder}, and a blob stays for as long as it has one.
 */
@NullMarked
package dev.irmill.pipeline.blob;

import org.jspecify.annotations.NullMarked;
