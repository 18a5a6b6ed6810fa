package dev.irmill.codegen.demand;

import dev.irmill.ir.Names;
import java.util.List;

/** The sorts of things that a module can ask for. Rows of a table start here, with names separated by commas. */
public enum Subject {
    /** A keyword attribute of a function, call, parameter or result. Its value is its argument. */
    ATTRIBUTE("the attribute %s", true),
    STRING_ATTRIBUTE("the attribute \"%s\"", false),
    /** Its value is a number in decimal, a string, or else empty. */
    MODULE_FLAG("the module flag \"%s\"", false),
    /** One that has operands. */
    NAMED_METADATA("the metadata !%s", false),
    /** Metadata on a global or an instruction. */
    ATTACHMENT("the metadata !%s", false),
    /** An entry of {@code target-features}. Its value is {@code +} or {@code -}. */
    FEATURE("the feature %s", false),
    /** Named by its keyword, or as {@code cc N}. */
    CONVENTION("the calling convention %s", true),
    /** Named by its number. Space 0 is never asked about. */
    ADDRESS_SPACE("address space %s", true),
    /** An operand bundle of a call that is not of {@code llvm.assume}. */
    BUNDLE("the operand bundle \"%s\"", true),
    /** A keyword of a global's header that only some have: {@link Vocabulary#PROPERTIES}. */
    PROPERTY("'%s'", true);

    private final String phrase;
    private final boolean closed;

    Subject(String phrase, boolean closed) {
        this.phrase = phrase;
        this.closed = closed;
    }

    /** The generated code does what is asked. The note says how, or where. */
    public Row honoured(String names, String note) {
        return row(names, Row.Verdict.HONOURED, note);
    }

    /** The generated code is right without a thought for it. */
    public Row harmless(String names, String reason) {
        return row(names, Row.Verdict.HARMLESS, reason);
    }

    /** The advice, which may be empty, is shown to the user. */
    public Row refused(String names, String advice) {
        return row(names, Row.Verdict.REFUSED, advice);
    }

    private Row row(String names, Row.Verdict verdict, String reason) {
        return new Row(this, split(names), verdict, reason, List.of(), null);
    }

    static List<String> split(String names) {
        return List.of(names.strip().split(",\\s+", -1));
    }

    /** Whether every name has a meaning. If not, a name that LLVM does not know is a tool's own, and asks nothing. */
    boolean isClosed() {
        return closed;
    }

    String describe(String name, String value) {
        if (this == FEATURE) {
            return phrase.formatted(value + Names.display(name));
        }
        String named = phrase.formatted(name);
        return value.isEmpty() ? named : named + " = " + value;
    }
}
