package dev.irmill.results.compare;

import dev.irmill.results.query.Filter;
import dev.irmill.results.query.NameMatch;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.util.PatternMatchUtils;

/**
 * What a comparison's items are narrowed to. An empty part counts as not given.
 *
 * @param pass only the functions that are blamed on this pass
 * @param rule only those blamed on this rule, or on "none"
 * @param module a name, in which * matches anything
 * @param function a name, mangled or not
 * @param match how module and function match: exact, the default, or part, which ignores case
 */
@ParameterObject
record ChangeFilter(
        @Nullable String pass,
        @Nullable String rule,
        @Nullable String module,
        @Nullable String function,
        @Nullable String match) {
    ChangeFilter {
        pass = Filter.givenPass(pass);
        rule = Filter.given(rule);
        module = Filter.given(module);
        function = Filter.given(function);
        match = Filter.given(match);
    }

    boolean isEmpty() {
        return pass == null && rule == null && module == null && function == null;
    }

    private boolean isByParts() {
        return "part".equals(Filter.oneOf("match", match, List.of("exact", "part")));
    }

    boolean admits(String moduleName, Supplier<String> name) {
        if (isByParts()) {
            return (module == null || PatternMatchUtils.simpleMatchIgnoreCase("*" + module + "*", moduleName))
                    && (function == null || NameMatch.hasPart(name.get(), function));
        }
        return (module == null || PatternMatchUtils.simpleMatch(module, moduleName))
                && (function == null
                        || !NameMatch.meant(function, List.of(name.get())).isEmpty());
    }
}
