/** The JSON that the REST API answers with, for the server and its client alike. */
@NullMarked
package dev.irmill.pipeline.api;

import org.jspecify.annotations.NullMarked;
