/** The service that accepts batches, hands out their work and keeps the results. It owns the schema. */
@NullMarked
package dev.irmill.results;

import org.jspecify.annotations.NullMarked;
