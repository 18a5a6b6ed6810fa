/** Reading modules' artifacts, one by one or as an archive. */
@NullMarked
package dev.irmill.results.artifact;

import org.jspecify.annotations.NullMarked;
