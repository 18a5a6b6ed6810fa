/**
 * Selection rules: their language, which docs/selection.md describes, and the matcher that turns an IR instruction into
 * a plan. The rules stand in the resources of this package.
 */
@NullMarked
package dev.irmill.x86.rules;

import org.jspecify.annotations.NullMarked;
