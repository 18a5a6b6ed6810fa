package dev.irmill.results.query;

import dev.irmill.pipeline.summary.PassNames;
import dev.irmill.pipeline.summary.SearchKeys;
import dev.irmill.results.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/**
 * What a list is narrowed to. Every part that is given must hold; an empty one counts as not given.
 *
 * @param batch a batch's id
 * @param label its batch's
 * @param state the module's: pending, succeeded, failed or cancelled
 * @param kind a failure's: invalid-input, unsupported, limit, timeout or internal-error
 * @param target x86_64 or amdgpu
 * @param module a name, in which * matches anything
 * @param function a name
 * @param pass one that changed the function, or something in the module
 * @param rule one that fired
 * @param spills if true, a register is spilled
 * @param since the earliest time of submission: a date, a time with its offset, or an age such as 7d
 * @param until the same, for the time before which it was submitted
 * @param match how names match: exact; part, which ignores case and also looks at demangled names; or those of label,
 *     module, function and rule that match so. By default a search matches by parts only a name that nothing has.
 */
@ParameterObject
public record Filter(
        @Nullable Long batch,
        @Nullable String label,
        @Nullable String state,
        @Nullable String kind,
        @Nullable String target,
        @Nullable String module,
        @Nullable String function,
        @Nullable String pass,
        @Nullable String rule,
        @Nullable Boolean spills,
        @Nullable String since,
        @Nullable String until,
        @Nullable String match) {
    static final String LABEL = "label";
    static final String MODULE = "module";
    static final String FUNCTION = "function";
    static final String RULE = "rule";
    static final String EXACT = "exact";
    static final String PART = "part";
    private static final List<String> MATCHES = List.of(EXACT, PART, LABEL, MODULE, FUNCTION, RULE);

    public Filter {

        state = given(state);
        kind = given(kind);
        target = given(target);
        module = given(module);
        function = given(function);
        pass = givenPass(pass);
        rule = given(rule);
        label = given(label);
        match = given(match);
    }

    /** An empty parameter, as a form sends it, is one that was left out. */
    public static @Nullable String given(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }

    /** A pass may be asked for by the name that a stored log has. */
    public static @Nullable String givenPass(@Nullable String name) {
        return name == null || name.isEmpty() ? null : PassNames.current(name);
    }

    /** All modules of a batch that are in a state, or in any. */
    public static Filter ofBatch(long batch, @Nullable String state) {
        return new Filter(batch, null, state, null, null, null, null, null, null, null, null, null, null);
    }

    /** All modules that have exactly this name as their label, module, function or rule. */
    static Filter naming(String parameter, String name) {
        Map<String, String> given = Map.of(parameter, name);
        return new Filter(
                null,
                given.get(LABEL),
                null,
                null,
                null,
                given.get(MODULE),
                given.get(FUNCTION),
                null,
                given.get(RULE),
                null,
                null,
                null,
                EXACT);
    }

    /** The names that are given, by their parameters. */
    Map<String, String> names() {
        Map<String, String> names = new HashMap<>();
        Optional.ofNullable(label).ifPresent(name -> names.put(LABEL, name));
        Optional.ofNullable(module).ifPresent(name -> names.put(MODULE, name));
        Optional.ofNullable(function).ifPresent(name -> names.put(FUNCTION, name));
        Optional.ofNullable(rule).ifPresent(name -> names.put(RULE, name));
        return names;
    }

    Filter matching(String how) {
        return new Filter(batch, label, state, kind, target, module, function, pass, rule, spills, since, until, how);
    }

    Filter withFunction(@Nullable String name) {
        return new Filter(batch, label, state, kind, target, module, name, pass, rule, spills, since, until, match);
    }

    boolean isByParts(String parameter) {
        return match != null && (match.equals(PART) || match.contains(parameter));
    }

    /** Whether the index cannot tell which modules match, so that their trails must. */
    boolean needsTrails() {
        return (function != null && isByParts(FUNCTION)) || (rule != null && isByParts(RULE));
    }

    boolean admitsFunction(String name) {
        return function == null || (isByParts(FUNCTION) ? NameMatch.hasPart(name, function) : function.equals(name));
    }

    boolean admitsRules(Set<String> fired) {
        if (rule == null) {
            return true;
        }
        return isByParts(RULE) ? fired.stream().anyMatch(name -> NameMatch.hasPart(name, rule)) : fired.contains(rule);
    }

    void checkMatch() {
        for (String how : match == null ? new String[0] : match.split(",", -1)) {
            oneOf("match", how, MATCHES);
        }
    }

    Filter within(long id) {
        return new Filter(id, label, state, kind, target, module, function, pass, rule, spills, since, until, match);
    }

    boolean wantsSpills() {
        return Boolean.TRUE.equals(spills);
    }

    /** The search keys that a module's results must have between them, the one that is usually rarest first. */
    List<Long> keys() {
        List<Long> keys = new ArrayList<>();
        if (function != null && !isByParts(FUNCTION)) {
            keys.add(SearchKeys.function(function));
        }
        if (rule != null && !isByParts(RULE)) {
            keys.add(SearchKeys.rule(rule));
        }
        if (wantsSpills()) {
            keys.add(SearchKeys.spills());
        }
        if (pass != null) {
            keys.add(SearchKeys.pass(pass));
        }
        return keys;
    }

    /** The conditions on a row of {@code batch}. */
    Conditions onBatch() {
        return new BatchFilter(label, null, since, until, isByParts(LABEL) ? PART : EXACT).conditions();
    }

    /** The value, if it is null or among the choices. A misspelled one would otherwise just find nothing. */
    public static @Nullable String oneOf(String parameter, @Nullable String value, List<String> choices) {
        if (value != null && !choices.contains(value)) {
            throw Problems.badRequest(parameter + " must be one of " + String.join(", ", choices));
        }
        return value;
    }
}
