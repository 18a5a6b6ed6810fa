/** What the store serves beside its API: the pages, which are static files, and the catalog that they read. */
@NullMarked
package dev.irmill.results.web;

import org.jspecify.annotations.NullMarked;
