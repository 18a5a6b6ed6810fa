package dev.irmill.ir.text;

/** The sorts of token. */
enum Token {
    END("the end of the file"),
    /** A keyword, a type such as {@code i32}, or {@code ...}. */
    WORD("a keyword"),
    /** A name or number with a colon after it: of a block, or of a field. */
    LABEL("a label"),
    LOCAL("a name that starts with '%'"),
    GLOBAL("a name that starts with '@'"),
    COMDAT("a name that starts with '$'"),
    METADATA_NAME("a name that starts with '!'"),
    METADATA_NUMBER("a metadata number"),
    GROUP("an attribute group's number"),
    DEBUG_RECORD("a debug record"),
    SUMMARY("a summary entry"),
    INTEGER("an integer"),
    FLOAT("a floating-point number"),
    STRING("a string"),
    COMMA("','"),
    EQUALS("'='"),
    COLON("':'"),
    STAR("'*'"),
    BAR("'|'"),
    BANG("'!'"),
    OPEN_PAREN("'('"),
    CLOSE_PAREN("')'"),
    OPEN_BRACKET("'['"),
    CLOSE_BRACKET("']'"),
    OPEN_BRACE("'{'"),
    CLOSE_BRACE("'}'"),
    OPEN_ANGLE("'<'"),
    CLOSE_ANGLE("'>'");

    private final String description;

    Token(String description) {
        this.description = description;
    }

    String description() {
        return description;
    }
}
