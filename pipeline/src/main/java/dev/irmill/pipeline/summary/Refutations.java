package dev.irmill.pipeline.summary;

import dev.irmill.ir.log.Refutation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A result's refutations as they are stored: a JSON array. */
public final class Refutations {
    /** A pass that breaks more functions of one module has shown enough. All are still counted. */
    private static final int MOST = 100;

    private Refutations() {}

    static @Nullable String write(List<Refutation> refutations) {
        return refutations.isEmpty()
                ? null
                : JsonMapper.shared().writeValueAsString(refutations.subList(0, Math.min(MOST, refutations.size())));
    }

    public static List<Refutation> read(String json) {
        return List.of(JsonMapper.shared().readValue(json, Refutation[].class));
    }
}
