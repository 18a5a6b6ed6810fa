/** {@code opt} and {@code llc}: one module at a time, with LLVM's flags. */
@NullMarked
package dev.irmill.cli.tools;

import org.jspecify.annotations.NullMarked;
