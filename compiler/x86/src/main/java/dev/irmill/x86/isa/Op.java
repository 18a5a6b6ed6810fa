package dev.irmill.x86.isa;

import static dev.irmill.x86.isa.Form.ARITHMETIC;
import static dev.irmill.x86.isa.Form.BRANCH;
import static dev.irmill.x86.isa.Form.DOUBLE_SHIFT;
import static dev.irmill.x86.isa.Form.FROM_REGISTER;
import static dev.irmill.x86.isa.Form.IN_PLACE;
import static dev.irmill.x86.isa.Form.LOAD_IMMEDIATE;
import static dev.irmill.x86.isa.Form.MARKER;
import static dev.irmill.x86.isa.Form.PLAIN;
import static dev.irmill.x86.isa.Form.PSEUDO;
import static dev.irmill.x86.isa.Form.REGISTER_IN_OPCODE;
import static dev.irmill.x86.isa.Form.SINGLE;
import static dev.irmill.x86.isa.Form.THREAD_LOCAL;
import static dev.irmill.x86.isa.Form.TO_REGISTER;
import static dev.irmill.x86.isa.Form.TRANSFER;
import static dev.irmill.x86.isa.Trait.BINARY;
import static dev.irmill.x86.isa.Trait.COMMUTES;
import static dev.irmill.x86.isa.Trait.CONDITIONAL;
import static dev.irmill.x86.isa.Trait.INTEGER;
import static dev.irmill.x86.isa.Trait.NATIVE;
import static dev.irmill.x86.isa.Trait.READS_FLAGS;
import static dev.irmill.x86.isa.Trait.SIZED;
import static dev.irmill.x86.isa.Trait.SUFFIX;
import static dev.irmill.x86.isa.Trait.SYMMETRIC;
import static dev.irmill.x86.isa.Trait.TWO_ADDRESS;
import static dev.irmill.x86.isa.Trait.WRITES_FLAGS;
import static dev.irmill.x86.isa.Trait.X87;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Locale;

/**
 * The instruction table. A machine opcode is one of these with a size, a condition and a lock prefix.
 *
 * <p>An entry gives the form, the encoding as the manual writes it (prefix, opcode bytes, and the digit for the ModRM
 * byte), the traits, and the AT&amp;T mnemonic unless that is the entry's name.
 */
public enum Op {
    ADD(ARITHMETIC, "/0", BINARY | COMMUTES),
    OR(ARITHMETIC, "/1", BINARY | COMMUTES),
    ADC(ARITHMETIC, "/2", BINARY | COMMUTES | READS_FLAGS),
    SBB(ARITHMETIC, "/3", BINARY | READS_FLAGS),
    AND(ARITHMETIC, "/4", BINARY | COMMUTES),
    SUB(ARITHMETIC, "/5", BINARY),
    XOR(ARITHMETIC, "/6", BINARY | COMMUTES),
    CMP(ARITHMETIC, "/7", INTEGER),
    TEST(FROM_REGISTER, "85", INTEGER),
    TEST_IMMEDIATE(FROM_REGISTER, "F7 /0", INTEGER, "test"),
    BT(FROM_REGISTER, "0F A3", SUFFIX | WRITES_FLAGS),
    BT_IMMEDIATE(FROM_REGISTER, "0F BA /4", SUFFIX | WRITES_FLAGS, "bt"),
    IMUL(TO_REGISTER, "0F AF", SUFFIX | WRITES_FLAGS | SYMMETRIC),
    IMUL_IMMEDIATE(TO_REGISTER, "69", SUFFIX | WRITES_FLAGS, "imul"),
    MUL_WIDE(SINGLE, "F7 /4", INTEGER, "mul"),
    IMUL_WIDE(SINGLE, "F7 /5", INTEGER, "imul"),
    /** Before its expansion, it also extends {@code rax} into {@code rdx}. */
    DIV(SINGLE, "F7 /6", INTEGER),
    IDIV(SINGLE, "F7 /7", INTEGER),
    CLTD(PLAIN, "99", 0),
    CQTO(PLAIN, "48 99", 0),
    NOT(IN_PLACE, "F7 /2", SIZED | TWO_ADDRESS),
    NEG(IN_PLACE, "F7 /3", BINARY),
    ROL(IN_PLACE, "C1 /0", BINARY),
    ROR(IN_PLACE, "C1 /1", BINARY),
    SHL(IN_PLACE, "C1 /4", BINARY),
    SHR(IN_PLACE, "C1 /5", BINARY),
    SAR(IN_PLACE, "C1 /7", BINARY),
    SHLD(DOUBLE_SHIFT, "0F A4", SUFFIX | WRITES_FLAGS | TWO_ADDRESS),
    SHRD(DOUBLE_SHIFT, "0F AC", SUFFIX | WRITES_FLAGS | TWO_ADDRESS),
    BSWAP(REGISTER_IN_OPCODE, "0F C8", SUFFIX | TWO_ADDRESS),
    BSF(TO_REGISTER, "0F BC", SUFFIX | WRITES_FLAGS),
    BSR(TO_REGISTER, "0F BD", SUFFIX | WRITES_FLAGS),
    /** Older processors run it as {@code bsf}, which differs only for zero and in the flags. */
    TZCNT(TO_REGISTER, "F3 0F BC", SUFFIX | WRITES_FLAGS),
    POPCNT(TO_REGISTER, "F3 0F B8", SUFFIX | WRITES_FLAGS),
    SET(SINGLE, "0F 90 /0", CONDITIONAL),
    CMOV(TO_REGISTER, "0F 40", CONDITIONAL | SUFFIX | SYMMETRIC),

