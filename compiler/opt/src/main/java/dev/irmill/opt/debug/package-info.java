/** What keeps debug records true across a pass that knows nothing of them. */
@NullMarked
package dev.irmill.opt.debug;

import org.jspecify.annotations.NullMarked;
