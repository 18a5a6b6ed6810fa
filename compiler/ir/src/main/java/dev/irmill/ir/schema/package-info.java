/** What both formats of the IR agree on: the attributes, the calling conventions and which types are well formed. */
@NullMarked
package dev.irmill.ir.schema;

import org.jspecify.annotations.NullMarked;
