package dev.irmill.cli.compile;

import dev.irmill.pipeline.Failure;
import java.util.Collections;
import java.util.SortedMap;

/**
 * The inputs that never became modules of a batch.
 *
 * @param failures by module name, those of which clang made no IR
 */
record Unmade(int skipped, SortedMap<String, Failure> failures) {
    static final Unmade NONE = new Unmade(0, Collections.emptySortedMap());
}
