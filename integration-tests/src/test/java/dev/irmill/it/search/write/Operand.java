package dev.irmill.it.search.write;

import dev.irmill.ir.Type;

/** A value in the text of a module. It prints with its type. */
record Operand(Type type, String name) {
    @Override
    public String toString() {
        return type + " " + name;
    }
}
