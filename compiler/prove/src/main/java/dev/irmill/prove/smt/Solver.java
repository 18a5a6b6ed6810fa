package dev.irmill.prove.smt;

import com.microsoft.z3.Context;
import com.microsoft.z3.Native;
import com.microsoft.z3.Z3Exception;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Z3, in this process. A solver serves one thread. */
public final class Solver implements AutoCloseable {
    /** Z3 keeps some of what it has seen, so its context is replaced after so many characters of formulas. */
    private static final int CONTEXT_CAPACITY = 1 << 21;

    private static final double FADING = 0.8;
    private static final String MEGABYTES = "4096";
    private static final Pattern VALUE = Pattern.compile("\\(e\\d+\\s+(#x\\p{XDigit}+|#b[01]+|true|false)\\)");

    private @Nullable Context context;
    private long characters;

    /** The time on the wall and on the processor that recent checks took. Z3's own limit goes by the former. */
    private double wallNanos = 1;

    private double processorNanos = 1;

    /**
     * Asks whether a formula can be true.
     *
     * @param universal variables for all of whose values it must be true
     * @param wanted bit vectors and conditions whose values the answer is to give
     */
    Answer check(Expr formula, List<Expr> universal, Collection<Expr> wanted, Deadline deadline) {
        if (formula.isFalse()) {
            return Answer.NEVER;
        }
        if (deadline.hasPassed()) {
            return Answer.UNKNOWN;
        }
        Map<Expr, Expr> probes = new LinkedHashMap<>();
        wanted.forEach(asked -> probes.put(asked, formula.pool().fresh("probe", asked.sort())));
        List<Expr> definitions = new ArrayList<>();
        probes.forEach((asked, probe) -> definitions.add(probe.eq(asked)));
        String script = Script.asserting(formula.and(formula.pool().all(definitions)), universal);
        characters += script.length();
        if (characters > CONTEXT_CAPACITY) {
            close();
        }
        long millis = Math.max(1, Math.round(deadline.millisLeft() * wallNanos / processorNanos));
        String tactic = "(try-for " + tacticFor(formula, universal) + ' ' + millis + ')';
        try {
            String verdict = timed("(push)" + script + "(check-sat-using " + tactic + ')');
            Answer answer = switch (verdict.strip()) {
                case "unsat" -> Answer.NEVER;
                case "sat" -> new Answer(Answer.Kind.SOMETIMES, valuesOf(probes));
                case "unknown" -> Answer.UNKNOWN;
                default -> throw new IllegalStateException("the solver answered: " + verdict);
            };
            run("(pop)");
            return answer;
        } catch (Z3Exception e) {
            close();
            if (String.valueOf(e.getMessage()).matches("(?s).*(memory|canceled|timeout).*")) {
                return Answer.UNKNOWN;
            }
            throw e;
        }
    }

    private static String tacticFor(Expr formula, List<Expr> universal) {
        Set<Sort.Kind> kinds = EnumSet.noneOf(Sort.Kind.class);
        formula.parts().forEach(part -> kinds.add(part.sort().kind()));
        if (kinds.contains(Sort.Kind.INT)) {
            return "(then simplify propagate-values solve-eqs (using-params simplify :som true) smt)";
        }
        if (kinds.contains(Sort.Kind.REAL) || !universal.isEmpty()) {
            return "default";
        }
        return "(then simplify fpa2bv simplify propagate-values solve-eqs ackermannize_bv (if is-qfbv qfbv smt))";
    }

    private Map<Expr, Expr> valuesOf(Map<Expr, Expr> probes) {
        Map<Expr, Expr> values = new HashMap<>();
        if (probes.isEmpty()) {
            return values;
        }
        String names = probes.values().stream().map(Script::nameOf).collect(Collectors.joining(" "));
        String reply = run("(get-value (" + names + "))");
        Matcher matcher = VALUE.matcher(reply);
        for (Expr asked : probes.keySet()) {
            if (!matcher.find()) {
                throw new IllegalStateException("the solver answered: " + reply);
            }
            values.put(asked, asked.pool().constant(asked.sort(), number(matcher.group(1))));
        }
        return values;
    }

    private static BigInteger number(String literal) {
        if (literal.startsWith("#")) {
            return new BigInteger(literal.substring(2), literal.charAt(1) == 'x' ? 16 : 2);
        }
        return literal.equals("true") ? BigInteger.ONE : BigInteger.ZERO;
    }

    private String timed(String commands) {
        long wall = System.nanoTime();
        long processor = Deadline.now();
        String reply = run(commands);
        wallNanos = FADING * wallNanos + (double) (System.nanoTime() - wall);
        processorNanos = FADING * processorNanos + (double) (Deadline.now() - processor);
        return reply;
    }

    private String run(String commands) {
        if (context == null) {
            Native.globalParamSet("memory_max_size", MEGABYTES);
            context = new Context();
        }
        return Native.evalSmtlib2String(context.nCtx(), commands);
    }

    @Override
    public void close() {
        if (context != null) {
            context.close();
            context = null;
        }
        characters = 0;
    }
}
