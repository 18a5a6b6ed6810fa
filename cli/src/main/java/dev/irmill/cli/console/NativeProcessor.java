package dev.irmill.cli.console;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.x86.settings.HostProcessor;

/** Gives {@code native} its meaning, on the machine where the user typed it. */
public final class NativeProcessor {
    private NativeProcessor() {}

    /** Any other name is returned as it is. */
    public static String resolve(String name) {
        return name.equals(CompileOptions.NATIVE) ? HostProcessor.name() : name;
    }
}
