/** Finds the modules in what users hand over: single files, folders and archives. */
@NullMarked
package dev.irmill.pipeline.input;

import org.jspecify.annotations.NullMarked;
