/** The service that generates x86-64 code. */
@NullMarked
package dev.irmill.backend.x86;

import org.jspecify.annotations.NullMarked;
