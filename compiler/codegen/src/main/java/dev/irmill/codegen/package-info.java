/** What every back end takes and gives. The packages below hold the parts that the targets share. */
@NullMarked
package dev.irmill.codegen;

import org.jspecify.annotations.NullMarked;
