package dev.irmill.ir.bitcode;

/** The ids of the kinds of block that are read. All others are skipped. */
final class Blocks {
    static final int MODULE = 8;
    static final int ATTRIBUTE_LISTS = 9;
    static final int ATTRIBUTE_GROUPS = 10;
    static final int CONSTANTS = 11;
    static final int FUNCTION = 12;
    static final int IDENTIFICATION = 13;
    static final int VALUE_NAMES = 14;
    static final int METADATA = 15;
    static final int ATTACHMENTS = 16;
    static final int TYPES = 17;
    static final int BUNDLE_TAGS = 21;
    static final int METADATA_KINDS = 22;
    static final int STRING_TABLE = 23;
    static final int SYNC_SCOPES = 26;

    private Blocks() {}
}
