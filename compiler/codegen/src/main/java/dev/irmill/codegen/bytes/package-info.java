/** Growing buffers of bytes, for code and for the sections of object files. */
@NullMarked
package dev.irmill.codegen.bytes;

import org.jspecify.annotations.NullMarked;
