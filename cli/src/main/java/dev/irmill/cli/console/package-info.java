/** How commands talk to their user: streams, diagnostics, progress and exit codes. */
@NullMarked
package dev.irmill.cli.console;

import org.jspecify.annotations.NullMarked;
