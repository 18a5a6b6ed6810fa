/**
 * What printed IR and assembly say, apart from their local names and numbering. It works on the text, and so on all
 * that is stored: that of any release, and that of a toolchain which is newer than irmill's reader.
 */
@NullMarked
package dev.irmill.pipeline.text;

import org.jspecify.annotations.NullMarked;
