/** The OpenAPI document, which springdoc generates from the controllers, the records and their Javadoc. */
@NullMarked
package dev.irmill.results.openapi;

import org.jspecify.annotations.NullMarked;
