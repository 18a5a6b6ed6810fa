/** Follows source variables from the IR's debug records to registers and slots, without changing any code. */
@NullMarked
package dev.irmill.codegen.variables;

import org.jspecify.annotations.NullMarked;
