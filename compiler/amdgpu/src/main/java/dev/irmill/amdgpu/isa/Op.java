package dev.irmill.amdgpu.isa;

import static dev.irmill.amdgpu.isa.Format.DS;
import static dev.irmill.amdgpu.isa.Format.FLAT;
import static dev.irmill.amdgpu.isa.Format.MUBUF;
import static dev.irmill.amdgpu.isa.Format.PSEUDO;
import static dev.irmill.amdgpu.isa.Format.SMEM;
import static dev.irmill.amdgpu.isa.Format.SOP1;
import static dev.irmill.amdgpu.isa.Format.SOP2;
import static dev.irmill.amdgpu.isa.Format.SOPC;
import static dev.irmill.amdgpu.isa.Format.SOPK;
import static dev.irmill.amdgpu.isa.Format.SOPP;
import static dev.irmill.amdgpu.isa.Format.VOP1;
import static dev.irmill.amdgpu.isa.Format.VOP2;
import static dev.irmill.amdgpu.isa.Format.VOP3;
import static dev.irmill.amdgpu.isa.Format.VOPC;

import dev.irmill.codegen.mir.MachineFunction;
import java.util.Locale;

/**
 * The instructions that the back end uses, with their gfx11 names and numbers.
 *
 * <p>A signature lists the operands as {@code results:sources:traits}, a letter for each.
 *
 * <pre>
 * results  v w  one or two VGPRs      h  the low half of a VGPR     s t  one or two SGPRs     c  a lane mask
 * sources  i l  32- or 64-bit integer     h f d  half, float or double     m  a lane mask in an SGPR
 *          r  a {@link Relation}     k  a field of the instruction     b  a block
 * traits   C  the first two sources commute     W R  writes or reads SCC     !  has a side effect
 *          T  runs on the transcendental unit   E  the result may not overlap a source   1  one scalar source at most
 * </pre>
 *
 * Memory instructions have the operands of {@link Access}, and give the bytes that they touch instead.
 */
public enum Op {
    /** One register from any operand. */
    COPY(PSEUDO, 0, "v:i"),
    /** Says that a register has a value: the hardware's at the start of a kernel, or else any. */
    DEFINE(PSEUDO, 0, "v:"),
    /** A symbol's address, from the program counter. */
    ADDRESS(PSEUDO, 0, "t:k:W"),
    /** Waits for all of the wave's memory operations. */
    DRAIN(PSEUDO, 0, "::!"),
    /** Halts the wave, and again whenever a debugger resumes it. */
    HALT(PSEUDO, 0, "::!"),

    S_MOV_B32(SOP1, 0, "s:i"),
    S_MOV_B64(SOP1, 1, "t:l"),
    S_BREV_B32(SOP1, 4, "s:i"),
    S_CTZ_I32_B32(SOP1, 8, "s:i"),
    S_CLZ_I32_U32(SOP1, 10, "s:i"),
    S_BCNT1_I32_B32(SOP1, 24, "s:i:W"),
    S_AND_SAVEEXEC_B32(SOP1, 32, "s:i:W!"),
    S_AND_NOT0_SAVEEXEC_B32(SOP1, 44, "s:i:W!"),
    /** Its result returns like that of a scalar load. */
    S_SENDMSG_RTN_B32(SOP1, 76, "s:k:!"),
    S_ADD_U32(SOP2, 0, "s:ii:W"),
    S_SUB_U32(SOP2, 1, "s:ii:W"),
    S_ADDC_U32(SOP2, 4, "s:ii:WR"),
    S_SUBB_U32(SOP2, 5, "s:ii:WR"),
    S_LSHL_B32(SOP2, 8, "s:ii:W"),
    S_LSHL_B64(SOP2, 9, "t:li:W"),
    S_LSHR_B32(SOP2, 10, "s:ii:W"),
    S_LSHR_B64(SOP2, 11, "t:li:W"),
    S_ASHR_I32(SOP2, 12, "s:ii:W"),
    S_ASHR_I64(SOP2, 13, "t:li:W"),
    S_MIN_I32(SOP2, 18, "s:ii:W"),
    S_MIN_U32(SOP2, 19, "s:ii:W"),
    S_MAX_I32(SOP2, 20, "s:ii:W"),
    S_MAX_U32(SOP2, 21, "s:ii:W"),
    S_AND_B32(SOP2, 22, "s:ii:W"),
    S_OR_B32(SOP2, 24, "s:ii:W"),
    S_XOR_B32(SOP2, 26, "s:ii:W"),
    S_AND_NOT1_B32(SOP2, 34, "s:ii:W"),
    S_BFE_U32(SOP2, 38, "s:ii:W"),
    S_BFE_I32(SOP2, 39, "s:ii:W"),
    S_MUL_I32(SOP2, 44, "s:ii"),
    S_MUL_HI_U32(SOP2, 45, "s:ii"),
    S_MUL_HI_I32(SOP2, 46, "s:ii"),
    S_CSELECT_B32(SOP2, 48, "s:ii:R"),
    S_CMP_I32(SOPC, 0, ":iir:W"),
    S_CMP_U32(SOPC, 6, ":iir:W"),
    S_WAITCNT_VSCNT(SOPK, 24, ":k:!"),
    S_SETHALT(SOPP, 2, ":k:!"),
    S_SLEEP(SOPP, 3, ":k:!"),
    S_DELAY_ALU(SOPP, 7, ":k:!"),
    S_WAITCNT_DEPCTR(SOPP, 8, ":k:!"),
    S_WAITCNT(SOPP, 9, ":k:!"),
    S_TRAP(SOPP, 16, ":k:!"),
    S_DENORM_MODE(SOPP, 18, ":k:!"),
    S_CODE_END(SOPP, 31, "::!"),
    S_BRANCH(SOPP, 32, ":b:!"),
    S_CBRANCH_SCC0(SOPP, 33, ":b:R!"),
    S_CBRANCH_SCC1(SOPP, 34, ":b:R!"),
    S_CBRANCH_EXECZ(SOPP, 37, ":b:!"),
    S_CBRANCH_EXECNZ(SOPP, 38, ":b:!"),
    S_ENDPGM(SOPP, 48, "::!"),
    S_SETPRIO(SOPP, 53, ":k:!"),
    /** Sends M0. */
    S_SENDMSG(SOPP, 54, ":k:!"),
    S_BARRIER(SOPP, 61, "::!"),

