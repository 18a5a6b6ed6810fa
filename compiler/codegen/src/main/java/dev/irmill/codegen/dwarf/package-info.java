/** DWARF's entries, location lists and range lists, made of the IR's debug metadata. */
@NullMarked
package dev.irmill.codegen.dwarf;

import org.jspecify.annotations.NullMarked;
