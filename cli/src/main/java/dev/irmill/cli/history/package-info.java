/** The commands that ask about past batches. Each prints a table, or with {@code --json} the service's own answer. */
@NullMarked
package dev.irmill.cli.history;

import org.jspecify.annotations.NullMarked;
