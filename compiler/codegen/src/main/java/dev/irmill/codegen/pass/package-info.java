/**
 * A back end is a table of {@link dev.irmill.codegen.pass.MachinePass}es. One runner takes functions through it, and
 * does what surrounds each pass: timing, logging, printing, bisecting, verifying and blame.
 */
@NullMarked
package dev.irmill.codegen.pass;

import org.jspecify.annotations.NullMarked;
