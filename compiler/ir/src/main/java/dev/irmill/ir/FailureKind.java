package dev.irmill.ir;

import java.util.Locale;

/** Why a module did not compile. */
public enum FailureKind {
    INVALID_INPUT,
    UNSUPPORTED,
    LIMIT,
    TIMEOUT,
    INTERNAL_ERROR;

    /** The spelling that users see, such as {@code invalid-input}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static FailureKind ofLabel(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
}
