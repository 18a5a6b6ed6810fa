package dev.irmill.codegen.dwarf;

/** The kinds of entry that no node of metadata names by itself, or that need care. */
final class Tags {
    static final int ARRAY_TYPE = 0x01;
    static final int ENUMERATION_TYPE = 0x04;
    static final int FORMAL_PARAMETER = 0x05;
    static final int LEXICAL_BLOCK = 0x0b;
    static final int MEMBER = 0x0d;
    static final int COMPILE_UNIT = 0x11;
    static final int SUBROUTINE_TYPE = 0x15;
    static final int UNSPECIFIED_PARAMETERS = 0x18;
    static final int VARIANT = 0x19;
    static final int INHERITANCE = 0x1c;
    static final int INLINED_SUBROUTINE = 0x1d;
    static final int MODULE = 0x1e;
    static final int PTR_TO_MEMBER_TYPE = 0x1f;
    static final int SUBRANGE_TYPE = 0x21;
    static final int BASE_TYPE = 0x24;
    static final int ENUMERATOR = 0x28;
    static final int SUBPROGRAM = 0x2e;
    static final int TEMPLATE_TYPE_PARAMETER = 0x2f;
    static final int TEMPLATE_VALUE_PARAMETER = 0x30;
    static final int VARIANT_PART = 0x33;
    static final int VARIABLE = 0x34;
    static final int NAMESPACE = 0x39;
    static final int UNSPECIFIED_TYPE = 0x3b;

    private Tags() {}
}
