/** The verifier: it refuses IR that a pass or a back end could not rely on, in time linear in the module's size. */
@NullMarked
package dev.irmill.ir.verify;

import org.jspecify.annotations.NullMarked;
