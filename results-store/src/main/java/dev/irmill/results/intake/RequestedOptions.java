package dev.irmill.results.intake;

import dev.irmill.opt.PassList;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.WorkersNeeded;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Refuses, before a byte is uploaded, options with which every module would fail or wait for ever. */
@Component
class RequestedOptions {

    /** LLVM's syntax for pipelines, less the dots and slashes with which a pass's parameter could name a file. */
    private static final Pattern LLVM_PASSES = Pattern.compile("[\\w<>(),;=+ -]{1,8000}");

    private final Roster roster;
    private final ApplicationEventPublisher events;

    RequestedOptions(Roster roster, ApplicationEventPublisher events) {
        this.roster = roster;
        this.events = events;
    }

    /** The options that a query gives. An empty or blank parameter, as a form sends it, is one that was left out. */
    CompileOptions read(Map<String, String[]> parameters) {
        Map<String, String> given = new HashMap<>();
        parameters.forEach((name, values) -> given.put(name, String.join(",", values)));
        given.values().removeIf(String::isBlank);
        return check(CompileOptions.of(given));
    }

    /** The options, or an exception that says what is wrong with them. */
    CompileOptions check(CompileOptions options) {
        options.requireNamedProcessor();
        String passes = options.passes();
        if (options.toolchain().isEmpty()) {
            if (passes != null) {
                PassList.parse(passes);
            }
            return options;
        }
        if (options.isOn(BatchOption.PROVE)) {
            throw new IllegalArgumentException("prove is for irmill's own passes, and cannot go with a toolchain");
        }
        if (passes != null && !LLVM_PASSES.matcher(passes).matches()) {
            throw new IllegalArgumentException(
                    "a pass list has only letters, digits and the signs < > ( ) , ; = + - _");
        }
        events.publishEvent(new WorkersNeeded());
        List<String> known = roster.toolchains();
        if (!known.contains(options.toolchain())) {
            String choices = known.isEmpty() ? "none is registered" : "there is " + String.join(", ", known);
            throw new IllegalArgumentException("no worker has the toolchain '" + options.toolchain() + "': " + choices);
        }
        return options;
    }
}
