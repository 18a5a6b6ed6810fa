package dev.irmill.opt.check;

import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.Names;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.interp.World;
import dev.irmill.ir.log.Fingerprint;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.verify.Verifier;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs each function of a module before and after a transformation, on the same seeded inputs, and compares results,
 * memory, external calls and volatile accesses. The new code may be more defined than the old, and no different.
 *
 * @param trials the most inputs for one function
 * @param stepLimit the most instructions for one run of the original; a function gets a few times that in all
 * @param prover if there is one, it is asked first about each function that changed, and the seeded inputs only look for what it leaves undecided
 */
public record PassChecker(
        int trials, long stepLimit, long seed, @Nullable Prover prover) {
    public static final PassChecker DEFAULT = new PassChecker(100, 50_000, 1);

    private static final int STEP_LIMITS_PER_FUNCTION = 4;

    /** The new code may take more steps than the old. Beyond this factor it is taken not to end. */
    private static final int SLOWEST = 20;

    /** After this many inputs without a run, an unsupported construct is taken to be on every path. */
    private static final int PATIENCE = 10;

    public PassChecker(int trials, long stepLimit, long seed) {
        this(trials, stepLimit, seed, null);
    }

    public PassChecker with(Prover other) {
        return new PassChecker(trials, stepLimit, seed, other);
    }

    /**
     * Checks a pass list. Each disagreement names the first pass after which it shows, and the rules that fired there.
     *
     * @param source gives a fresh copy of the module each time
     */
    public List<Verdict> check(Supplier<IrModule> source, PassList passes, Job job) {
        IrModule before = source.get();
        IrModule after = source.get();
        Optimizer.run(after, passes, new PassLog(), job);
        Verifier.verify(after);
        List<Verdict> verdicts = new ArrayList<>();
        Comparison comparison = new Comparison(before, after, passes.changesWholeModule());
        for (Function function : before.definitions()) {
            job.poll();
            Verdict verdict = comparison.check(function);
            boolean wrong = verdict.status() == Verdict.Status.DISAGREES;
            verdicts.add(wrong ? blame(verdict, function, source, passes, job) : verdict);
        }
        return verdicts;
    }

    /**
     * Checks any two versions of a module.
     *
     * @param wholeModule whether internal functions and variables may have been changed to suit their users, so that
     *     only what other modules can see is compared
     */
    public List<Verdict> compare(IrModule before, IrModule after, boolean wholeModule) {
        Comparison comparison = new Comparison(before, after, wholeModule);
        return before.definitions().stream().map(comparison::check).toList();
    }

    /** Bisects the list for the shortest start of it that goes wrong. */
    private Verdict blame(Verdict found, Function function, Supplier<IrModule> source, PassList passes, Job job) {
        List<String> names = passes.names();
        Verdict blamed = found;
        int right = 0;
        int wrong = names.size() + 1;
        while (wrong - right > 1) {
            int middle = (right + wrong) / 2;
            PassList start = PassList.parse(String.join(",", names.subList(0, middle)));
            IrModule after = source.get();
            PassLog log = new PassLog();
            Optimizer.run(after, start, log, job);
            Verdict verdict = new Comparison(function.module(), after, start.changesWholeModule()).check(function);
            if (verdict.status() == Verdict.Status.DISAGREES) {
                wrong = middle;
                List<String> rules = rules(log, found, middle);
                String pass = names.get(middle - 1);
                String detail = found.detail() + "; first after pass " + middle + ", " + pass
                        + (rules.isEmpty() ? "" : " " + rules);
                blamed = new Verdict(
                        found.function(), found.status(), found.changed(), found.runs(), detail, pass, rules);
            } else {
                right = middle;
            }
        }
        return blamed;
    }

    private static List<String> rules(PassLog log, Verdict verdict, int step) {
        for (PassEntry entry : log.entries()) {
            if (entry.step() == step
                    && entry.function().equals(verdict.function())
                    && !entry.rules().isEmpty()) {
                return List.copyOf(entry.rules().keySet());
            }
        }
        return List.of();
    }

    /** Two versions of one module. */
    private final class Comparison {
        private final IrModule after;
        private final boolean wholeModule;
        private final boolean pointersMayAlias;
        private final Interpreter original;

        Comparison(IrModule before, IrModule after, boolean wholeModule) {
            this.after = after;
            this.wholeModule = wholeModule;
            this.pointersMayAlias = !Inputs.hasAliasMetadata(before);
            this.original = Interpreter.ofAllOutcomes(before);
        }

        Verdict check(Function function) {
            String name = Names.display(function.name());
            Function other = after.findFunction(function.name());
            if (function.linkage().isDiscardable() && (wholeModule || other == null || other.isDeclaration())) {
                return new Verdict(name, Verdict.Status.NOT_RUN, true, 0, "internal: checked through its callers");
            }
            if (other == null || other.isDeclaration()) {
                return name.isEmpty()
                        ? new Verdict(name, Verdict.Status.NOT_RUN, true, 0, "has no name")
                        : new Verdict(name, Verdict.Status.DISAGREES, true, 0, "its definition is gone");
            }
            boolean changed = Fingerprint.of(function) != Fingerprint.of(other);
            if (prover == null || !changed) {
                return run(name, function, other, changed);
            }
            Prover.Finding finding = prover.prove(function, other, wholeModule);
            Verdict proof = new Verdict(name, finding.status(), changed, 0, finding.detail());
            Verdict sampled = proof.status() == Verdict.Status.UNDECIDED ? run(name, function, other, changed) : proof;
            return sampled.status() == Verdict.Status.DISAGREES ? sampled : proof;
        }

        private Verdict run(String name, Function function, Function other, boolean changed) {
            Inputs inputs = new Inputs(function, pointersMayAlias);
            Samples samples = inputs.samples();
            Interpreter transformed = Interpreter.ofOneOutcome(after, seed);
            long budget = stepLimit * STEP_LIMITS_PER_FUNCTION;
            int runs = 0;
            String reason = "";
            for (int trial = 0; trial < trials && budget > 0; trial++) {
                World world = new World(new SplittableRandom(seed).nextLong() + trial, samples, !wholeModule);
                Outcome last = original.run(function, world, stepLimit, () -> inputs.make(world));
                budget -= last.steps();
                if (last.isConclusive()) {
                    Outcome expected = last;
                    last = transformed.run(other, world, stepLimit * SLOWEST, () -> inputs.make(world));
                    String difference = last.differenceFrom(expected);
                    if (difference != null) {
                        String detail = "on " + Arrays.toString(inputs.make(world)) + ", " + difference;
                        return new Verdict(name, Verdict.Status.DISAGREES, changed, runs + 1, detail);
                    }
                }
                runs += last.isConclusive() ? 1 : 0;
                reason = last.toString();
                if (runs == 0 && trial >= PATIENCE && last.kind() == Outcome.Kind.UNSUPPORTED) {
                    break;
                }
            }
            return new Verdict(
                    name,
                    runs > 0 ? Verdict.Status.AGREES : Verdict.Status.NOT_RUN,
                    changed,
                    runs,
                    runs > 0 ? "" : reason);
        }
    }
}
