/** What a module may ask of x86-64, and what it and each of its functions have asked. */
@NullMarked
package dev.irmill.x86.settings;

import org.jspecify.annotations.NullMarked;
