package dev.irmill.ir;

/** What an instruction does. Each comment gives the operands in brackets, and then the successors. */
public enum Opcode {
    /** [] or [value]. */
    RET("ret"),
    /** [], target. */
    BR("br"),
    /** [condition], if true, if false. */
    COND_BR("br"),
    /** [value, case...], default, target...: operand and successor {@code i} belong together. */
    SWITCH("switch"),
    /** [address], target... */
    INDIRECT_BR("indirectbr"),
    /** As a call; normal, unwind. */
    INVOKE("invoke"),
    /** As a call; fall-through, indirect... */
    CALL_BR("callbr"),
    /** [exception]. */
    RESUME("resume"),
    /** [parent pad], handler..., and then the unwind block under {@link Flags#HAS_UNWIND_BLOCK}. */
    CATCH_SWITCH("catchswitch"),
    /** [pad], target. */
    CATCH_RET("catchret"),
    /** [pad], the unwind block if there is one. */
    CLEANUP_RET("cleanupret"),
    UNREACHABLE("unreachable"),

    ADD("add"),
    SUB("sub"),
    MUL("mul"),
    UDIV("udiv"),
    SDIV("sdiv"),
    UREM("urem"),
    SREM("srem"),
    SHL("shl"),
    LSHR("lshr"),
    ASHR("ashr"),
    AND("and"),
    OR("or"),
    XOR("xor"),
    FADD("fadd"),
    FSUB("fsub"),
    FMUL("fmul"),
    FDIV("fdiv"),
    FREM("frem"),
    FNEG("fneg"),

    TRUNC("trunc"),
    ZEXT("zext"),
    SEXT("sext"),
    FPTRUNC("fptrunc"),
    FPEXT("fpext"),
    FPTOUI("fptoui"),
    FPTOSI("fptosi"),
    UITOFP("uitofp"),
    SITOFP("sitofp"),
    PTRTOINT("ptrtoint"),
    PTRTOADDR("ptrtoaddr"),
    INTTOPTR("inttoptr"),
    BITCAST("bitcast"),
    ADDRSPACECAST("addrspacecast"),

    ICMP("icmp"),
    FCMP("fcmp"),
    /** [condition, if true, if false]. */
    SELECT("select"),
    FREEZE("freeze"),
    /** [base, index...]. */
    GEP("getelementptr"),
    /** [vector, index]. */
    EXTRACT_ELEMENT("extractelement"),
    /** [vector, lane, index]. */
    INSERT_ELEMENT("insertelement"),
    /** [first, second, constant mask]. */
    SHUFFLE_VECTOR("shufflevector"),
    /** [aggregate], with {@link Instruction#indices()}. */
    EXTRACT_VALUE("extractvalue"),
    /** [aggregate, element], with {@link Instruction#indices()}. */
    INSERT_VALUE("insertvalue"),

    /** [value...], one for each incoming edge. */
    PHI("phi"),
    /** [count]. */
    ALLOCA("alloca"),
    /** [pointer]. */
    LOAD("load"),
    /** [value, pointer]. */
    STORE("store"),
    FENCE("fence"),
    /** [pointer, expected, new]. */
    CMPXCHG("cmpxchg"),
    /** [pointer, value]. */
    ATOMIC_RMW("atomicrmw"),
    /** [argument..., bundle operand..., callee]. */
    CALL("call"),
    /** [list]. */
    VA_ARG("va_arg"),
    /** [clause...]: a clause of array type is a filter, any other a catch. */
    LANDING_PAD("landingpad"),
    /** [catchswitch, argument...]. */
    CATCH_PAD("catchpad"),
    /** [parent pad, argument...]. */
    CLEANUP_PAD("cleanuppad"),

    /** Only in constant expressions: [function]. */
    DSO_LOCAL_EQUIVALENT("dso_local_equivalent"),
    /** Only in constant expressions: [function]. */
    NO_CFI("no_cfi"),
    /** Only in constant expressions: [pointer, key, discriminator...]. */
    PTRAUTH("ptrauth");

    private final String keyword;

    Opcode(String keyword) {
        this.keyword = keyword;
    }

    public String keyword() {
        return keyword;
    }

    public boolean isTerminator() {
        return between(RET, UNREACHABLE);
    }

    public boolean isBinary() {
        return between(ADD, FREM);
    }

    public boolean isIntBinary() {
        return between(ADD, XOR);
    }

    /** Integer division or remainder: the only arithmetic that can have undefined behavior. */
    public boolean isDivision() {
        return between(UDIV, SREM);
    }

    public boolean isShift() {
        return between(SHL, ASHR);
    }

    public boolean isBitwise() {
        return between(AND, XOR);
    }

    public boolean isCast() {
        return between(TRUNC, ADDRSPACECAST);
    }

    public boolean isCompare() {
        return this == ICMP || this == FCMP;
    }

    /** Whether the result depends on the operands alone, and nothing else happens. Division counts. */
    public boolean isPure() {
        return between(ADD, INSERT_VALUE);
    }

    public boolean isCall() {
        return this == CALL || this == INVOKE || this == CALL_BR;
    }

    public boolean isExceptionPad() {
        return between(LANDING_PAD, CLEANUP_PAD) || this == CATCH_SWITCH;
    }

    public boolean isCommutative() {
        return this == ADD || this == MUL || isBitwise() || this == FADD || this == FMUL;
    }

    private boolean between(Opcode first, Opcode last) {
        return ordinal() >= first.ordinal() && ordinal() <= last.ordinal();
    }
}
