/** Branch folding on the machine IR, after register allocation, for any target. */
@NullMarked
package dev.irmill.codegen.branch;

import org.jspecify.annotations.NullMarked;
