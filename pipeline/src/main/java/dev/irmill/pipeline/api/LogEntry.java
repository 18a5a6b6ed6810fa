package dev.irmill.pipeline.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A line of a pass log: what one pass did to one function. What would be empty is left out.
 *
 * @param step the pass's place in the list, from 1; 0 for the input, and 10,000 or more in a back end
 * @param before instructions before the pass
 * @param after instructions after it; 0 if it deleted the function
 * @param bytesFingerprint of finished machine code, without its relocations, constants and jump tables
 * @param rules how often each rule fired
 * @param inlined the callees that the pass copied in
 * @param figures a back end's measurements
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record LogEntry(
        String function,
        String pass,
        int step,
        int before,
        int after,
        String fingerprint,
        @Nullable String bytesFingerprint,
        @Nullable Map<String, Integer> rules,
        @Nullable List<LogRemark> remarks,
        @Nullable List<String> inlined,
        @Nullable Map<String, Long> figures) {
    /** What a pass says of a place in the source. The place is left out if the module has no debug information. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record LogRemark(
            String kind,
            String name,
            String message,
            @Nullable String file,
            @Nullable Integer line,
            @Nullable Integer column) {}
}
