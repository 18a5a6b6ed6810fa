package dev.irmill.x86.isa;

import static dev.irmill.opt.machine.Feature.AVX;
import static dev.irmill.opt.machine.Feature.AVX512F;
import static dev.irmill.opt.machine.Feature.BASE;
import static dev.irmill.opt.machine.Feature.SSE2;
import static dev.irmill.opt.machine.Feature.X87;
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
import static dev.irmill.x86.isa.Signature.K_KM;
import static dev.irmill.x86.isa.Signature.NONE;
import static dev.irmill.x86.isa.Signature.R_M;
import static dev.irmill.x86.isa.Signature.R_RM;
import static dev.irmill.x86.isa.Signature.R_XM;
import static dev.irmill.x86.isa.Signature.X_RM;
import static dev.irmill.x86.isa.Signature.X_XM;
import static dev.irmill.x86.isa.Trait.BINARY;
import static dev.irmill.x86.isa.Trait.COMMUTES;
import static dev.irmill.x86.isa.Trait.CONDITIONAL;
import static dev.irmill.x86.isa.Trait.INTEGER;
import static dev.irmill.x86.isa.Trait.MERGES;
import static dev.irmill.x86.isa.Trait.NATIVE;
import static dev.irmill.x86.isa.Trait.READS_FLAGS;
import static dev.irmill.x86.isa.Trait.SIZED;
import static dev.irmill.x86.isa.Trait.SUFFIX;
import static dev.irmill.x86.isa.Trait.SYMMETRIC;
import static dev.irmill.x86.isa.Trait.TWO_ADDRESS;
import static dev.irmill.x86.isa.Trait.WRITES_FLAGS;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.opt.machine.Feature;
import java.util.Locale;

/**
 * The instruction table. A machine opcode is one of these with a size, a condition and a lock prefix.
 *
 * <p>A row gives the form, the operands' types, the feature that it needs, the encoding as the manual writes it (prefix,
 * opcode bytes, and the digit for the ModRM byte), the traits, and the AT&amp;T mnemonic unless that is the row's name.
 */
public enum Op {
    ADD(ARITHMETIC, R_RM, BASE, "/0", BINARY | COMMUTES),
    OR(ARITHMETIC, R_RM, BASE, "/1", BINARY | COMMUTES),
    ADC(ARITHMETIC, R_RM, BASE, "/2", BINARY | COMMUTES | READS_FLAGS),
    SBB(ARITHMETIC, R_RM, BASE, "/3", BINARY | READS_FLAGS),
    AND(ARITHMETIC, R_RM, BASE, "/4", BINARY | COMMUTES),
    SUB(ARITHMETIC, R_RM, BASE, "/5", BINARY),
    XOR(ARITHMETIC, R_RM, BASE, "/6", BINARY | COMMUTES),
    CMP(ARITHMETIC, R_RM, BASE, "/7", INTEGER),
    TEST(FROM_REGISTER, R_RM, BASE, "85", INTEGER),
    TEST_IMMEDIATE(FROM_REGISTER, R_RM, BASE, "F7 /0", INTEGER, "test"),
    BT(FROM_REGISTER, R_RM, BASE, "0F A3", SUFFIX | WRITES_FLAGS),
    BT_IMMEDIATE(FROM_REGISTER, R_RM, BASE, "0F BA /4", SUFFIX | WRITES_FLAGS, "bt"),
    IMUL(TO_REGISTER, R_RM, BASE, "0F AF", SUFFIX | WRITES_FLAGS | SYMMETRIC),
    IMUL_IMMEDIATE(TO_REGISTER, R_RM, BASE, "69", SUFFIX | WRITES_FLAGS, "imul"),
    MUL_WIDE(SINGLE, R_RM, BASE, "F7 /4", INTEGER, "mul"),
    IMUL_WIDE(SINGLE, R_RM, BASE, "F7 /5", INTEGER, "imul"),
    /** Before its expansion, it also extends {@code rax} into {@code rdx}. */
    DIV(SINGLE, R_RM, BASE, "F7 /6", INTEGER),
    IDIV(SINGLE, R_RM, BASE, "F7 /7", INTEGER),
    CLTD(PLAIN, NONE, BASE, "99", 0),
    CQTO(PLAIN, NONE, BASE, "48 99", 0),
    NOT(IN_PLACE, R_RM, BASE, "F7 /2", SIZED | TWO_ADDRESS),
    NEG(IN_PLACE, R_RM, BASE, "F7 /3", BINARY),
    INC(IN_PLACE, R_RM, BASE, "FF /0", BINARY),
    DEC(IN_PLACE, R_RM, BASE, "FF /1", BINARY),
    ROL(IN_PLACE, R_RM, BASE, "C1 /0", BINARY),
    ROR(IN_PLACE, R_RM, BASE, "C1 /1", BINARY),
    SHL(IN_PLACE, R_RM, BASE, "C1 /4", BINARY),
    SHR(IN_PLACE, R_RM, BASE, "C1 /5", BINARY),
    SAR(IN_PLACE, R_RM, BASE, "C1 /7", BINARY),
    SHLD(DOUBLE_SHIFT, R_RM, BASE, "0F A4", SUFFIX | WRITES_FLAGS | TWO_ADDRESS),
    SHRD(DOUBLE_SHIFT, R_RM, BASE, "0F AC", SUFFIX | WRITES_FLAGS | TWO_ADDRESS),
    BSWAP(REGISTER_IN_OPCODE, R_RM, BASE, "0F C8", SUFFIX | TWO_ADDRESS),
    BSF(TO_REGISTER, R_RM, BASE, "0F BC", SUFFIX | WRITES_FLAGS),
    BSR(TO_REGISTER, R_RM, BASE, "0F BD", SUFFIX | WRITES_FLAGS),
    /** Older processors run it as {@code bsf}, which differs only for zero and in the flags. */
    TZCNT(TO_REGISTER, R_RM, BASE, "F3 0F BC", SUFFIX | WRITES_FLAGS),
    POPCNT(TO_REGISTER, R_RM, Feature.POPCNT, "F3 0F B8", SUFFIX | WRITES_FLAGS),
    SET(SINGLE, R_RM, BASE, "0F 90 /0", CONDITIONAL),
    CMOV(TO_REGISTER, R_RM, BASE, "0F 40", CONDITIONAL | SUFFIX | SYMMETRIC),

