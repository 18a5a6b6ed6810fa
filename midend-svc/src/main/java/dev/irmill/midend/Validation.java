package dev.irmill.midend;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.Refutation;
import dev.irmill.opt.PassList;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Prover;
import dev.irmill.opt.check.Verdict;
import dev.irmill.pipeline.summary.Counters;
import dev.irmill.prove.functions.FunctionProver;
import dev.irmill.prove.smt.Solver;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Proves what the passes do to a module's functions, for a batch that asks for it. Only this loads the solver. */
final class Validation {
    private Validation() {}

    /**
     * Counts the outcomes in the log, and adds each refutation to it. Once half of the module's time is gone, the
     * functions that are left only get seeded inputs.
     *
     * @param source gives a fresh copy of the module each time
     */
    static void run(Supplier<IrModule> source, PassList passes, PassLog log, Job job) {
        Duration reserve = job.timeLeft().dividedBy(2);
        try (Solver solver = new Solver()) {
            Prover prover = new FunctionProver(solver, FunctionProver.DEFAULT_TIME);
            Prover whileThereIsTime =
                    (before, after, wholeModule) -> job.timeLeft().compareTo(reserve) > 0
                            ? prover.prove(before, after, wholeModule)
                            : new Prover.Finding(Verdict.Status.UNDECIDED, "the module ran out of time");
            record(PassChecker.DEFAULT.with(whileThereIsTime).check(source, passes, job), log);
        }
    }

    static void record(List<Verdict> verdicts, PassLog log) {
        for (Verdict verdict : verdicts) {
            if (verdict.status() == Verdict.Status.DISAGREES) {
                log.count(Counters.REFUTED, 1);
                log.refute(new Refutation(verdict.function(), verdict.pass(), verdict.rules(), verdict.detail()));
                log.warn("wrong code: @" + verdict.function() + " is refuted " + verdict.detail());
            } else if (verdict.changed()) {
                log.count(verdict.status() == Verdict.Status.PROVED ? Counters.PROVED : Counters.UNDECIDED, 1);
            }
        }
    }
}
