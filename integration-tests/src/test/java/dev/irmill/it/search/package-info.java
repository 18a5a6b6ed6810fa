/** Searches for wrong code with random programs. See docs/checking.md. */
package dev.irmill.it.search;
