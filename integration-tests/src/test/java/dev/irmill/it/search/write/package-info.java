/** Writes the random programs of the search for wrong code. */
package dev.irmill.it.search.write;