    V_MOV_B32(VOP1, 1, "v:i"),
    V_READFIRSTLANE_B32(VOP1, 2, "s:i"),
    V_CVT_I32_F64(VOP1, 3, "v:d"),
    V_CVT_F64_I32(VOP1, 4, "w:i"),
    V_CVT_F32_I32(VOP1, 5, "v:i"),
    V_CVT_F32_U32(VOP1, 6, "v:i"),
    V_CVT_U32_F32(VOP1, 7, "v:f"),
    V_CVT_I32_F32(VOP1, 8, "v:f"),
    V_CVT_F16_F32(VOP1, 10, "h:f"),
    V_CVT_F32_F16(VOP1, 11, "v:h"),
    V_CVT_F32_F64(VOP1, 15, "v:d"),
    V_CVT_F64_F32(VOP1, 16, "w:f"),
    V_CVT_U32_F64(VOP1, 21, "v:d"),
    V_CVT_F64_U32(VOP1, 22, "w:i"),
    V_TRUNC_F64(VOP1, 23, "w:d"),
    V_CEIL_F64(VOP1, 24, "w:d"),
    V_RNDNE_F64(VOP1, 25, "w:d"),
    V_FLOOR_F64(VOP1, 26, "w:d"),
    V_FRACT_F32(VOP1, 32, "v:f"),
    V_TRUNC_F32(VOP1, 33, "v:f"),
    V_CEIL_F32(VOP1, 34, "v:f"),
    V_RNDNE_F32(VOP1, 35, "v:f"),
    V_FLOOR_F32(VOP1, 36, "v:f"),
    V_EXP_F32(VOP1, 37, "v:f:T"),
    V_LOG_F32(VOP1, 39, "v:f:T"),
    V_RCP_F32(VOP1, 42, "v:f:T"),
    V_RSQ_F32(VOP1, 46, "v:f:T"),
    V_RCP_F64(VOP1, 47, "w:d:T"),
    V_RSQ_F64(VOP1, 49, "w:d:T"),
    V_SQRT_F32(VOP1, 51, "v:f:T"),
    V_SIN_F32(VOP1, 53, "v:f:T"),
    V_COS_F32(VOP1, 54, "v:f:T"),
    V_BFREV_B32(VOP1, 56, "v:i"),
    V_CLZ_I32_U32(VOP1, 57, "v:i"),
    V_CTZ_I32_B32(VOP1, 58, "v:i"),
    V_FREXP_EXP_I32_F64(VOP1, 60, "v:d"),
    V_FREXP_MANT_F64(VOP1, 61, "w:d"),
    V_FRACT_F64(VOP1, 62, "w:d"),
    V_FREXP_EXP_I32_F32(VOP1, 63, "v:f"),
    V_FREXP_MANT_F32(VOP1, 64, "v:f"),
    V_CNDMASK_B32(VOP2, 1, "v:iim"),
    V_ADD_F32(VOP2, 3, "v:ff:C"),
    V_SUB_F32(VOP2, 4, "v:ff"),
    V_MUL_F32(VOP2, 8, "v:ff:C"),
    V_MUL_I32_I24(VOP2, 9, "v:ii:C"),
    V_MUL_U32_U24(VOP2, 11, "v:ii:C"),
    V_MIN_F32(VOP2, 15, "v:ff:C"),
    V_MAX_F32(VOP2, 16, "v:ff:C"),
    V_MIN_I32(VOP2, 17, "v:ii:C"),
    V_MAX_I32(VOP2, 18, "v:ii:C"),
    V_MIN_U32(VOP2, 19, "v:ii:C"),
    V_MAX_U32(VOP2, 20, "v:ii:C"),
    V_LSHLREV_B32(VOP2, 24, "v:ii"),
    V_LSHRREV_B32(VOP2, 25, "v:ii"),
    V_ASHRREV_I32(VOP2, 26, "v:ii"),
    V_AND_B32(VOP2, 27, "v:ii:C"),
    V_OR_B32(VOP2, 28, "v:ii:C"),
    V_XOR_B32(VOP2, 29, "v:ii:C"),
    V_ADD_CO_CI_U32(VOP2, 32, "vc:iim:C"),
    V_SUB_CO_CI_U32(VOP2, 33, "vc:iim"),
    V_ADD_NC_U32(VOP2, 37, "v:ii:C"),
    V_SUB_NC_U32(VOP2, 38, "v:ii"),
    V_ADD_F16(VOP2, 50, "h:hh"),
    V_SUB_F16(VOP2, 51, "h:hh"),
    V_MUL_F16(VOP2, 53, "h:hh"),
    V_MAX_F16(VOP2, 57, "h:hh"),
    V_MIN_F16(VOP2, 58, "h:hh"),
    V_CMP_F16(VOPC, 0, "c:hhr"),
    V_CMP_F32(VOPC, 16, "c:ffr"),
    V_CMP_F64(VOPC, 32, "c:ddr"),
    V_CMP_I32(VOPC, 64, "c:iir"),
    V_CMP_U32(VOPC, 72, "c:iir"),
    V_CMP_I64(VOPC, 80, "c:llr"),
    V_CMP_U64(VOPC, 88, "c:llr"),
    V_CMP_CLASS_F16(VOPC, 125, "c:hh"),
    V_CMP_CLASS_F32(VOPC, 126, "c:fi"),
    V_CMP_CLASS_F64(VOPC, 127, "c:di"),
    V_MAD_I32_I24(VOP3, 522, "v:iii"),
    V_MAD_U32_U24(VOP3, 523, "v:iii"),
    V_BFE_U32(VOP3, 528, "v:iii"),
    V_BFE_I32(VOP3, 529, "v:iii"),
    V_BFI_B32(VOP3, 530, "v:iii"),
    V_FMA_F32(VOP3, 531, "v:fff"),
    V_FMA_F64(VOP3, 532, "w:ddd"),
    V_ALIGNBIT_B32(VOP3, 534, "v:iii"),
    V_DIV_FIXUP_F32(VOP3, 551, "v:fff"),
    V_DIV_FIXUP_F64(VOP3, 552, "w:ddd"),
    /** The mask of both is always VCC, and is neither encoded nor printed. */
    V_DIV_FMAS_F32(VOP3, 567, "v:fffm"),
    V_DIV_FMAS_F64(VOP3, 568, "w:dddm"),
    V_XOR3_B32(VOP3, 576, "v:iii"),
    V_PERM_B32(VOP3, 580, "v:iii"),
    V_XAD_U32(VOP3, 581, "v:iii"),
    V_LSHL_ADD_U32(VOP3, 582, "v:iii"),
    V_ADD_LSHL_U32(VOP3, 583, "v:iii"),
    V_FMA_F16(VOP3, 584, "h:hhh"),
    V_ADD3_U32(VOP3, 597, "v:iii"),
    V_LSHL_OR_B32(VOP3, 598, "v:iii"),
    V_AND_OR_B32(VOP3, 599, "v:iii"),
    V_OR3_B32(VOP3, 600, "v:iii"),
    V_DIV_SCALE_F32(VOP3, 764, "vc:fff"),
    V_DIV_SCALE_F64(VOP3, 765, "wc:ddd"),
    /** gfx1100 forwards the low word of these two results to their own second step. */
    V_MAD_U64_U32(VOP3, 766, "wc:iil:E"),
    V_MAD_I64_I32(VOP3, 767, "wc:iil:E"),
    V_ADD_CO_U32(VOP3, 768, "vc:ii"),
    V_SUB_CO_U32(VOP3, 769, "vc:ii"),
    V_LDEXP_F32(VOP3, 796, "v:fi"),
    V_BCNT_U32_B32(VOP3, 798, "v:ii"),
    V_MBCNT_LO_U32_B32(VOP3, 799, "v:ii"),
    V_ADD_F64(VOP3, 807, "w:dd"),
    V_MUL_F64(VOP3, 808, "w:dd"),
    V_MIN_F64(VOP3, 809, "w:dd"),
    V_MAX_F64(VOP3, 810, "w:dd"),
    V_LDEXP_F64(VOP3, 811, "w:di"),
    V_MUL_LO_U32(VOP3, 812, "v:ii"),
    V_MUL_HI_U32(VOP3, 813, "v:ii"),
    V_MUL_HI_I32(VOP3, 814, "v:ii"),
    V_LSHLREV_B64(VOP3, 828, "w:il:1"),
    V_LSHRREV_B64(VOP3, 829, "w:il:1"),
    V_ASHRREV_I64(VOP3, 830, "w:il:1"),
    V_READLANE_B32(VOP3, 864, "s:ii"),
    V_WRITELANE_B32(VOP3, 865, "v:ii"),

