/** What lies where: how often each block runs, the order of machine blocks, and which allocas can share their space. */
@NullMarked
package dev.irmill.codegen.layout;

import org.jspecify.annotations.NullMarked;
