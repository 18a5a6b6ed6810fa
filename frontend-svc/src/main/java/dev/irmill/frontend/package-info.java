/** The service that reads and verifies modules. */
@NullMarked
package dev.irmill.frontend;

import org.jspecify.annotations.NullMarked;
