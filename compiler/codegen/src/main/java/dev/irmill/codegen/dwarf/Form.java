package dev.irmill.codegen.dwarf;

/** How an attribute's value is written. */
enum Form {
    ADDR(0x01),
    DATA4(0x06),
    SDATA(0x0d),
    STRP(0x0e),
    UDATA(0x0f),
    REF4(0x13),
    SEC_OFFSET(0x17),
    EXPRLOC(0x18),
    FLAG_PRESENT(0x19);

    final int code;

    Form(int code) {
        this.code = code;
    }
}
