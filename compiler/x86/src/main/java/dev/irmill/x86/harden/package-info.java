/** What a module asks to have added to its code: defences against attacks, and hooks for profilers and patchers. */
@NullMarked
package dev.irmill.x86.harden;

import org.jspecify.annotations.NullMarked;
