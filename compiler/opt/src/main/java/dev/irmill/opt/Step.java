package dev.irmill.opt;

/** A pass at its position in a list, counted from 1. */
record Step(int number, Pass pass) {
    String name() {
        return pass.name();
    }

    Pass.Scope scope() {
        return pass.scope();
    }
}
