package dev.irmill.opt.check;

import dev.irmill.ir.Function;

/** Reasons about all inputs of a function at once. The one that uses a solver is in a module of its own. */
public interface Prover {
    /**
     * @param status proved, disagrees or undecided
     * @param detail the input and the difference, or why it is undecided
     */
    record Finding(Verdict.Status status, String detail) {}

    /** @param wholeModule whether internal variables may have been changed to suit their users */
    Finding prove(Function before, Function after, boolean wholeModule);
}
