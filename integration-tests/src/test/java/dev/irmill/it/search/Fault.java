package dev.irmill.it.search;

/** What went wrong with one build of a program. */
record Fault(Kind kind, Build build, String detail) {
    enum Kind {
        /** An internal error, or a refusal. */
        NOT_COMPILED,
        WRONG_IR,
        WRONG_CODE
    }

    /** Whether another is probably the same fault. */
    boolean isLike(Fault other) {
        return other != null && kind == other.kind && (kind != Kind.NOT_COMPILED || cause().equals(other.cause()));
    }

    private String cause() {
        return detail.replaceAll("(?s)[%@#][\\w.]+|\\d+|\n.*", "");
    }

    @Override
    public String toString() {
        return kind + " " + detail + "\n" + build;
    }
}
