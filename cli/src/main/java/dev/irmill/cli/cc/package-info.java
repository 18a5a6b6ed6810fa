/** The resident process behind irmill cc and irmill c++. */
@NullMarked
package dev.irmill.cli.cc;

import org.jspecify.annotations.NullMarked;
