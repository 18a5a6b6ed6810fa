package dev.irmill.pipeline.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.irmill.pipeline.demangle.Demangler;
import java.util.List;

/**
 * Something other than a function's code that differs between two batches.
 *
 * @param kind variable, alias, declaration or setting; or function, for one that differs only in its linkage, section,
 *     metadata and the like
 * @param change added, removed or changed
 * @param causes all that can have done it: {@code input}, {@code compiler} and passes that only one batch ran
 */
public record GlobalChange(String module, String kind, String name, String change, List<String> causes) {
    /** The name as its language writes it. */
    @JsonProperty
    public String demangled() {
        return Demangler.demangle(name);
    }
}
