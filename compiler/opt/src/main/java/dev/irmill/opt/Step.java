package dev.irmill.opt;

/**
 * A pass at its position in a list, counted from 1.
 *
 * @param round how many runs of cleanup passes have ended before it
 */
record Step(int number, Pass pass, int round) {
    String name() {
        return pass.name();
    }

    Pass.Scope scope() {
        return pass.scope();
    }
}
