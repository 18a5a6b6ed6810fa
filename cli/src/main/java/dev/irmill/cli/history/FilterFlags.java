package dev.irmill.cli.history;

import dev.irmill.cli.client.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Narrows a list of modules or functions. */
final class FilterFlags {
    @Mixin
    BatchFilterFlags batches = new BatchFilterFlags();

    @Option(names = "--module", paramLabel = "NAME", description = "A module's name; * matches anything.")
    @Nullable
    String module;

    @Option(names = "--function", paramLabel = "NAME", description = "A function's name, mangled or not.")
    @Nullable
    String function;

    @Option(names = "--pass", paramLabel = "NAME", description = "Only where this pass changed something.")
    @Nullable
    String pass;

    @Option(names = "--rule", paramLabel = "NAME", description = "Only where this rule fired.")
    @Nullable
    String rule;

    @Option(names = "--spills", description = "Only where a register is spilled.")
    boolean spills;

    @Option(names = "--target", paramLabel = "T", description = "x86_64 or amdgpu.")
    @Nullable
    String target;

    @Option(names = "--state", paramLabel = "STATE", description = "pending, succeeded, failed or cancelled.")
    @Nullable
    String state;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description = "A failure's: invalid-input, unsupported, limit, timeout or internal-error.")
    @Nullable
    String kind;

    Route narrow(Route route) {
        return batches.narrow(route)
                .with("module", module)
                .with("function", function)
                .with("pass", pass)
                .with("rule", rule)
                .with("spills", spills ? "true" : null)
                .with("target", target)
                .with("state", state)
                .with("kind", kind);
    }
}
