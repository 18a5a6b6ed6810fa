/** Building SSA form, and restoring it after blocks were copied. */
@NullMarked
package dev.irmill.opt.ssa;

import org.jspecify.annotations.NullMarked;
