/** Writing artifacts among a user's files, and telling the two apart. */
@NullMarked
package dev.irmill.cli.output;

import org.jspecify.annotations.NullMarked;