    LOAD(TO_REGISTER, R_RM, BASE, "8B", SIZED, "mov"),
    STORE(FROM_REGISTER, R_RM, BASE, "89", SIZED, "mov"),
    STORE_IMMEDIATE(FROM_REGISTER, R_RM, BASE, "C7 /0", SIZED, "mov"),
    MOV_IMMEDIATE(LOAD_IMMEDIATE, R_RM, BASE, "B8", SUFFIX, "mov"),
    MOVZB(TO_REGISTER, R_RM, BASE, "0F B6", SUFFIX),
    MOVZW(TO_REGISTER, R_RM, BASE, "0F B7", SUFFIX),
    MOVSB(TO_REGISTER, R_RM, BASE, "0F BE", SUFFIX),
    MOVSW(TO_REGISTER, R_RM, BASE, "0F BF", SUFFIX),
    MOVSL(TO_REGISTER, R_RM, BASE, "63", SUFFIX),
    LEA(TO_REGISTER, R_M, BASE, "8D", SUFFIX),
    PUSH(REGISTER_IN_OPCODE, R_RM, BASE, "50", SUFFIX | NATIVE),
    POP(REGISTER_IN_OPCODE, R_RM, BASE, "58", SUFFIX | NATIVE),
    REP_MOVSB(PLAIN, NONE, BASE, "F3 A4", 0, "rep movsb"),
    XCHG(FROM_REGISTER, R_RM, BASE, "87", SIZED | TWO_ADDRESS),
    XADD(FROM_REGISTER, R_RM, BASE, "0F C1", BINARY),
    CMPXCHG(FROM_REGISTER, R_RM, BASE, "0F B1", INTEGER),
    MFENCE(PLAIN, NONE, BASE, "0F AE F0", 0),
    PAUSE(PLAIN, NONE, BASE, "F3 90", 0),
    RDTSC(PLAIN, NONE, BASE, "0F 31", 0),
    NOP(PLAIN, NONE, BASE, "90", 0),
    PREFETCHNTA(SINGLE, R_M, BASE, "0F 18 /0", 0),
    PREFETCHT0(SINGLE, R_M, BASE, "0F 18 /1", 0),
    PREFETCHT1(SINGLE, R_M, BASE, "0F 18 /2", 0),
    PREFETCHT2(SINGLE, R_M, BASE, "0F 18 /3", 0),
    LDMXCSR(SINGLE, R_M, BASE, "0F AE /2", 0),
    STMXCSR(SINGLE, R_M, BASE, "0F AE /3", 0),

