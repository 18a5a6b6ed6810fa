package dev.irmill.results.intake;

import dev.irmill.opt.PassList;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.service.Roster;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Refuses, before a byte is uploaded, options with which every module would fail or wait for ever. */
@Component
class RequestedOptions {
    private static final Pattern LEVEL = Pattern.compile("-?O?(\\d)");

    /** LLVM's syntax for pipelines, less the dots and slashes with which a pass's parameter could name a file. */
    private static final Pattern LLVM_PASSES = Pattern.compile("[\\w<>(),;=+ -]{1,8000}");

    private final Roster roster;

    RequestedOptions(Roster roster) {
        this.roster = roster;
    }

    /** Reads {@code 2}, {@code O2} or {@code -O2}. */
    static int level(String text) {
        Matcher level = LEVEL.matcher(text);
        if (!level.matches()) {
            throw new IllegalArgumentException("opt must be 0, 1 or 2, or 3 with a toolchain");
        }
        return Integer.parseInt(level.group(1));
    }

    /** The options, or an {@link IllegalArgumentException} that says what is wrong with them. */
    CompileOptions check(Batch.Options requested) {
        CompileOptions options = requested.parse();
        String passes = options.passes();
        if (options.toolchain().isEmpty()) {
            if (passes != null) {
                PassList.parse(passes);
            }
            return options;
        }
        if (passes != null && !LLVM_PASSES.matcher(passes).matches()) {
            throw new IllegalArgumentException(
                    "a pass list has only letters, digits and the signs < > ( ) , ; = + - _");
        }
        List<String> known = roster.toolchains();
        if (!known.contains(options.toolchain())) {
            String choices = known.isEmpty() ? "none is registered" : "there is " + String.join(", ", known);
            throw new IllegalArgumentException("no worker has the toolchain '" + options.toolchain() + "': " + choices);
        }
        return options;
    }
}
