/** Which functions differ between two runs of a module, and which pass made each differ. */
@NullMarked
package dev.irmill.pipeline.blame;

import org.jspecify.annotations.NullMarked;
