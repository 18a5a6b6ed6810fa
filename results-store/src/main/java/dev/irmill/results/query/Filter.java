package dev.irmill.results.query;

import dev.irmill.pipeline.summary.PassNames;
import dev.irmill.pipeline.summary.SearchKeys;
import dev.irmill.results.Problems;
import java.util.ArrayList;
import java.util.List;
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
 * @param function the exact name
 * @param pass one that changed the function, or something in the module
 * @param rule one that fired
 * @param spills if true, a register is spilled
 * @param since the earliest time of submission: a date, a time with its offset, or an age such as 7d
 * @param until the same, for the time before which it was submitted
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
        @Nullable String until) {

    public Filter {

        state = given(state);
        kind = given(kind);
        target = given(target);
        module = given(module);
        function = given(function);
        pass = givenPass(pass);
        rule = given(rule);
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
        return new Filter(batch, null, state, null, null, null, null, null, null, null, null, null);
    }

    Filter within(long id) {
        return new Filter(id, label, state, kind, target, module, function, pass, rule, spills, since, until);
    }

    boolean wantsSpills() {
        return Boolean.TRUE.equals(spills);
    }

    /** The search keys that a module's results must have between them, the one that is usually rarest first. */
    List<Long> keys() {
        List<Long> keys = new ArrayList<>();
        if (function != null) {
            keys.add(SearchKeys.function(function));
        }
        if (rule != null) {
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
        return new BatchFilter(label, null, since, until).conditions();
    }

    /** The value, if it is null or among the choices. A misspelled one would otherwise just find nothing. */
    public static @Nullable String oneOf(String parameter, @Nullable String value, List<String> choices) {
        if (value != null && !choices.contains(value)) {
            throw Problems.badRequest(parameter + " must be one of " + String.join(", ", choices));
        }
        return value;
    }
}
