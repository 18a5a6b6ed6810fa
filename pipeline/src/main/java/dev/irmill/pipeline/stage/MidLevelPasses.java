package dev.irmill.pipeline.stage;

import dev.irmill.opt.PassList;
import dev.irmill.pipeline.CompileOptions;

/** The list that options ask for. It stands apart from them, so that the front end's build does not count the passes. */
public final class MidLevelPasses {
    private MidLevelPasses() {}

    public static PassList of(CompileOptions options) {
        String named = options.passes();
        PassList list = named == null
                ? PassList.of(options.level())
                : PassList.parse(named).markingFor(options.level());
        return list.forProcessor(options.processor());
    }
}