    JMP(BRANCH, NONE, BASE, "E9", 0),
    J(BRANCH, NONE, BASE, "0F 80", CONDITIONAL),
    /** [target, landing pad or nothing, its landingpad or nothing, arguments and results...]. */
    CALL(TRANSFER, R_RM, BASE, "FF /2", WRITES_FLAGS, "callq"),
    /** [target, the blocks that it may be...]. */
    JMP_TO(TRANSFER, R_RM, BASE, "FF /4", 0, "jmp"),
    TLS_CALL(THREAD_LOCAL, NONE, BASE, "", WRITES_FLAGS),
    RETQ(PLAIN, NONE, BASE, "C3", 0),
    UD2(PLAIN, NONE, BASE, "0F 0B", 0),
    INT3(PLAIN, NONE, BASE, "CC", 0),
    ENDBR64(PLAIN, NONE, BASE, "F3 0F 1E FA", 0),

    MOVAPS(TO_REGISTER, X_XM, SSE2, "0F 28", 0),
    MOVUPS(TO_REGISTER, X_XM, SSE2, "0F 10", 0),
    MOVSS(TO_REGISTER, X_XM, SSE2, "F3 0F 10", 0),
    MOVSD(TO_REGISTER, X_XM, SSE2, "F2 0F 10", 0),
    STORE_UPS(FROM_REGISTER, X_XM, SSE2, "0F 11", 0, "movups"),
    STORE_SS(FROM_REGISTER, X_XM, SSE2, "F3 0F 11", 0, "movss"),
    STORE_SD(FROM_REGISTER, X_XM, SSE2, "F2 0F 11", 0, "movsd"),
    /** {@code movd} or {@code movq}, by the size. */
    MOV_TO_SSE(TO_REGISTER, X_RM, SSE2, "66 0F 6E", 0, "mov"),
    MOV_FROM_SSE(FROM_REGISTER, X_RM, SSE2, "66 0F 7E", 0, "mov"),
    ADDSS(TO_REGISTER, X_XM, SSE2, "F3 0F 58", SYMMETRIC),
    ADDSD(TO_REGISTER, X_XM, SSE2, "F2 0F 58", SYMMETRIC),
    MULSS(TO_REGISTER, X_XM, SSE2, "F3 0F 59", SYMMETRIC),
    MULSD(TO_REGISTER, X_XM, SSE2, "F2 0F 59", SYMMETRIC),
    SUBSS(TO_REGISTER, X_XM, SSE2, "F3 0F 5C", TWO_ADDRESS),
    SUBSD(TO_REGISTER, X_XM, SSE2, "F2 0F 5C", TWO_ADDRESS),
    DIVSS(TO_REGISTER, X_XM, SSE2, "F3 0F 5E", TWO_ADDRESS),
    DIVSD(TO_REGISTER, X_XM, SSE2, "F2 0F 5E", TWO_ADDRESS),
    MINSS(TO_REGISTER, X_XM, SSE2, "F3 0F 5D", TWO_ADDRESS),
    MINSD(TO_REGISTER, X_XM, SSE2, "F2 0F 5D", TWO_ADDRESS),
    MAXSS(TO_REGISTER, X_XM, SSE2, "F3 0F 5F", TWO_ADDRESS),
    MAXSD(TO_REGISTER, X_XM, SSE2, "F2 0F 5F", TWO_ADDRESS),
    SQRTSS(TO_REGISTER, X_XM, SSE2, "F3 0F 51", MERGES),
    SQRTSD(TO_REGISTER, X_XM, SSE2, "F2 0F 51", MERGES),
    UCOMISS(TO_REGISTER, X_XM, SSE2, "0F 2E", WRITES_FLAGS),
    UCOMISD(TO_REGISTER, X_XM, SSE2, "66 0F 2E", WRITES_FLAGS),
    COMISS(TO_REGISTER, X_XM, SSE2, "0F 2F", WRITES_FLAGS),
    COMISD(TO_REGISTER, X_XM, SSE2, "66 0F 2F", WRITES_FLAGS),
    CVTSS2SD(TO_REGISTER, X_XM, SSE2, "F3 0F 5A", MERGES),
    CVTSD2SS(TO_REGISTER, X_XM, SSE2, "F2 0F 5A", MERGES),
    CVTSI2SS(TO_REGISTER, X_RM, SSE2, "F3 0F 2A", SUFFIX | MERGES),
    CVTSI2SD(TO_REGISTER, X_RM, SSE2, "F2 0F 2A", SUFFIX | MERGES),
    CVTTSS2SI(TO_REGISTER, R_XM, SSE2, "F3 0F 2C", 0),
    CVTTSD2SI(TO_REGISTER, R_XM, SSE2, "F2 0F 2C", 0),
    ANDPS(TO_REGISTER, X_XM, SSE2, "0F 54", SYMMETRIC),
    ORPS(TO_REGISTER, X_XM, SSE2, "0F 56", SYMMETRIC),
    XORPS(TO_REGISTER, X_XM, SSE2, "0F 57", SYMMETRIC),

