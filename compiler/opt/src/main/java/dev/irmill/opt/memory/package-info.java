/** What pointers point to and may overlap, and the passes that remove loads and stores by it. */
@NullMarked
package dev.irmill.opt.memory;

import org.jspecify.annotations.NullMarked;
