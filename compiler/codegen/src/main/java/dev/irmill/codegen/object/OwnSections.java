package dev.irmill.codegen.object;

import dev.irmill.ir.Function;
import dev.irmill.ir.Global;

/** Which globals get a section each, so that the linker can drop those that nothing uses. */
public record OwnSections(boolean functions, boolean variables) {
    boolean covers(Global global) {
        return global instanceof Function ? functions : variables;
    }
}
