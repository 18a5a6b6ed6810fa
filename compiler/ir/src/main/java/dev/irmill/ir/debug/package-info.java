/** Source variables in the IR: the expressions of debug records, and the edits that keep records true. */
@NullMarked
package dev.irmill.ir.debug;

import org.jspecify.annotations.NullMarked;