    LOAD(TO_REGISTER, "8B", SIZED, "mov"),
    STORE(FROM_REGISTER, "89", SIZED, "mov"),
    STORE_IMMEDIATE(FROM_REGISTER, "C7 /0", SIZED, "mov"),
    MOV_IMMEDIATE(LOAD_IMMEDIATE, "B8", SUFFIX, "mov"),
    MOVZB(TO_REGISTER, "0F B6", SUFFIX),
    MOVZW(TO_REGISTER, "0F B7", SUFFIX),
    MOVSB(TO_REGISTER, "0F BE", SUFFIX),
    MOVSW(TO_REGISTER, "0F BF", SUFFIX),
    MOVSL(TO_REGISTER, "63", SUFFIX),
    LEA(TO_REGISTER, "8D", SUFFIX),
    PUSH(REGISTER_IN_OPCODE, "50", SUFFIX | NATIVE),
    POP(REGISTER_IN_OPCODE, "58", SUFFIX | NATIVE),
    REP_MOVSB(PLAIN, "F3 A4", 0, "rep movsb"),
    XCHG(FROM_REGISTER, "87", SIZED | TWO_ADDRESS),
    XADD(FROM_REGISTER, "0F C1", BINARY),
    CMPXCHG(FROM_REGISTER, "0F B1", INTEGER),
    CMPXCHG16B(SINGLE, "0F C7 /1", WRITES_FLAGS),
    MFENCE(PLAIN, "0F AE F0", 0),
    PAUSE(PLAIN, "F3 90", 0),
    RDTSC(PLAIN, "0F 31", 0),
    NOP(PLAIN, "90", 0),
    PREFETCHNTA(SINGLE, "0F 18 /0", 0),
    PREFETCHT0(SINGLE, "0F 18 /1", 0),
    PREFETCHT1(SINGLE, "0F 18 /2", 0),
    PREFETCHT2(SINGLE, "0F 18 /3", 0),
    LDMXCSR(SINGLE, "0F AE /2", 0),
    STMXCSR(SINGLE, "0F AE /3", 0),

    JMP(BRANCH, "E9", 0),
    J(BRANCH, "0F 80", CONDITIONAL),
    /** [target, landing pad or nothing, its landingpad or nothing, arguments and results...]. */
    CALL(TRANSFER, "FF /2", WRITES_FLAGS, "callq"),
    /** [target, the blocks that it may be...]. */
    JMP_TO(TRANSFER, "FF /4", 0, "jmp"),
    TLS_CALL(THREAD_LOCAL, "", WRITES_FLAGS),
    RETQ(PLAIN, "C3", 0),
    UD2(PLAIN, "0F 0B", 0),
    INT3(PLAIN, "CC", 0),
    ENDBR64(PLAIN, "F3 0F 1E FA", 0),

