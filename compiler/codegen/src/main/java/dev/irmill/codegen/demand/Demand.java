package dev.irmill.codegen.demand;

import dev.irmill.ir.IrModule;

/**
 * One thing that a module asks for.
 *
 * @param value empty if it has none
 */
public record Demand(Subject subject, String name, String value, IrModule module) {
    /** For a message. */
    String describe() {
        return subject.describe(name, value);
    }
}
