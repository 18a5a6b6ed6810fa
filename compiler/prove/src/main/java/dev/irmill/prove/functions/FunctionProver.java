package dev.irmill.prove.functions;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.opt.check.Prover;
import dev.irmill.opt.check.Verdict;
import dev.irmill.prove.semantics.Floats;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Answer;
import dev.irmill.prove.smt.Deadline;
import dev.irmill.prove.smt.OutOfTime;
import dev.irmill.prove.smt.Solver;
import dev.irmill.prove.smt.Strategy;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Judges two versions of a function with the solver. It says that they disagree only when the interpreter has seen them
 * do so, and that they are proved only when no loop was cut short.
 */
public final class FunctionProver implements Prover {
    public static final Duration DEFAULT_TIME = Duration.ofSeconds(1);
    private static final int NO_UNDEF = -1;
    private static final int SMALL_SHARE = 10;
    private static final Finding PROVED = new Finding(Verdict.Status.PROVED, "");
    private static final Finding OUT_OF_TIME = undecided("the solver ran out of time");

    private static final Finding NOT_EXACT = undecided("fast-math flags allow it to give other numbers");

    private final Strategy strategy;
    private final Duration time;

    /** @param time the most for one function */
    public FunctionProver(Solver solver, Duration time) {
        this.strategy = new Strategy(solver);
        this.time = time;
    }

    @Override
    public Finding prove(Function before, Function after, boolean wholeModule) {
        int parameters = before.arguments().size();
        if (!before.type().toString().equals(after.type().toString())
                || !Promises.unchecked(before.attributes(), parameters, Claims.CHECKED)
                        .equals(Promises.unchecked(after.attributes(), parameters, Claims.CHECKED))) {
            return undecided("its type or attributes changed");
        }
        try {
            boolean algebraic = hasAlgebraicFlags(before);
            Deadline deadline = Deadline.after(algebraic ? time.dividedBy(SMALL_SHARE) : time);
            Refinement refinement = new Refinement(before, after, NO_UNDEF, deadline);
            Finding difference = search(refinement, wholeModule, deadline);
            if (difference != null) {
                return algebraic && difference.status() == Verdict.Status.UNDECIDED ? NOT_EXACT : difference;
            }
            if (refinement.isBounded()
                    && !refinement.findLongerRun(strategy, deadline).isNever()) {
                return undecided("right for " + Execution.MOST_ROUNDS + " rounds of a loop that may go on");
            }
        } catch (Unsupported e) {
            return undecided("no encoding for " + e.getMessage());
        } catch (OutOfTime e) {
            return OUT_OF_TIME;
        }
        return Objects.requireNonNullElse(searchWithUndef(before, after, wholeModule), PROVED);
    }

    /** Such code is proved only if its results stay exactly the same, which is seen quickly or not at all. */
    private static boolean hasAlgebraicFlags(Function function) {
        for (Block block : function.blocks()) {
            for (Instruction instruction : block) {
                if ((instruction.flags() & Floats.ALGEBRAIC) != 0) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Null if there is no difference. */
    private @Nullable Finding search(Refinement refinement, boolean wholeModule, Deadline deadline) {
        Witness witness = new Witness(refinement);
        Answer answer = refinement.findDifference(strategy, witness.wanted(), deadline);
        if (!answer.isSometimes()) {
            return answer.isNever() ? null : OUT_OF_TIME;
        }
        String difference = witness.confirm(answer, wholeModule);
        if (difference != null) {
            return new Finding(Verdict.Status.DISAGREES, difference);
        }
        String input = refinement.undefArgument == NO_UNDEF ? "input" : "input with an undef argument";
        return undecided("the interpreter does not confirm the solver's " + input);
    }

    /**
     * The proof covers arguments that are values or poison. Undef does harm only where the new code reads it more than
     * once, and such arguments are tried one by one for a little longer. Null if nothing is found.
     */
    private @Nullable Finding searchWithUndef(Function before, Function after, boolean wholeModule) {
        Deadline deadline = Deadline.after(time.dividedBy(SMALL_SHARE));
        for (Argument argument : before.arguments()) {
            if (argument.type().scalarBits() == 0 || argument.attributes().has(Attr.NOUNDEF) || deadline.hasPassed()) {
                continue;
            }
            try {
                Refinement refinement = new Refinement(before, after, argument.index(), deadline);
                Finding finding = refinement.readsUndefTwice() ? search(refinement, wholeModule, deadline) : null;
                if (finding != null && !finding.equals(OUT_OF_TIME)) {
                    return finding;
                }
            } catch (Unsupported | OutOfTime tooManyUses) {
                return null;
            }
        }
        return null;
    }

    private static Finding undecided(String reason) {
        return new Finding(Verdict.Status.UNDECIDED, reason);
    }
}
