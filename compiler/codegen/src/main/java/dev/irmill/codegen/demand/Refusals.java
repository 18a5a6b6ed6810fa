package dev.irmill.codegen.demand;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Global;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the causes for which a module is refused, so that its user learns of all at once. It is for one thread: work
 * done side by side has one each, and they are joined in the module's order.
 */
public final class Refusals {
    /** Leaves a stored failure's message some room. The causes past it are counted. */
    private static final int LONGEST_LIST = 9_000;

    private static final class Cause {
        final CompileException first;
        int count;

        Cause(CompileException first) {
            this.first = first;
        }
    }

    private final Map<String, Cause> causes = new LinkedHashMap<>(0);

    public boolean isEmpty() {
        return causes.isEmpty();
    }

    /**
     * Notes one occurrence of a construct.
     *
     * @param where null for the module as a whole
     * @param advice may be empty
     */
    public void add(String construct, @Nullable Global where, String advice) {
        Cause cause = causes.get(construct);
        if (cause == null) {
            cause = new Cause(CompileException.unsupported(construct, where, advice));
            causes.put(construct, cause);
        }
        cause.count++;
    }

    /** Notes a refusal that was thrown. Any other failure is thrown on. */
    public void add(CompileException failure) {
        if (failure.kind() != FailureKind.UNSUPPORTED) {
            throw failure;
        }
        count(failure, 1);
    }

    public void addAll(Refusals later) {
        later.causes.values().forEach(cause -> count(cause.first, cause.count));
    }

    private void count(CompileException refusal, int times) {
        CompileException.Refused refused = refusal.refused();
        String key = refused == null ? refusal.getMessage() : refused.construct();
        causes.computeIfAbsent(key, unused -> new Cause(refusal)).count += times;
    }

    /** All causes in one line. There must be at least one. */
    public CompileException failure() {
        Cause only = causes.values().iterator().next();
        if (causes.size() == 1 && only.count == 1) {
            return only.first;
        }
        if (causes.size() == 1) {
            return CompileException.unsupported(describe(only, " is not supported"));
        }
        StringJoiner list = new StringJoiner("; ", causes.size() + " constructs are not supported: ", "");
        int left = causes.size();
        for (Cause cause : causes.values()) {
            if (list.length() > LONGEST_LIST) {
                list.add("and " + left + " more");
                break;
            }
            list.add(describe(cause, ""));
            left--;
        }
        return CompileException.unsupported(list.toString());
    }

    private static String describe(Cause cause, String predicate) {
        CompileException.Refused refused = cause.first.refused();
        String times = cause.count == 1 ? "once" : cause.count + " times";
        if (refused == null) {
            return cause.first.getMessage() + " (" + times + ")";
        }
        String place = refused.place().isEmpty() ? "the module's header" : refused.place();
        String advice = refused.advice().isEmpty() ? "" : ": " + refused.advice();
        return refused.construct() + predicate + " (" + times + (cause.count == 1 ? ", in " : ", first in ") + place
                + advice + ")";
    }
}