    MOVAPS(TO_REGISTER, "0F 28", 0),
    MOVUPS(TO_REGISTER, "0F 10", 0),
    MOVSS(TO_REGISTER, "F3 0F 10", 0),
    MOVSD(TO_REGISTER, "F2 0F 10", 0),
    STORE_UPS(FROM_REGISTER, "0F 11", 0, "movups"),
    STORE_SS(FROM_REGISTER, "F3 0F 11", 0, "movss"),
    STORE_SD(FROM_REGISTER, "F2 0F 11", 0, "movsd"),
    /** {@code movd} or {@code movq}, by the size. */
    MOV_TO_SSE(TO_REGISTER, "66 0F 6E", 0, "mov"),
    MOV_FROM_SSE(FROM_REGISTER, "66 0F 7E", 0, "mov"),
    ADDSS(TO_REGISTER, "F3 0F 58", SYMMETRIC),
    ADDSD(TO_REGISTER, "F2 0F 58", SYMMETRIC),
    MULSS(TO_REGISTER, "F3 0F 59", SYMMETRIC),
    MULSD(TO_REGISTER, "F2 0F 59", SYMMETRIC),
    SUBSS(TO_REGISTER, "F3 0F 5C", TWO_ADDRESS),
    SUBSD(TO_REGISTER, "F2 0F 5C", TWO_ADDRESS),
    DIVSS(TO_REGISTER, "F3 0F 5E", TWO_ADDRESS),
    DIVSD(TO_REGISTER, "F2 0F 5E", TWO_ADDRESS),
    MINSS(TO_REGISTER, "F3 0F 5D", TWO_ADDRESS),
    MINSD(TO_REGISTER, "F2 0F 5D", TWO_ADDRESS),
    MAXSS(TO_REGISTER, "F3 0F 5F", TWO_ADDRESS),
    MAXSD(TO_REGISTER, "F2 0F 5F", TWO_ADDRESS),
    SQRTSS(TO_REGISTER, "F3 0F 51", 0),
    SQRTSD(TO_REGISTER, "F2 0F 51", 0),
    CMPSS(TO_REGISTER, "F3 0F C2", TWO_ADDRESS),
    CMPSD(TO_REGISTER, "F2 0F C2", TWO_ADDRESS),
    UCOMISS(TO_REGISTER, "0F 2E", WRITES_FLAGS),
    UCOMISD(TO_REGISTER, "66 0F 2E", WRITES_FLAGS),
    COMISS(TO_REGISTER, "0F 2F", WRITES_FLAGS),
    COMISD(TO_REGISTER, "66 0F 2F", WRITES_FLAGS),
    CVTSS2SD(TO_REGISTER, "F3 0F 5A", 0),
    CVTSD2SS(TO_REGISTER, "F2 0F 5A", 0),
    CVTSI2SS(TO_REGISTER, "F3 0F 2A", SUFFIX),
    CVTSI2SD(TO_REGISTER, "F2 0F 2A", SUFFIX),
    CVTTSS2SI(TO_REGISTER, "F3 0F 2C", 0),
    CVTTSD2SI(TO_REGISTER, "F2 0F 2C", 0),
    ANDPS(TO_REGISTER, "0F 54", SYMMETRIC),
    ANDNPS(TO_REGISTER, "0F 55", TWO_ADDRESS),
    ORPS(TO_REGISTER, "0F 56", SYMMETRIC),
    XORPS(TO_REGISTER, "0F 57", SYMMETRIC),