    FLDT(SINGLE, R_M, X87, "DB /5", 0),
    FLDS(SINGLE, R_M, X87, "D9 /0", 0),
    FLDL(SINGLE, R_M, X87, "DD /0", 0),
    FILDLL(SINGLE, R_M, X87, "DF /5", 0),
    FSTPT(SINGLE, R_M, X87, "DB /7", 0),
    FSTPS(SINGLE, R_M, X87, "D9 /3", 0),
    FSTPL(SINGLE, R_M, X87, "DD /3", 0),
    FISTPL(SINGLE, R_M, X87, "DB /3", 0),
    FISTPLL(SINGLE, R_M, X87, "DF /7", 0),
    FNSTCW(SINGLE, R_M, X87, "D9 /7", 0),
    FLDCW(SINGLE, R_M, X87, "D9 /5", 0),
    FADDP(PLAIN, NONE, X87, "DE C1", 0, "faddp %st, %st(1)"),
    FMULP(PLAIN, NONE, X87, "DE C9", 0, "fmulp %st, %st(1)"),
    /** The second entry less the top. AT&amp;T syntax calls that the reversed form. */
    FSUBP(PLAIN, NONE, X87, "DE E9", 0, "fsubrp %st, %st(1)"),
    FDIVP(PLAIN, NONE, X87, "DE F9", 0, "fdivrp %st, %st(1)"),
    FCHS(PLAIN, NONE, X87, "D9 E0", 0),
    FABS(PLAIN, NONE, X87, "D9 E1", 0),
    FSQRT(PLAIN, NONE, X87, "D9 FA", 0),
    FUCOMIP(PLAIN, NONE, X87, "DF E9", WRITES_FLAGS, "fucomip %st(1), %st"),
    FCOMIP(PLAIN, NONE, X87, "DF F1", WRITES_FLAGS, "fcomip %st(1), %st"),
    FPOP(PLAIN, NONE, X87, "DD D8", 0, "fstp %st(0)"),

    /** [results...]: what the caller or the unwinder left in registers. */
    INCOMING(MARKER, NONE, BASE, "", 0),
    /** As {@link #INLINE_ASM} with no statement, for an empty text; or, without operands, a fence that needs no instruction. */
    BARRIER(MARKER, NONE, BASE, "", WRITES_FLAGS),
    /** [result, input]: a value that passes through empty inline assembly. */
    OPAQUE(MARKER, NONE, BASE, "", TWO_ADDRESS),
    /** Ends a block after a call that does not return. */
    UNREACHABLE(MARKER, NONE, BASE, "", 0),
    /** [block]: a place within a block, for a jump from that same block. */
    LABEL(MARKER, NONE, BASE, "", 0),
    /** [register, offset]: from here on, the caller's frame is found so. */
    CFI_FRAME(MARKER, NONE, BASE, "", 0),
    /** [register, offset from the caller's frame]. */
    CFI_SAVED(MARKER, NONE, BASE, "", 0),
    /** [register]. */
    CFI_RESTORED(MARKER, NONE, BASE, "", 0),

    /** [results...]: the epilogue and {@code ret}. */
    RETURN(PSEUDO, NONE, BASE, "", WRITES_FLAGS),
    /** [target, arguments...]: the epilogue and a jump. */
    TAIL_CALL(PSEUDO, NONE, BASE, "", WRITES_FLAGS),
    /** [two temporaries, index, targets...]. */
    SWITCH(PSEUDO, NONE, BASE, "", WRITES_FLAGS),
    /** [result, otherwise, if the condition holds]: a jump over a move, since SSE has no {@code cmov}. */
    SSE_SELECT(PSEUDO, NONE, SSE2, "", CONDITIONAL | SYMMETRIC),
    /** [result, size]: takes a multiple of 16 bytes from the stack. */
    ALLOCATE(PSEUDO, NONE, BASE, "", WRITES_FLAGS),
    /** [result]. */
    SSE_ZERO(PSEUDO, NONE, SSE2, "", 0),

