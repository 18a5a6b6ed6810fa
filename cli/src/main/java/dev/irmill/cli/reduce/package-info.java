/** The command that shrinks a module. */
@NullMarked
package dev.irmill.cli.reduce;

import org.jspecify.annotations.NullMarked;
