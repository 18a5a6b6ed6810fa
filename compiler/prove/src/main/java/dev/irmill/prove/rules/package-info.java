/** Proves the optimizer's declared rules. See docs/checking.md. */
@NullMarked
package dev.irmill.prove.rules;

import org.jspecify.annotations.NullMarked;
