package dev.irmill.prove.rules;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.peephole.rules.DeclaredRule;
import dev.irmill.opt.peephole.rules.RuleTemplate;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Answer;
import dev.irmill.prove.smt.Deadline;
import dev.irmill.prove.smt.Solver;
import dev.irmill.prove.smt.Strategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Proves a rule at each of its typings, from the narrowest up, and stops at the first that fails. */
public final class RuleProver {
    public static final Duration DEFAULT_TIME = Duration.ofSeconds(10);
    private static final List<Integer> WIDTHS = List.of(1, 8, 13, 16, 32, 64, 128);

    private static final Comparator<Type> BY_WIDTH = Comparator.comparingInt(Type::scalarBits)
            .thenComparing(Type::isFloat)
            .thenComparing(Type::toString, Comparator.reverseOrder());

    /** Up to 8 bits every rule can be finished, so it gets this many times as long. */
    private static final int PATIENCE = 20;

    private final Strategy strategy;
    private final Duration time;

    /** @param time the most for one typing */
    public RuleProver(Solver solver, Duration time) {
        this.strategy = new Strategy(solver);
        this.time = time;
    }

    /** The rule at every combination of the widths and formats, the narrowest first. */
    static List<RuleTemplate> templatesOf(DeclaredRule rule) {
        IrModule module = new IrModule();
        List<Type> scalars = new ArrayList<>();
        WIDTHS.forEach(width -> scalars.add(module.types().integer(width)));
        Stream.of(FloatFormat.values())
                .map(module.types()::floating)
                .filter(FloatValue::supports)
                .forEach(scalars::add);
        return rule.templates(module, scalars).stream()
                .sorted(Comparator.comparing(RuleProver::widestOf, BY_WIDTH))
                .toList();
    }

    private static Type widestOf(RuleTemplate template) {
        return template.slots().stream().map(Value::type).max(BY_WIDTH).orElseThrow();
    }

    public RuleProof prove(DeclaredRule rule) {
        List<RuleTemplate> templates = templatesOf(rule);
        try {
            boolean algebraic = !templates.isEmpty() && RealAlgebra.isAllowedFor(templates.get(0));
            return algebraic ? proveOverReals(rule, templates.get(0)) : proveAtEach(rule, templates);
        } catch (Unsupported e) {
            return new RuleProof(rule, RuleProof.Status.UNFINISHED, List.of(), "no encoding for " + e.getMessage());
        }
    }

    private RuleProof proveOverReals(DeclaredRule rule, RuleTemplate template) {
        Answer answer = RealAlgebra.findDifference(template, strategy, Deadline.after(time));
        return answer.isNever()
                ? new RuleProof(rule, RuleProof.Status.PROVED_OVER_REALS, List.of(), "")
                : new RuleProof(rule, RuleProof.Status.UNFINISHED, List.of(), "not shown for the real numbers");
    }

    private RuleProof proveAtEach(DeclaredRule rule, List<RuleTemplate> templates) {
        Set<String> done = new LinkedHashSet<>();
        boolean fires = false;
        for (RuleTemplate template : templates) {
            RuleEncoding encoding = new RuleEncoding(template);
            if (encoding.isRuledOut()) {
                continue;
            }
            String type = widestOf(template).toString();
            boolean narrow = widestOf(template).isInt() && widestOf(template).scalarBits() <= Byte.SIZE;
            Answer answer =
                    encoding.findCounterexample(strategy, Deadline.after(narrow ? time.multipliedBy(PATIENCE) : time));
            if (!answer.isNever()) {
                done.remove(type);
                return answer.isSometimes()
                        ? new RuleProof(rule, RuleProof.Status.REFUTED, List.copyOf(done), encoding.describe(answer))
                        : new RuleProof(rule, RuleProof.Status.UNFINISHED, List.copyOf(done), "out of time at " + type);
            }
            done.add(type);
            fires = fires || encoding.canFire(strategy, Deadline.after(time));
        }
        return fires
                ? new RuleProof(rule, RuleProof.Status.PROVED, List.copyOf(done), "")
                : new RuleProof(rule, RuleProof.Status.UNFINISHED, List.of(), "it never fires");
    }
}