    ADDPS(TO_REGISTER, "0F 58", SYMMETRIC),
    ADDPD(TO_REGISTER, "66 0F 58", SYMMETRIC),
    MULPS(TO_REGISTER, "0F 59", SYMMETRIC),
    MULPD(TO_REGISTER, "66 0F 59", SYMMETRIC),
    SUBPS(TO_REGISTER, "0F 5C", TWO_ADDRESS),
    SUBPD(TO_REGISTER, "66 0F 5C", TWO_ADDRESS),
    DIVPS(TO_REGISTER, "0F 5E", TWO_ADDRESS),
    DIVPD(TO_REGISTER, "66 0F 5E", TWO_ADDRESS),
    SQRTPS(TO_REGISTER, "0F 51", 0),
    SQRTPD(TO_REGISTER, "66 0F 51", 0),
    CMPPS(TO_REGISTER, "0F C2", TWO_ADDRESS),
    CMPPD(TO_REGISTER, "66 0F C2", TWO_ADDRESS),
    CVTDQ2PS(TO_REGISTER, "0F 5B", 0),
    CVTTPS2DQ(TO_REGISTER, "F3 0F 5B", 0),
    SHUFPS(TO_REGISTER, "0F C6", TWO_ADDRESS),
    SHUFPD(TO_REGISTER, "66 0F C6", TWO_ADDRESS),
    MERGE_SS(TO_REGISTER, "F3 0F 10", TWO_ADDRESS, "movss"),
    MOVMSKPS(TO_REGISTER, "0F 50", 0),
    MOVMSKPD(TO_REGISTER, "66 0F 50", 0),
    PMOVMSKB(TO_REGISTER, "66 0F D7", 0),
    PADDB(TO_REGISTER, "66 0F FC", SYMMETRIC),
    PADDW(TO_REGISTER, "66 0F FD", SYMMETRIC),
    PADDD(TO_REGISTER, "66 0F FE", SYMMETRIC),
    PADDQ(TO_REGISTER, "66 0F D4", SYMMETRIC),
    PSUBB(TO_REGISTER, "66 0F F8", TWO_ADDRESS),
    PSUBW(TO_REGISTER, "66 0F F9", TWO_ADDRESS),
    PSUBD(TO_REGISTER, "66 0F FA", TWO_ADDRESS),
    PSUBQ(TO_REGISTER, "66 0F FB", TWO_ADDRESS),
    PADDSB(TO_REGISTER, "66 0F EC", SYMMETRIC),
    PADDSW(TO_REGISTER, "66 0F ED", SYMMETRIC),
    PADDUSB(TO_REGISTER, "66 0F DC", SYMMETRIC),
    PADDUSW(TO_REGISTER, "66 0F DD", SYMMETRIC),
    PSUBSB(TO_REGISTER, "66 0F E8", TWO_ADDRESS),
    PSUBSW(TO_REGISTER, "66 0F E9", TWO_ADDRESS),
    PSUBUSB(TO_REGISTER, "66 0F D8", TWO_ADDRESS),
    PSUBUSW(TO_REGISTER, "66 0F D9", TWO_ADDRESS),
    PMINUB(TO_REGISTER, "66 0F DA", SYMMETRIC),
    PMAXUB(TO_REGISTER, "66 0F DE", SYMMETRIC),
    PMINSW(TO_REGISTER, "66 0F EA", SYMMETRIC),
    PMAXSW(TO_REGISTER, "66 0F EE", SYMMETRIC),
    PMULLW(TO_REGISTER, "66 0F D5", SYMMETRIC),
    PMULUDQ(TO_REGISTER, "66 0F F4", SYMMETRIC),
    PAND(TO_REGISTER, "66 0F DB", SYMMETRIC),
    POR(TO_REGISTER, "66 0F EB", SYMMETRIC),
    PXOR(TO_REGISTER, "66 0F EF", SYMMETRIC),
    PCMPEQB(TO_REGISTER, "66 0F 74", SYMMETRIC),
    PCMPEQW(TO_REGISTER, "66 0F 75", SYMMETRIC),
    PCMPEQD(TO_REGISTER, "66 0F 76", SYMMETRIC),
    PCMPGTB(TO_REGISTER, "66 0F 64", TWO_ADDRESS),
    PCMPGTW(TO_REGISTER, "66 0F 65", TWO_ADDRESS),
    PCMPGTD(TO_REGISTER, "66 0F 66", TWO_ADDRESS),
    PSRLW(IN_PLACE, "66 0F 71 /2", TWO_ADDRESS),
    PSRAW(IN_PLACE, "66 0F 71 /4", TWO_ADDRESS),
    PSLLW(IN_PLACE, "66 0F 71 /6", TWO_ADDRESS),
    PSRLD(IN_PLACE, "66 0F 72 /2", TWO_ADDRESS),
    PSRAD(IN_PLACE, "66 0F 72 /4", TWO_ADDRESS),
    PSLLD(IN_PLACE, "66 0F 72 /6", TWO_ADDRESS),
    PSRLQ(IN_PLACE, "66 0F 73 /2", TWO_ADDRESS),
    PSLLQ(IN_PLACE, "66 0F 73 /6", TWO_ADDRESS),
    PSHUFD(TO_REGISTER, "66 0F 70", 0),
    PSHUFLW(TO_REGISTER, "F2 0F 70", 0),
    PSHUFHW(TO_REGISTER, "F3 0F 70", 0),
    PUNPCKLBW(TO_REGISTER, "66 0F 60", TWO_ADDRESS),
    PUNPCKLWD(TO_REGISTER, "66 0F 61", TWO_ADDRESS),
    PUNPCKLDQ(TO_REGISTER, "66 0F 62", TWO_ADDRESS),
    PUNPCKLQDQ(TO_REGISTER, "66 0F 6C", TWO_ADDRESS),
    PUNPCKHBW(TO_REGISTER, "66 0F 68", TWO_ADDRESS),
    PUNPCKHWD(TO_REGISTER, "66 0F 69", TWO_ADDRESS),
    PUNPCKHDQ(TO_REGISTER, "66 0F 6A", TWO_ADDRESS),
    PUNPCKHQDQ(TO_REGISTER, "66 0F 6D", TWO_ADDRESS),
    PEXTRW(TO_REGISTER, "66 0F C5", 0),
    PINSRW(TO_REGISTER, "66 0F C4", TWO_ADDRESS),