    BUFFER_GL0_INV(MUBUF, 43, "::!"),
    BUFFER_GL1_INV(MUBUF, 44, "::!"),
    S_LOAD_B32(SMEM, 0, 4),
    S_LOAD_B64(SMEM, 1, 8),
    S_LOAD_B128(SMEM, 2, 16),
    S_LOAD_B256(SMEM, 3, 32),
    LOAD_U8(FLAT, 16, 1),
    LOAD_I8(FLAT, 17, 1),
    LOAD_U16(FLAT, 18, 2),
    LOAD_I16(FLAT, 19, 2),
    LOAD_B32(FLAT, 20, 4),
    LOAD_B64(FLAT, 21, 8),
    LOAD_B96(FLAT, 22, 12),
    LOAD_B128(FLAT, 23, 16),
    STORE_B8(FLAT, 24, 1),
    STORE_B16(FLAT, 25, 2),
    STORE_B32(FLAT, 26, 4),
    STORE_B64(FLAT, 27, 8),
    STORE_B96(FLAT, 28, 12),
    STORE_B128(FLAT, 29, 16),
    ATOMIC_SWAP_B32(FLAT, 51, 4),
    ATOMIC_CMPSWAP_B32(FLAT, 52, 4),
    ATOMIC_ADD_U32(FLAT, 53, 4),
    ATOMIC_SUB_U32(FLAT, 54, 4),
    ATOMIC_MIN_I32(FLAT, 56, 4),
    ATOMIC_MIN_U32(FLAT, 57, 4),
    ATOMIC_MAX_I32(FLAT, 58, 4),
    ATOMIC_MAX_U32(FLAT, 59, 4),
    ATOMIC_AND_B32(FLAT, 60, 4),
    ATOMIC_OR_B32(FLAT, 61, 4),
    ATOMIC_XOR_B32(FLAT, 62, 4),
    ATOMIC_INC_U32(FLAT, 63, 4),
    ATOMIC_DEC_U32(FLAT, 64, 4),
    ATOMIC_SWAP_B64(FLAT, 65, 8),
    ATOMIC_CMPSWAP_B64(FLAT, 66, 8),
    ATOMIC_ADD_U64(FLAT, 67, 8),
    ATOMIC_SUB_U64(FLAT, 68, 8),
    ATOMIC_MIN_I64(FLAT, 69, 8),
    ATOMIC_MIN_U64(FLAT, 70, 8),
    ATOMIC_MAX_I64(FLAT, 71, 8),
    ATOMIC_MAX_U64(FLAT, 72, 8),
    ATOMIC_AND_B64(FLAT, 73, 8),
    ATOMIC_OR_B64(FLAT, 74, 8),
    ATOMIC_XOR_B64(FLAT, 75, 8),
    ATOMIC_INC_U64(FLAT, 76, 8),
    ATOMIC_DEC_U64(FLAT, 77, 8),
    DS_LOAD_U8(DS, 58, 1),
    DS_LOAD_I8(DS, 57, 1),
    DS_LOAD_U16(DS, 60, 2),
    DS_LOAD_I16(DS, 59, 2),
    DS_LOAD_B32(DS, 54, 4),
    DS_LOAD_B64(DS, 118, 8),
    DS_LOAD_B128(DS, 255, 16),
    DS_STORE_B8(DS, 30, 1),
    DS_STORE_B16(DS, 31, 2),
    DS_STORE_B32(DS, 13, 4),
    DS_STORE_B64(DS, 77, 8),
    DS_STORE_B128(DS, 223, 16),
    DS_BPERMUTE_B32(DS, 179, 4),
    DS_ADD_RTN_U32(DS, 32, 4),
    DS_SUB_RTN_U32(DS, 33, 4),
    DS_INC_RTN_U32(DS, 35, 4),
    DS_DEC_RTN_U32(DS, 36, 4),
    DS_MIN_RTN_I32(DS, 37, 4),
    DS_MAX_RTN_I32(DS, 38, 4),
    DS_MIN_RTN_U32(DS, 39, 4),
    DS_MAX_RTN_U32(DS, 40, 4),
    DS_AND_RTN_B32(DS, 41, 4),
    DS_OR_RTN_B32(DS, 42, 4),
    DS_XOR_RTN_B32(DS, 43, 4),
    DS_STOREXCHG_RTN_B32(DS, 45, 4),
    DS_CMPSTORE_RTN_B32(DS, 48, 4),
    DS_ADD_RTN_F32(DS, 121, 4),
    DS_ADD_RTN_U64(DS, 96, 8),
    DS_SUB_RTN_U64(DS, 97, 8),
    DS_INC_RTN_U64(DS, 99, 8),
    DS_DEC_RTN_U64(DS, 100, 8),
    DS_MIN_RTN_I64(DS, 101, 8),
    DS_MAX_RTN_I64(DS, 102, 8),
    DS_MIN_RTN_U64(DS, 103, 8),
    DS_MAX_RTN_U64(DS, 104, 8),
    DS_AND_RTN_B64(DS, 105, 8),
    DS_OR_RTN_B64(DS, 106, 8),
    DS_XOR_RTN_B64(DS, 107, 8),
    DS_STOREXCHG_RTN_B64(DS, 109, 8),
    DS_CMPSTORE_RTN_B64(DS, 112, 8);

