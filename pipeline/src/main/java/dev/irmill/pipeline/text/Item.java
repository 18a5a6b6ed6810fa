package dev.irmill.pipeline.text;

import java.util.Locale;

/**
 * Something at the top level of a module that a comparison can name.
 *
 * @param anonymous whether its name is only numbering, as that of a string literal is, so that it is known by its hash
 * @param hash of a function's header and metadata, or of all of anything else
 */
public record Item(Kind kind, String name, boolean anonymous, long hash) {
    /** The order is stored. */
    public enum Kind {
        FUNCTION,
        DECLARATION,
        VARIABLE,
        ALIAS,
        SETTING;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