    FLDT(SINGLE, "DB /5", X87),
    FLDS(SINGLE, "D9 /0", X87),
    FLDL(SINGLE, "DD /0", X87),
    FILDLL(SINGLE, "DF /5", X87),
    FSTPT(SINGLE, "DB /7", X87),
    FSTPS(SINGLE, "D9 /3", X87),
    FSTPL(SINGLE, "DD /3", X87),
    FISTPL(SINGLE, "DB /3", X87),
    FISTPLL(SINGLE, "DF /7", X87),
    FNSTCW(SINGLE, "D9 /7", X87),
    FLDCW(SINGLE, "D9 /5", X87),
    FADDP(PLAIN, "DE C1", X87, "faddp %st, %st(1)"),
    FMULP(PLAIN, "DE C9", X87, "fmulp %st, %st(1)"),
    /** The second entry less the top. AT&amp;T syntax calls that the reversed form. */
    FSUBP(PLAIN, "DE E9", X87, "fsubrp %st, %st(1)"),
    FDIVP(PLAIN, "DE F9", X87, "fdivrp %st, %st(1)"),
    FCHS(PLAIN, "D9 E0", X87),
    FABS(PLAIN, "D9 E1", X87),
    FSQRT(PLAIN, "D9 FA", X87),
    FUCOMIP(PLAIN, "DF E9", X87 | WRITES_FLAGS, "fucomip %st(1), %st"),
    FCOMIP(PLAIN, "DF F1", X87 | WRITES_FLAGS, "fcomip %st(1), %st"),
    FPOP(PLAIN, "DD D8", X87, "fstp %st(0)"),

    /** [results...]: what the caller or the unwinder left in registers. */
    INCOMING(MARKER, "", 0),
    /** Empty inline assembly, with whatever operands it ties down; or a fence that needs no instruction. */
    BARRIER(MARKER, "", WRITES_FLAGS),
    /** [result, input]: a value that passes through empty inline assembly. */
    OPAQUE(MARKER, "", TWO_ADDRESS),
    /** Ends a block after a call that does not return. */
    UNREACHABLE(MARKER, "", 0),
    /** [block]: a place within a block, for a jump from that same block. */
    LABEL(MARKER, "", 0),
    /** [register, offset]: from here on, the caller's frame is found so. */
    CFI_FRAME(MARKER, "", 0),
    /** [register, offset from the caller's frame]. */
    CFI_SAVED(MARKER, "", 0),
    /** [register]. */
    CFI_RESTORED(MARKER, "", 0),

    /** [results...]: the epilogue and {@code ret}. */
    RETURN(PSEUDO, "", WRITES_FLAGS),
    /** [target, arguments...]: the epilogue and a jump. */
    TAIL_CALL(PSEUDO, "", WRITES_FLAGS),
    /** [two temporaries, index, targets...]. */
    SWITCH(PSEUDO, "", WRITES_FLAGS),
    /** [result, otherwise, if the condition holds]: a jump over a move, since SSE has no {@code cmov}. */
    SSE_SELECT(PSEUDO, "", CONDITIONAL | SYMMETRIC),
    /** [result, size]: takes a multiple of 16 bytes from the stack. */
    ALLOCATE(PSEUDO, "", WRITES_FLAGS),
    /** [result]. */
    SSE_ZERO(PSEUDO, "", 0),

    // The numbers of the rows above are in stored fingerprints, so new rows go here.
    /** [register, address]: a trap whose operands are only there for its handler to read. */
    UD1(TO_REGISTER, "0F B9", SUFFIX),
    FLDZ(PLAIN, "D9 EE", X87),
    VZEROUPPER(PLAIN, "C5 F8 77", 0);

