/** The {@code irmill} command. */
@NullMarked
package dev.irmill.cli;

import org.jspecify.annotations.NullMarked;
