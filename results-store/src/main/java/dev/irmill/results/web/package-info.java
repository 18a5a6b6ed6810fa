/** What the store serves beside its API: the pages, which are static files, and the API's description. */
@NullMarked
package dev.irmill.results.web;

import org.jspecify.annotations.NullMarked;
