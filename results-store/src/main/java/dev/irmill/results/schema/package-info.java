/** How the schema is brought up to date when a store starts. */
@NullMarked
package dev.irmill.results.schema;

import org.jspecify.annotations.NullMarked;
