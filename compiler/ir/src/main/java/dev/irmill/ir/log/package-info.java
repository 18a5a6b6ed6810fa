/** The pass log: what each pass did to each function. It holds no times and no IR, so equal work gives equal bytes. */
@NullMarked
package dev.irmill.ir.log;

import org.jspecify.annotations.NullMarked;
