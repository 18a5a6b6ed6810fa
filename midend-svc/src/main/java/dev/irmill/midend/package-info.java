/** The service that optimizes modules. */
@NullMarked
package dev.irmill.midend;

import org.jspecify.annotations.NullMarked;
