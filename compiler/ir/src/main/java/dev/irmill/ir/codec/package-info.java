/** The private encoding in which a module goes from one stage to the next. */
@NullMarked
package dev.irmill.ir.codec;

import org.jspecify.annotations.NullMarked;
