package dev.irmill.codegen.dwarf;

/** The attributes of entries, by DWARF's names. */
enum At {
    LOCATION(0x02),
    NAME(0x03),
    BYTE_SIZE(0x0b),
    BIT_SIZE(0x0d),
    STMT_LIST(0x10),
    LOW_PC(0x11),
    HIGH_PC(0x12),
    LANGUAGE(0x13),
    DISCR(0x15),
    DISCR_VALUE(0x16),
    IMPORT(0x18),
    COMP_DIR(0x1b),
    CONST_VALUE(0x1c),
    CONTAINING_TYPE(0x1d),
    INLINE(0x20),
    LOWER_BOUND(0x22),
    PRODUCER(0x25),
    PROTOTYPED(0x27),
    UPPER_BOUND(0x2f),
    ABSTRACT_ORIGIN(0x31),
    ACCESSIBILITY(0x32),
    ARTIFICIAL(0x34),
    CALLING_CONVENTION(0x36),
    COUNT(0x37),
    DATA_MEMBER_LOCATION(0x38),
    DECL_FILE(0x3a),
    DECL_LINE(0x3b),
    DECLARATION(0x3c),
    ENCODING(0x3e),
    EXTERNAL(0x3f),
    FRAME_BASE(0x40),
    SPECIFICATION(0x47),
    TYPE(0x49),
    VIRTUALITY(0x4c),
    VTABLE_ELEM_LOCATION(0x4d),
    RANGES(0x55),
    CALL_COLUMN(0x57),
    CALL_FILE(0x58),
    CALL_LINE(0x59),
    EXPLICIT(0x63),
    OBJECT_POINTER(0x64),
    MAIN_SUBPROGRAM(0x6a),
    DATA_BIT_OFFSET(0x6b),
    ENUM_CLASS(0x6d),
    LINKAGE_NAME(0x6e),
    REFERENCE(0x77),
    RVALUE_REFERENCE(0x78),
    NORETURN(0x87),
    ALIGNMENT(0x88),
    EXPORT_SYMBOLS(0x89),
    DELETED(0x8a),
    GNU_VECTOR(0x2107),
    GNU_TEMPLATE_NAME(0x2110);

    final int code;

    At(int code) {
        this.code = code;
    }
}
