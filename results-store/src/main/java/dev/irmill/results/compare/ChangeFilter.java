package dev.irmill.results.compare;

import dev.irmill.results.query.Filter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/**
 * What a comparison's items are narrowed to. An empty part counts as not given.
 *
 * @param pass only the functions that are blamed on this pass
 * @param rule only those blamed on this rule, or on "none"
 * @param module a name, in which * matches anything
 * @param function the exact name
 */
@ParameterObject
record ChangeFilter(
        @Nullable String pass,
        @Nullable String rule,
        @Nullable String module,
        @Nullable String function) {
    ChangeFilter {
        pass = Filter.givenPass(pass);
        rule = Filter.given(rule);
        module = Filter.given(module);
        function = Filter.given(function);
    }
}
