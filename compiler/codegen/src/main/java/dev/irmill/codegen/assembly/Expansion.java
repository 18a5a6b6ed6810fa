package dev.irmill.codegen.assembly;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Carries out macros, repetitions and conditionals, and hands on the statements that are left. */
final class Expansion {
    private static final Set<String> REPETITIONS = Set.of(".rept", ".rep", ".irp", ".irpc");
    private static final Set<String> MACRO_ENDS = Set.of(".endm", ".endmacro");

    private final Output out;
    private final MacroSyntax syntax;
    private final Consumer<Scanner> handler;
    private final Map<String, Macro> macros = new HashMap<>();
    private final Map<String, Integer> callsByName = new HashMap<>();
    private int calls;
    private int depth;

    Expansion(Output out, Consumer<Scanner> handler) {
        this.out = out;
        this.handler = handler;
        syntax = new MacroSyntax(out);
    }

    /** Carries out one piece of assembly, which starts in the usual syntax of macros. */
    void runText(List<Statement> statements) {
        syntax.alternate = false;
        if (!run(statements)) {
            throw out.place.error("there is no macro to leave");
        }
    }

    /** Returns false if an {@code .exitm} ended it. */
    private boolean run(List<Statement> statements) {
        ListIterator<Statement> rest = statements.listIterator();
        Deque<Statement> conditionals = new ArrayDeque<>();
        while (rest.hasNext()) {
            Statement statement = rest.next();
            String directive = statement.directive();
            Scanner in = open(statement, directive);
            if (directive.startsWith(".if")) {
                if (Conditions.holds(directive, in, out) || skipBranches(statement, rest, true)) {
                    conditionals.push(statement);
                }
            } else if (directive.equals(".else") || directive.equals(".elseif") || directive.equals(".endif")) {
                Statement start = conditionals.poll();
                if (start == null) {
                    throw statement.error("there is no .if before it");
                }
                if (!directive.equals(".endif")) {
                    skipBranches(start, rest, false);
                }
            } else if (directive.equals(".exitm") || !carryOut(directive, in, rest)) {
                return false;
            }
        }
        if (!conditionals.isEmpty()) {
            throw conditionals.pop().error("there is no .endif after it");
        }
        return true;
    }

    private Scanner open(Statement statement, String directive) {
        out.place = statement;
        Scanner in = new Scanner(statement);
        in.reset(directive.length());
        return in;
    }

    /** Skips past the conditional's end; or, if one is wanted, into a branch that holds, and then returns true. */
    private boolean skipBranches(Statement start, Iterator<Statement> rest, boolean wantsBranch) {
        int inner = 0;
        while (rest.hasNext()) {
            Statement statement = rest.next();
            String directive = statement.directive();
            inner += directive.startsWith(".if") ? 1 : directive.equals(".endif") ? -1 : 0;
            if (inner < 0) {
                return false;
            }
            if (inner == 0 && wantsBranch) {
                boolean holds = directive.equals(".elseif")
                        ? Conditions.holds(directive, open(statement, directive), out)
                        : directive.equals(".else");
                if (holds) {
                    return true;
                }
            }
        }
        throw start.error("there is no .endif after it");
    }

    private boolean carryOut(String directive, Scanner in, Iterator<Statement> rest) {
        if (REPETITIONS.contains(directive)) {
            return repeat(directive, in, bodyOf(in, rest, REPETITIONS, Set.of(".endr")));
        }
        if (directive.equals(".macro")) {
            String name = in.name().toLowerCase(Locale.ROOT);
            if (macros.put(name, Macro.define(in, syntax, bodyOf(in, rest, Set.of(".macro"), MACRO_ENDS))) != null) {
                throw in.error(0, "the macro '" + name + "' is already defined");
            }
        } else if (directive.equals(".altmacro") || directive.equals(".noaltmacro")) {
            syntax.alternate = directive.equals(".altmacro");
        } else if (directive.equals(".purgem")) {
            if (macros.remove(in.keyword()) == null) {
                throw in.error(0, "there is no such macro");
            }
        } else if (!callMacro(in)) {
            in.reset(0);
            handler.accept(in);
        }
        return true;
    }

    private static List<Statement> bodyOf(Scanner in, Iterator<Statement> rest, Set<String> starts, Set<String> ends) {
        List<Statement> body = new ArrayList<>();
        int inner = 0;
        while (rest.hasNext()) {
            Statement statement = rest.next();
            inner += starts.contains(statement.directive()) ? 1 : ends.contains(statement.directive()) ? -1 : 0;
            if (inner < 0) {
                return body;
            }
            body.add(statement);
        }
        throw in.error(0, "there is no " + Collections.min(ends) + " after it");
    }

    private boolean callMacro(Scanner in) {
        if (macros.isEmpty()) {
            return false;
        }
        in.reset(0);
        String name = in.keyword();
        Macro macro = macros.get(name);
        if (macro == null || in.peek() == ':' || in.peek() == '=') {
            return false;
        }
        out.limits.step(Long.SIZE * macro.parameters().size(), in.statement());
        Map<String, String> values = macro.bind(in, syntax);
        values.put("@", Integer.toString(calls++));
        values.put("+", Integer.toString(callsByName.merge(name, 1, Integer::sum) - 1));
        runNested(macro.body(), values, in.statement());
        return true;
    }

    private boolean repeat(String directive, Scanner in, List<Statement> body) {
        if (directive.startsWith(".rep")) {
            long count = new ExpressionParser(in, out).constant();
            in.expectEnd();
            if (count < 0) {
                throw in.error(0, "the count is negative");
            }
            out.limits.foresee(count, 1L + body.size(), in.statement());
            for (long turn = 0; turn < count; turn++) {
                if (!runNested(body, Map.of("+", Long.toString(turn)), in.statement())) {
                    return false;
                }
            }
            return true;
        }
        String parameter = in.name();
        in.accept(",");
        List<String> values = new ArrayList<>();
        do {
            values.add(syntax.argument(in));
        } while (in.accept(",") || !in.atEnd());
        for (String value : directive.equals(".irp")
                ? values
                : List.of(String.join("", values).split(""))) {
            if (!runNested(body, Map.of(parameter, value), in.statement())) {
                return false;
            }
        }
        return true;
    }

    private boolean runNested(List<Statement> body, Map<String, String> values, Statement call) {
        if (++depth > Limits.DEEPEST_EXPANSION) {
            throw Limits.exceeded(call, "macros and repetitions nest deeper than " + Limits.DEEPEST_EXPANSION);
        }
        out.limits.step(0, call);
        boolean completed = run(syntax.expand(body, values));
        depth--;
        return completed;
    }
}
