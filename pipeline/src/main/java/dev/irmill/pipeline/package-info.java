/** The words that clients and services share: options, targets, artifacts and failures. */
@NullMarked
package dev.irmill.pipeline;

import org.jspecify.annotations.NullMarked;
