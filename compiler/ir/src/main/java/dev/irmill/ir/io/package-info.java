/** The way in: tells a module's format by its content, reads it within limits, upgrades it and verifies it. */
@NullMarked
package dev.irmill.ir.io;

import org.jspecify.annotations.NullMarked;
