/**
 * Plans: trees of machine instructions that are not emitted yet. To plan has no effect, and gives null where the
 * function's features have no instruction. So the legalizer can ask what is possible, a shuffle can be tried in several
 * ways, and no instruction is ever planned that the function may not use.
 */
@NullMarked
package dev.irmill.x86.plan;

import org.jspecify.annotations.NullMarked;