    // The numbers of the rows above are in stored fingerprints, so new rows go here.
    /** [register, address]: a trap whose operands are only there for its handler to read. */
    UD1(TO_REGISTER, R_M, BASE, "0F B9", SUFFIX),
    FLDZ(PLAIN, NONE, X87, "D9 EE", 0),
    VZEROUPPER(PLAIN, NONE, AVX, "C5 F8 77", 0),
    /** {@code kmovw} or {@code kmovq}, by the size. */
    KMOV(TO_REGISTER, K_KM, AVX512F, "0F 90", 0),
    STORE_MASK(FROM_REGISTER, K_KM, AVX512F, "0F 91", 0, "kmov"),
    /** [statement, the number of ties, for each tie its result, input and register class, other operands...]. */
    INLINE_ASM(MARKER, NONE, BASE, "", WRITES_FLAGS),
    /** A row of {@link Encodings}: see {@link Listed}. */
    LISTED(Form.LISTED, NONE, BASE, "", 0),
    LISTED_WITH_FLAGS(Form.LISTED, NONE, BASE, "", WRITES_FLAGS);

    /** Where the ties of {@link #INLINE_ASM} start among its operands. */
    public static final int FIRST_TIE = 2;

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

    /** Added to an SSE instruction for its VEX encoding, in which the result need not replace an input. */
    public static final int VEX = 1 << 30;

    public static final int NO_DIGIT = -1;

    private static final int SIZE_MASK = 3;
    private static final int CONDITION_SHIFT = 4;
    private static final int CONDITION_MASK = 0xf;
    private static final int OP_SHIFT = 8;
    private static final int OP_MASK = 0x1ff;
    private static final int DETAIL_SHIFT = 17;
    private static final int DETAIL_MASK = 0x1fff;
    private static final Op[] ALL = values();

    private final Form form;
    private final Signature signature;
    private final Feature feature;
    private final int traits;
    private final String mnemonic;
    private final int prefix;
    private final int bytes;
    private final int digit;

    Op(Form form, Signature signature, Feature feature, String encoding, int traits) {
        this(form, signature, feature, encoding, traits, "");
    }

    Op(Form form, Signature signature, Feature feature, String encoding, int traits, String mnemonic) {
        this.form = form;
        this.signature = signature;
        this.feature = feature;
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
        return ALL[opcode >> OP_SHIFT & OP_MASK];
    }

    /**
     * An opcode with a further number. For a {@link #LISTED} one that is its row. For the moves of whole vectors,
     * {@link #OPAQUE} and {@link #SSE_SELECT}, it is the register class if that is wider than SSE's, or a mask's.
     */
    public static int withDetail(int opcode, int detail) {
        return opcode | detail << DETAIL_SHIFT;
    }

    public static int detail(int opcode) {
        return opcode >> DETAIL_SHIFT & DETAIL_MASK;
    }

    /** An opcode for an instruction that moves a whole register of this class. */
    public static int forClass(int opcode, int registerClass) {
        return registerClass > Registers.VECTOR ? withDetail(opcode, registerClass) : opcode;
    }

    /** Whether an instruction names a ymm or zmm register. */
    public static boolean isWide(int opcode) {
        return Listed.is(opcode) ? Listed.rowOf(opcode).isWide() : Registers.isWide(detail(opcode));
    }

    public boolean hasVexForm() {
        return feature == SSE2 && form != PSEUDO;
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

    public Signature signature() {
        return signature;
    }

    public Feature feature() {
        return feature;
    }

    /** An opcode for people: its row, and its condition and size if it has them. */
    public static String nameOf(int opcode) {
        Op op = of(opcode);
        if (op.form == Form.LISTED) {
            return Listed.rowOf(opcode).mnemonic().toUpperCase(Locale.ROOT);
        }
        return op.name()
                + (op.has(CONDITIONAL) ? "." + condition(opcode).suffix() : "")
                + (op.has(SUFFIX) ? "." + (Byte.SIZE << size(opcode)) : "");
    }

    /** Whether it has any of these {@link Trait}s. */
    public boolean has(int trait) {
        return (traits & trait) != 0;
    }

    /** Whether any instruction of a function needs this feature. */
    public static boolean anyNeeds(MachineFunction function, Feature feature) {
        for (MachineBlock block : function.blocks()) {
            for (int i = 0; i < block.code().size(); i++) {
                if (of(function.opcode(block.code().get(i))).feature == feature) {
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
