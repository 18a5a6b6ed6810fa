/** The user's clang as a front end: finding it, reading its plans, and getting unoptimized IR from it. */
@NullMarked
package dev.irmill.cli.clang;

import org.jspecify.annotations.NullMarked;
