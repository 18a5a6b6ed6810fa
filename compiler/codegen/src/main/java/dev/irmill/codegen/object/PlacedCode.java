package dev.irmill.codegen.object;

import org.jspecify.annotations.Nullable;

/**
 * A function's code with the labels that one output has for it.
 *
 * @param begin a temporary label at the entry, which unlike the symbol never binds to another module's definition
 * @param personality the cell that holds the personality routine's address, if the function has an exception table
 */
record PlacedCode(
        FunctionCode code,
        Label symbol,
        Label begin,
        Label end,
        @Nullable Label personality,
        @Nullable Label exceptionTable) {}