    public static final int BYTE = 0;
    public static final int WORD = 1;
    public static final int LONG = 2;
    public static final int QUAD = 3;

    /** Added to an opcode for the {@code lock} prefix. */
    public static final int LOCKED = 1 << 2;

    /** Added to the opcode of an indirect call or jump whose target needs no {@link #ENDBR64}. */
    public static final int NO_TRACK = 1 << 3;

    /** Added to {@link #CALL}, which has no condition: the callee may come back by an indirect jump, as {@code setjmp} does. */
    public static final int RETURNS_TWICE = 1 << 4;

    /** Added to {@link #CALL}: the callee preserves no register. */
    public static final int KEEPS_NOTHING = 1 << 5;

    /** In place of the third operand of a {@link #CALL} that must keep a return address of its own. */
    public static final long NEVER_MERGED = Operand.immediate(1);

    public static final int NO_DIGIT = -1;

    private static final int SIZE_MASK = 3;
    private static final int CONDITION_SHIFT = 4;
    private static final int CONDITION_MASK = 0xf;
    private static final int OP_SHIFT = 8;
    private static final Op[] ALL = values();

    private final Form form;
    private final int traits;
    private final String mnemonic;
    private final int prefix;
    private final int bytes;
    private final int digit;

    Op(Form form, String encoding, int traits) {
        this(form, encoding, traits, "");
    }

    Op(Form form, String encoding, int traits, String mnemonic) {
        this.form = form;
        this.traits = traits;
        this.mnemonic = mnemonic.isEmpty() ? name().toLowerCase(Locale.ROOT) : mnemonic;
        int slash = encoding.indexOf('/');
        digit = slash < 0 ? NO_DIGIT : encoding.charAt(slash + 1) - '0';
        String digits = (slash < 0 ? encoding : encoding.substring(0, slash)).replace(" ", "");
        boolean prefixed = form != PLAIN && digits.startsWith("0F", 2);
        prefix = prefixed ? Integer.parseInt(digits.substring(0, 2), 16) : 0;
        bytes = digits.isEmpty() ? 0 : Integer.parseUnsignedInt(digits.substring(prefixed ? 2 : 0), 16);
    }

    /** The opcode of an instruction that has no size. */
    public int code() {
        return code(LONG);
    }

    public int code(int size) {
        return ordinal() << OP_SHIFT | size;
    }

    public int code(int size, Condition condition) {
        assert !condition.isCompound();
        return code(size) | condition.encoding() << CONDITION_SHIFT;
    }

    public static Op of(int opcode) {
        return ALL[opcode >> OP_SHIFT];
    }

    /** {@link #BYTE} to {@link #QUAD}: the logarithm of the bytes that the instruction works on. */
    public static int size(int opcode) {
        return opcode & SIZE_MASK;
    }

    public static Condition condition(int opcode) {
        return Condition.ofEncoding(opcode >> CONDITION_SHIFT & CONDITION_MASK);
    }

    /** The same instruction with the opposite condition. */
    public static int invert(int opcode) {
        return opcode ^ 1 << CONDITION_SHIFT;
    }

    public Form form() {
        return form;
    }

    /** Whether it has any of these {@link Trait}s. */
    public boolean has(int trait) {
        return (traits & trait) != 0;
    }

    /** Whether any instruction of a function has one of these {@link Trait}s. */
    public static boolean anyHas(MachineFunction function, int trait) {
        for (MachineBlock block : function.blocks()) {
            for (int i = 0; i < block.code().size(); i++) {
                if (of(function.opcode(block.code().get(i))).has(trait)) {
                    return true;
                }
            }
        }
        return false;
    }

    public String mnemonic() {
        return mnemonic;
    }

    /** The prefix that is part of the opcode, or 0. */
    public int prefix() {
        return prefix;
    }

    /** The opcode's bytes, the last one lowest. */
    public int bytes() {
        return bytes;
    }

    /** What stands in the ModRM byte in place of a register, or {@link #NO_DIGIT}. */
    public int digit() {
        return digit;
    }

    /** The size of the rm operand, where the instruction has this size. */
    public int sourceSize(int size) {
        return switch (this) {
            case MOVZB, MOVSB, SET -> BYTE;
            case MOVZW, MOVSW -> WORD;
            case MOVSL -> LONG;
            default -> size;
        };
    }
}
