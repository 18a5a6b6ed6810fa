/** What a pass is and what it is given: analyses from one cache, and one way to report a rewrite. */
@NullMarked
package dev.irmill.opt.pass;

import org.jspecify.annotations.NullMarked;