    private static final Op[] ALL = values();

    private final Format format;
    private final int number;
    private final int bytes;
    private final String results;
    private final String sources;
    private final String traits;
    private final String mnemonic = name().toLowerCase(Locale.ROOT);
    private final boolean obeysFloatMode =
            mnemonic.contains("_f16") || mnemonic.contains("_f32") || mnemonic.contains("_f64");

    Op(Format format, int number, String signature) {
        this(format, number, 0, signature.split(":", -1));
    }

    Op(Format format, int number, int bytes) {
        this(format, number, bytes, "", "");
    }

    Op(Format format, int number, int bytes, String... signature) {
        this.format = format;
        this.number = number;
        this.bytes = bytes;
        this.results = signature[0];
        this.sources = signature[1];
        this.traits = signature.length > 2 ? signature[2] : "";
    }

    public static Op of(MachineFunction code, int instruction) {
        return ALL[code.opcode(instruction)];
    }

    public Format format() {
        return format;
    }

    public int number() {
        return number;
    }

    public String mnemonic() {
        return mnemonic;
    }

    public String results() {
        return results;
    }

    public String sources() {
        return sources;
    }

    /** How many of the sources have a field in the encoding, and a place in the text. */
    public int encodedSources() {
        return Math.min(3, sources.length() - (sources.endsWith("r") ? 1 : 0));
    }

    /** How many bytes a memory instruction touches in each lane. */
    public int bytes() {
        return bytes;
    }

    public boolean commutes() {
        return has('C');
    }

    public boolean writesScc() {
        return has('W');
    }

    public boolean readsScc() {
        return has('R');
    }

    /** For a memory instruction, see {@link Access#hasSideEffect}. */
    public boolean hasSideEffect() {
        return has('!');
    }

    public boolean isTranscendental() {
        return has('T');
    }

    /** Whether {@link FloatMode#denormals} can change its result. */
    public boolean obeysFloatMode() {
        return obeysFloatMode;
    }

    public boolean clobbersEarly() {
        return has('E');
    }

    /** How many SGPRs and literals a vector instruction can read: they share the constant bus. */
    public int scalarSourceLimit() {
        return has('1') ? 1 : 2;
    }

    public boolean isBranch() {
        return sources.equals("b");
    }

    /** Whether it only reads memory. */
    public boolean isLoad() {
        return bytes > 0 && mnemonic.contains("load_");
    }

    private boolean has(char trait) {
        return traits.indexOf(trait) >= 0;
    }
}
