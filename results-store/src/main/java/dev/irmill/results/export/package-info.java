/** Figures as files for other tools: JSON Lines and CSV. */
@NullMarked
package dev.irmill.results.export;

import org.jspecify.annotations.NullMarked;
