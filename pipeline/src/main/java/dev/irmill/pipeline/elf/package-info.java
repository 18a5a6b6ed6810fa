/** Fingerprints of the functions in an object file, whichever compiler made it. */
@NullMarked
package dev.irmill.pipeline.elf;

import org.jspecify.annotations.NullMarked;
