package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.MachineFunction;
import java.util.Locale;
import java.util.Map;

/**
 * The instructions that the back end uses, under their gfx11 names, with a column for each {@link Generation}. A cell
 * has a format, a number, and the mnemonic if that differs; {@code =} repeats the cell before, and {@code -} says that
 * the generation lacks the instruction.
 *
 * <p>A signature lists the operands as {@code results:sources:traits}, a letter for each.
 *
 * <pre>
 * results  v w  one or two VGPRs      h  the low half of a VGPR     s t  one or two SGPRs     c  a lane mask
 *          x  a tuple of VGPRs, also as a source
 * sources  i l  32- or 64-bit integer     h f d  half, float or double     m  a lane mask in an SGPR
 *          r  a {@link Relation}     k  a field of the instruction     b  a block
 * traits   C  the first two sources commute     W R  writes or reads SCC     !  has a side effect
 *          T  runs on the transcendental unit   E  the result may not overlap a source   1  one scalar source at most
 *          J  goes to another function     D  a dot product     M  a product of matrices
 *          P  as E, under {@link Processor.Erratum#EARLY_PRODUCT}
 * </pre>
 *
 * Memory instructions have the operands of {@link Access}, and give the bytes that they touch instead.
 */
public enum Op {
    /** One register from any operand. */
    COPY("v:i"),
    /** Says that a register has a value: the hardware's at the start of a kernel, or else any. */
    DEFINE("v:"),
    /** A symbol's address, from the program counter. */
    ADDRESS("t:k:W"),
    /** Waits for all of the wave's memory operations. */
    DRAIN("::!"),
    /** Waits for those that may lead to LDS. */
    DRAIN_LDS("::!"),
    /** Keeps accesses from moving past it, and is no instruction. */
    ORDER("::!"),
    /** Halts the wave, and again whenever a debugger resumes it. */
    HALT("::!"),

    S_MOV_B32("s:i", "SOP1 0 | = | = | ="),
    S_MOV_B64("t:l", "SOP1 1 | = | = | ="),
    S_BREV_B32("s:i", "SOP1 8 | = | SOP1 4 | ="),
    S_CTZ_I32_B32("s:i", "SOP1 16 s_ff1_i32_b32 | = | SOP1 8 | ="),
    S_CLZ_I32_U32("s:i", "SOP1 18 s_flbit_i32_b32 | = | SOP1 10 | ="),
    S_BCNT1_I32_B32("s:i:W", "SOP1 12 | = | SOP1 24 | ="),
    S_SEXT_I32_I16("s:i", "SOP1 23 | = | SOP1 15 | ="),
    S_AND_SAVEEXEC_B32("s:i:W!", "- | - | SOP1 32 | ="),
    S_AND_SAVEEXEC_B64("t:l:W!", "SOP1 32 | = | SOP1 33 | ="),
    S_OR_SAVEEXEC_B32("s:i:W!", "- | - | SOP1 34 | ="),
    S_OR_SAVEEXEC_B64("t:l:W!", "SOP1 33 | = | SOP1 35 | ="),
    S_AND_NOT0_SAVEEXEC_B32("s:i:W!", "- | - | SOP1 44 | ="),
    S_AND_NOT0_SAVEEXEC_B64("t:l:W!", "SOP1 51 s_andn1_saveexec_b64 | = | SOP1 45 | ="),
    S_GETPC_B64("t:", "SOP1 28 | = | SOP1 71 | ="),
    /** A return. Further operands are the results. */
    S_SETPC_B64(":l:J!", "SOP1 29 | = | SOP1 72 | ="),
    /** A call. Further operands are the arguments and the results. */
    S_SWAPPC_B64("t:l:J!", "SOP1 30 | = | SOP1 73 | ="),
    /** Its result returns like that of a scalar load. */
    S_SENDMSG_RTN_B32("s:k:!", "- | - | SOP1 76 | ="),
    S_ADD_U32("s:ii:W", "SOP2 0 | = | = | SOP2 0 s_add_co_u32"),
    S_SUB_U32("s:ii:W", "SOP2 1 | = | = | SOP2 1 s_sub_co_u32"),
    S_ADDC_U32("s:ii:WR", "SOP2 4 | = | = | SOP2 4 s_add_co_ci_u32"),
    S_SUBB_U32("s:ii:WR", "SOP2 5 | = | = | SOP2 5 s_sub_co_ci_u32"),
    S_LSHL_B32("s:ii:W", "SOP2 28 | = | SOP2 8 | ="),
    S_LSHL_B64("t:li:W", "SOP2 29 | = | SOP2 9 | ="),
    S_LSHR_B32("s:ii:W", "SOP2 30 | = | SOP2 10 | ="),
    S_LSHR_B64("t:li:W", "SOP2 31 | = | SOP2 11 | ="),
    S_ASHR_I32("s:ii:W", "SOP2 32 | = | SOP2 12 | ="),
    S_ASHR_I64("t:li:W", "SOP2 33 | = | SOP2 13 | ="),
    S_MIN_I32("s:ii:W", "SOP2 6 | = | SOP2 18 | ="),
    S_MIN_U32("s:ii:W", "SOP2 7 | = | SOP2 19 | ="),
    S_MAX_I32("s:ii:W", "SOP2 8 | = | SOP2 20 | ="),
    S_MAX_U32("s:ii:W", "SOP2 9 | = | SOP2 21 | ="),
    S_AND_B32("s:ii:W", "SOP2 12 | = | SOP2 22 | ="),
    S_AND_B64("t:ll:W", "SOP2 13 | = | SOP2 23 | ="),
    S_OR_B32("s:ii:W", "SOP2 14 | = | SOP2 24 | ="),
    S_OR_B64("t:ll:W", "SOP2 15 | = | SOP2 25 | ="),
    S_XOR_B32("s:ii:W", "SOP2 16 | = | SOP2 26 | ="),
    S_XOR_B64("t:ll:W", "SOP2 17 | = | SOP2 27 | ="),
    S_AND_NOT1_B32("s:ii:W", "SOP2 18 s_andn2_b32 | = | SOP2 34 | ="),
    S_AND_NOT1_B64("t:ll:W", "SOP2 19 s_andn2_b64 | = | SOP2 35 | ="),
    S_BFE_U32("s:ii:W", "SOP2 37 | = | SOP2 38 | ="),
    S_BFE_I32("s:ii:W", "SOP2 38 | = | SOP2 39 | ="),
    S_MUL_I32("s:ii", "SOP2 36 | = | SOP2 44 | ="),
    S_MUL_HI_U32("s:ii", "SOP2 44 | = | SOP2 45 | ="),
    S_MUL_HI_I32("s:ii", "SOP2 45 | = | SOP2 46 | ="),
    S_CSELECT_B32("s:ii:R", "SOP2 10 | = | SOP2 48 | ="),
    S_CSELECT_B64("t:ll:R", "SOP2 11 | = | SOP2 49 | ="),
    S_CMP_I32(":iir:W", "SOPC 0 | = | = | ="),
    S_CMP_U32(":iir:W", "SOPC 6 | = | = | ="),
    S_WAITCNT_VSCNT(":k:!", "- | - | SOPK 24 | -"),
    /** Sets a field of a hardware register to the word that follows the instruction. */
    S_SETREG_IMM32_B32(":kk:!", "SOPK 20 | = | SOPK 19 | ="),
    /** Lets one more slot pass than its field says. */
    S_NOP(":k:!", "SOPP 0 | = | = | ="),
    S_SETHALT(":k:!", "SOPP 13 | = | SOPP 2 | ="),
    S_SLEEP(":k:!", "SOPP 14 | = | SOPP 3 | ="),
    S_DELAY_ALU(":k:!", "- | - | SOPP 7 | ="),
    S_WAITCNT_DEPCTR(":k:!", "- | - | SOPP 8 | SOPP 8 s_wait_alu"),
    S_WAITCNT(":k:!", "SOPP 12 | = | SOPP 9 | ="),
    S_WAIT_LOADCNT(":k:!", "- | - | - | SOPP 64"),
    S_WAIT_STORECNT(":k:!", "- | - | - | SOPP 65"),
    S_WAIT_SAMPLECNT(":k:!", "- | - | - | SOPP 66"),
    S_WAIT_DSCNT(":k:!", "- | - | - | SOPP 70"),
    S_WAIT_KMCNT(":k:!", "- | - | - | SOPP 71"),
    S_WAIT_LOADCNT_DSCNT(":k:!", "- | - | - | SOPP 72"),
    S_TRAP(":k:!", "SOPP 18 | = | SOPP 16 | ="),
    S_DENORM_MODE(":k:!", "- | - | SOPP 18 | ="),
    S_CODE_END("::!", "- | - | SOPP 31 | ="),
    S_BRANCH(":b:!", "SOPP 2 | = | SOPP 32 | ="),
    S_CBRANCH_SCC0(":b:R!", "SOPP 4 | = | SOPP 33 | ="),
    S_CBRANCH_SCC1(":b:R!", "SOPP 5 | = | SOPP 34 | ="),
    S_CBRANCH_EXECZ(":b:!", "SOPP 8 | = | SOPP 37 | ="),
    S_CBRANCH_EXECNZ(":b:!", "SOPP 9 | = | SOPP 38 | ="),
    S_ENDPGM("::!", "SOPP 1 | = | SOPP 48 | ="),
    S_SETPRIO(":k:!", "SOPP 15 | = | SOPP 53 | ="),
    /** Sends M0. */
    S_SENDMSG(":k:!", "SOPP 16 | = | SOPP 54 | ="),
    S_BARRIER("::!", "SOPP 10 | = | SOPP 61 | -"),
    S_BARRIER_SIGNAL(":i:!", "- | - | - | SOP1 78"),
    S_BARRIER_WAIT(":k:!", "- | - | - | SOPP 20"),

    V_MOV_B32("v:i", "VOP1 1 | = | = | ="),
    V_NOP("::!", "VOP1 0 | = | = | ="),
    V_MOV_B64("w:l", "- | VOP1 56 | - | -"),
    /** A move from another lane. Its field is a {@link LaneShift}; a further operand is what a lane keeps without one. */
    V_MOV_B32_DPP("v:ik", "DPP 1 | = | = | ="),
    V_READFIRSTLANE_B32("s:i", "VOP1 2 | = | = | ="),
    V_CVT_I32_F64("v:d", "VOP1 3 | = | = | ="),
    V_CVT_F64_I32("w:i", "VOP1 4 | = | = | ="),
    V_CVT_F32_I32("v:i", "VOP1 5 | = | = | ="),
    V_CVT_F32_U32("v:i", "VOP1 6 | = | = | ="),
    V_CVT_U32_F32("v:f", "VOP1 7 | = | = | ="),
    V_CVT_I32_F32("v:f", "VOP1 8 | = | = | ="),
    V_CVT_F16_F32("h:f", "VOP1 10 | = | = | ="),
    V_CVT_F32_F16("v:h", "VOP1 11 | = | = | ="),
    V_CVT_F32_F64("v:d", "VOP1 15 | = | = | ="),
    V_CVT_F64_F32("w:f", "VOP1 16 | = | = | ="),
    V_CVT_U32_F64("v:d", "VOP1 21 | = | = | ="),
    V_CVT_F64_U32("w:i", "VOP1 22 | = | = | ="),
    V_TRUNC_F64("w:d", "VOP1 23 | = | = | ="),
    V_CEIL_F64("w:d", "VOP1 24 | = | = | ="),
    V_RNDNE_F64("w:d", "VOP1 25 | = | = | ="),
    V_FLOOR_F64("w:d", "VOP1 26 | = | = | ="),
    V_FRACT_F32("v:f", "VOP1 27 | = | VOP1 32 | ="),
    V_TRUNC_F32("v:f", "VOP1 28 | = | VOP1 33 | ="),
    V_CEIL_F32("v:f", "VOP1 29 | = | VOP1 34 | ="),
    V_RNDNE_F32("v:f", "VOP1 30 | = | VOP1 35 | ="),
    V_FLOOR_F32("v:f", "VOP1 31 | = | VOP1 36 | ="),
    V_EXP_F32("v:f:T", "VOP1 32 | = | VOP1 37 | ="),
    V_LOG_F32("v:f:T", "VOP1 33 | = | VOP1 39 | ="),
    V_RCP_F32("v:f:T", "VOP1 34 | = | VOP1 42 | ="),
    V_RSQ_F32("v:f:T", "VOP1 36 | = | VOP1 46 | ="),
    V_RCP_F64("w:d:T", "VOP1 37 | = | VOP1 47 | ="),
    V_RSQ_F64("w:d:T", "VOP1 38 | = | VOP1 49 | ="),
    V_SQRT_F32("v:f:T", "VOP1 39 | = | VOP1 51 | ="),
    V_SIN_F32("v:f:T", "VOP1 41 | = | VOP1 53 | ="),
    V_COS_F32("v:f:T", "VOP1 42 | = | VOP1 54 | ="),
    V_BFREV_B32("v:i", "VOP1 44 | = | VOP1 56 | ="),
    V_CLZ_I32_U32("v:i", "VOP1 45 v_ffbh_u32 | = | VOP1 57 | ="),
    V_CTZ_I32_B32("v:i", "VOP1 46 v_ffbl_b32 | = | VOP1 58 | ="),
    V_FREXP_EXP_I32_F64("v:d", "VOP1 48 | = | VOP1 60 | ="),
    V_FREXP_MANT_F64("w:d", "VOP1 49 | = | VOP1 61 | ="),
    V_FRACT_F64("w:d", "VOP1 50 | = | VOP1 62 | ="),
    V_FREXP_EXP_I32_F32("v:f", "VOP1 51 | = | VOP1 63 | ="),
    V_FREXP_MANT_F32("v:f", "VOP1 52 | = | VOP1 64 | ="),
    V_RCP_F16("h:h:T", "VOP1 61 | = | VOP1 84 | ="),
    V_RSQ_F16("h:h:T", "VOP1 63 | = | VOP1 86 | ="),
    V_SQRT_F16("h:h:T", "VOP1 62 | = | VOP1 85 | ="),
    V_FRACT_F16("h:h", "VOP1 72 | = | VOP1 95 | ="),
    V_CLS_I32("v:i", "VOP1 47 v_ffbh_i32 | = | VOP1 59 | ="),
    V_NOT_B32("v:i", "VOP1 43 | = | VOP1 55 | ="),
    V_CNDMASK_B32("v:iim", "VOP2 0 | = | VOP2 1 | ="),
    V_ADD_F32("v:ff:C", "VOP2 1 | = | VOP2 3 | ="),
    V_SUB_F32("v:ff", "VOP2 2 | = | VOP2 4 | ="),
    V_MUL_F32("v:ff:C", "VOP2 5 | = | VOP2 8 | ="),
    V_MUL_I32_I24("v:ii:C", "VOP2 6 | = | VOP2 9 | ="),
    V_MUL_U32_U24("v:ii:C", "VOP2 8 | = | VOP2 11 | ="),
    V_MUL_HI_I32_I24("v:ii:C", "VOP2 7 | = | VOP2 10 | ="),
    V_MUL_HI_U32_U24("v:ii:C", "VOP2 9 | = | VOP2 12 | ="),
    V_MIN_F32("v:ff:C", "VOP2 10 | = | VOP2 15 | VOP2 21 v_min_num_f32"),
    V_MAX_F32("v:ff:C", "VOP2 11 | = | VOP2 16 | VOP2 22 v_max_num_f32"),
    V_MIN_I32("v:ii:C", "VOP2 12 | = | VOP2 17 | ="),
    V_MAX_I32("v:ii:C", "VOP2 13 | = | VOP2 18 | ="),
    V_MIN_U32("v:ii:C", "VOP2 14 | = | VOP2 19 | ="),
    V_MAX_U32("v:ii:C", "VOP2 15 | = | VOP2 20 | ="),
    V_LSHLREV_B32("v:ii", "VOP2 18 | = | VOP2 24 | ="),
    V_LSHRREV_B32("v:ii", "VOP2 16 | = | VOP2 25 | ="),
    V_ASHRREV_I32("v:ii", "VOP2 17 | = | VOP2 26 | ="),
    V_AND_B32("v:ii:C", "VOP2 19 | = | VOP2 27 | ="),
    V_OR_B32("v:ii:C", "VOP2 20 | = | VOP2 28 | ="),
    V_XOR_B32("v:ii:C", "VOP2 21 | = | VOP2 29 | ="),
    V_ADD_CO_CI_U32("vc:iim:C", "VOP2 28 v_addc_co_u32 | = | VOP2 32 | ="),
    V_SUB_CO_CI_U32("vc:iim", "VOP2 29 v_subb_co_u32 | = | VOP2 33 | ="),
    V_ADD_NC_U32("v:ii:C", "VOP2 52 v_add_u32 | = | VOP2 37 | ="),
    V_SUB_NC_U32("v:ii", "VOP2 53 v_sub_u32 | = | VOP2 38 | ="),
    V_ADD_F16("h:hh", "VOP2 31 | = | VOP2 50 | ="),
    V_SUB_F16("h:hh", "VOP2 32 | = | VOP2 51 | ="),
    V_MUL_F16("h:hh", "VOP2 34 | = | VOP2 53 | ="),
    V_MAX_F16("h:hh", "VOP2 45 | = | VOP2 57 | VOP2 49 v_max_num_f16"),
    V_MIN_F16("h:hh", "VOP2 46 | = | VOP2 58 | VOP2 48 v_min_num_f16"),
    V_CMP_F16("c:hhr", "VOPC 32 | = | VOPC 0 | ="),
    V_CMP_F32("c:ffr", "VOPC 64 | = | VOPC 16 | ="),
    V_CMP_F64("c:ddr", "VOPC 96 | = | VOPC 32 | ="),
    V_CMP_I32("c:iir", "VOPC 192 | = | VOPC 64 | ="),
    V_CMP_U32("c:iir", "VOPC 200 | = | VOPC 72 | ="),
    V_CMP_I64("c:llr", "VOPC 224 | = | VOPC 80 | ="),
    V_CMP_U64("c:llr", "VOPC 232 | = | VOPC 88 | ="),
    V_CMP_CLASS_F16("c:hh", "VOPC 20 | = | VOPC 125 | ="),
    V_CMP_CLASS_F32("c:fi", "VOPC 16 | = | VOPC 126 | ="),
    V_CMP_CLASS_F64("c:di", "VOPC 18 | = | VOPC 127 | ="),
    V_MAD_I32_I24("v:iii", "VOP3 450 | = | VOP3 522 | ="),
    V_MAD_U32_U24("v:iii", "VOP3 451 | = | VOP3 523 | ="),
    V_BFE_U32("v:iii", "VOP3 456 | = | VOP3 528 | ="),
    V_BFE_I32("v:iii", "VOP3 457 | = | VOP3 529 | ="),
    V_BFI_B32("v:iii", "VOP3 458 | = | VOP3 530 | ="),
    V_FMA_F32("v:fff", "VOP3 459 | = | VOP3 531 | ="),
    V_FMA_F64("w:ddd", "VOP3 460 | = | VOP3 532 | ="),
    V_ALIGNBIT_B32("v:iii", "VOP3 462 | = | VOP3 534 | ="),
    V_ALIGNBYTE_B32("v:iii", "VOP3 463 | = | VOP3 535 | ="),
    V_MED3_F32("v:fff", "VOP3 470 | = | VOP3 543 | VOP3 561 v_med3_num_f32"),
    V_MED3_F16("h:hhh", "VOP3 506 | = | VOP3 591 | VOP3 562 v_med3_num_f16"),
    V_CUBEID_F32("v:fff", "VOP3 452 | = | VOP3 524 | ="),
    V_CUBESC_F32("v:fff", "VOP3 453 | = | VOP3 525 | ="),
    V_CUBETC_F32("v:fff", "VOP3 454 | = | VOP3 526 | ="),
    V_CUBEMA_F32("v:fff", "VOP3 455 | = | VOP3 527 | ="),
    V_LERP_U8("v:iii", "VOP3 461 | = | VOP3 533 | ="),
    V_SAD_U8("v:iii", "VOP3 473 | = | VOP3 546 | ="),
    V_SAD_HI_U8("v:iii", "VOP3 474 | = | VOP3 547 | ="),
    V_SAD_U16("v:iii", "VOP3 475 | = | VOP3 548 | ="),
    V_MSAD_U8("v:iii", "VOP3 484 | = | VOP3 569 | ="),
    V_QSAD_PK_U16_U8("w:lil:E", "VOP3 485 | = | VOP3 570 | ="),
    V_MQSAD_PK_U16_U8("w:lil:E", "VOP3 486 | = | VOP3 571 | ="),
    V_CVT_PK_U8_F32("v:fii", "VOP3 477 | = | VOP3 550 | ="),
    V_DIV_FIXUP_F32("v:fff", "VOP3 478 | = | VOP3 551 | ="),
    V_DIV_FIXUP_F64("w:ddd", "VOP3 479 | = | VOP3 552 | ="),
    /** The mask of both is always VCC, and is neither encoded nor printed. */
    V_DIV_FMAS_F32("v:fffm", "VOP3 482 | = | VOP3 567 | ="),
    V_DIV_FMAS_F64("w:dddm", "VOP3 483 | = | VOP3 568 | ="),
    V_XOR3_B32("v:iii", "- | - | VOP3 576 | ="),
    V_PERM_B32("v:iii", "VOP3 493 | = | VOP3 580 | ="),
    V_XAD_U32("v:iii", "VOP3 499 | = | VOP3 581 | ="),
    V_LSHL_ADD_U32("v:iii", "VOP3 509 | = | VOP3 582 | ="),
    /** The shift is by at most 4. */
    V_LSHL_ADD_U64("w:lil", "- | VOP3 520 | - | -"),
    V_ADD_LSHL_U32("v:iii", "VOP3 510 | = | VOP3 583 | ="),
    V_FMA_F16("h:hhh", "VOP3 518 | = | VOP3 584 | ="),
    V_ADD3_U32("v:iii", "VOP3 511 | = | VOP3 597 | ="),
    V_LSHL_OR_B32("v:iii", "VOP3 512 | = | VOP3 598 | ="),
    V_AND_OR_B32("v:iii", "VOP3 513 | = | VOP3 599 | ="),
    V_OR3_B32("v:iii", "VOP3 514 | = | VOP3 600 | ="),
    V_DIV_SCALE_F32("vc:fff", "VOP3 480 | = | VOP3 764 | ="),
    V_DIV_SCALE_F64("wc:ddd", "VOP3 481 | = | VOP3 765 | ="),

    V_MAD_U64_U32("wc:iil:P", "VOP3 488 | = | VOP3 766 | VOP3 766 v_mad_co_u64_u32"),
    V_MAD_I64_I32("wc:iil:P", "VOP3 489 | = | VOP3 767 | VOP3 767 v_mad_co_i64_i32"),
    V_ADD_CO_U32("vc:ii", "VOP2 25 | = | VOP3 768 | ="),
    V_SUB_CO_U32("vc:ii", "VOP2 26 | = | VOP3 769 | ="),
    V_LDEXP_F32("v:fi", "VOP3 648 | = | VOP3 796 | ="),
    V_BCNT_U32_B32("v:ii", "VOP3 651 | = | VOP3 798 | ="),
    V_MBCNT_LO_U32_B32("v:ii", "VOP3 652 | = | VOP3 799 | ="),
    V_MBCNT_HI_U32_B32("v:ii", "VOP3 653 | = | VOP3 800 | ="),
    V_ADD_F64("w:dd", "VOP3 640 | = | VOP3 807 | VOP2 2"),
    V_MUL_F64("w:dd", "VOP3 641 | = | VOP3 808 | VOP2 6"),
    V_MIN_F64("w:dd", "VOP3 642 | = | VOP3 809 | VOP2 13 v_min_num_f64"),
    V_MAX_F64("w:dd", "VOP3 643 | = | VOP3 810 | VOP2 14 v_max_num_f64"),
    V_LDEXP_F64("w:di", "VOP3 644 | = | VOP3 811 | ="),
    V_TRIG_PREOP_F64("w:di", "VOP3 658 | = | VOP3 815 | ="),
    V_MUL_LO_U32("v:ii", "VOP3 645 | = | VOP3 812 | ="),
    V_MUL_HI_U32("v:ii", "VOP3 646 | = | VOP3 813 | ="),
    V_MUL_HI_I32("v:ii", "VOP3 647 | = | VOP3 814 | ="),
    V_LSHLREV_B64("w:il:1", "VOP3 655 | = | VOP3 828 | VOP2 31"),
    V_LSHRREV_B64("w:il:1", "VOP3 656 | = | VOP3 829 | ="),
    V_ASHRREV_I64("w:il:1", "VOP3 657 | = | VOP3 830 | ="),
    V_READLANE_B32("s:ii", "VOP3 649 | = | VOP3 864 | ="),
    V_WRITELANE_B32("v:ii", "VOP3 650 | = | VOP3 865 | ="),
    /** A further operand of these two is what a lane keeps if it gets nothing. */
    V_PERMLANE16_B32("v:iiik", "- | - | VOP3 603 | ="),
    V_PERMLANEX16_B32("v:iiik", "- | - | VOP3 604 | ="),
    V_DOT2_F32_F16("v:iiik:D", "VOP3P 35 | = | VOP3P 19 | ="),
    V_DOT2_I32_I16("v:iiik:D", "VOP3P 38 | = | - | -"),
    V_DOT2_U32_U16("v:iiik:D", "VOP3P 39 | = | - | -"),
    V_DOT4_I32_I8("v:iiik:D", "VOP3P 40 | = | - | -"),
    V_DOT4_U32_U8("v:iiik:D", "VOP3P 41 | = | VOP3P 23 | ="),
    V_DOT8_I32_I4("v:iiik:D", "VOP3P 42 | = | - | -"),
    V_DOT8_U32_U4("v:iiik:D", "VOP3P 43 | = | VOP3P 25 | ="),
    V_DOT4_I32_IU8("v:iiik:D", "- | - | VOP3P 22 | ="),
    V_DOT8_I32_IU4("v:iiik:D", "- | - | VOP3P 24 | ="),
    V_MFMA_F32_32X32X2_F32("x:xxxk:M", "VOP3P 68 v_mfma_f32_32x32x2f32 | VOP3P 68 | - | -"),
    V_MFMA_F32_16X16X4_F32("x:xxxk:M", "VOP3P 69 v_mfma_f32_16x16x4f32 | VOP3P 69 | - | -"),
    V_MFMA_F32_32X32X8_F16("x:xxxk:M", "VOP3P 76 v_mfma_f32_32x32x8f16 | VOP3P 76 | - | -"),
    V_MFMA_F32_16X16X16_F16("x:xxxk:M", "VOP3P 77 v_mfma_f32_16x16x16f16 | VOP3P 77 | - | -"),
    V_MFMA_F32_32X32X8_BF16("x:xxxk:M", "VOP3P 102 v_mfma_f32_32x32x8bf16_1k | VOP3P 96 | - | -"),
    V_MFMA_F32_16X16X16_BF16("x:xxxk:M", "VOP3P 103 v_mfma_f32_16x16x16bf16_1k | VOP3P 97 | - | -"),
    V_MFMA_F64_16X16X4_F64("x:xxxk:M", "VOP3P 110 v_mfma_f64_16x16x4f64 | VOP3P 110 | - | -"),
    V_MFMA_I32_32X32X8_I8("x:xxxk:M", "VOP3P 84 v_mfma_i32_32x32x8i8 | - | - | -"),
    V_MFMA_I32_16X16X16_I8("x:xxxk:M", "VOP3P 85 v_mfma_i32_16x16x16i8 | - | - | -"),
    V_MFMA_I32_32X32X16_I8("x:xxxk:M", "- | VOP3P 86 | - | -"),
    V_MFMA_I32_16X16X32_I8("x:xxxk:M", "- | VOP3P 87 | - | -"),
    V_MFMA_F32_32X32X16_FP8_FP8("x:xxxk:M", "- | VOP3P 119 | - | -"),
    V_MFMA_F32_16X16X32_FP8_FP8("x:xxxk:M", "- | VOP3P 115 | - | -"),
    V_WMMA_F32_16X16X16_F16("x:xxxk:M", "- | - | VOP3P 64 | ="),
    V_WMMA_F32_16X16X16_BF16("x:xxxk:M", "- | - | VOP3P 65 | ="),
    V_WMMA_F16_16X16X16_F16("x:xxxk:M", "- | - | VOP3P 66 | ="),
    V_WMMA_I32_16X16X16_IU8("x:xxxk:M", "- | - | VOP3P 68 | ="),
    /** An AGPR is named by its number. */
    V_ACCVGPR_READ_B32("v:k", "VOP3P 88 | = | - | -"),
    V_ACCVGPR_WRITE_B32(":ki:!", "VOP3P 89 | = | - | -"),

    /** Two instructions at once, as {@link DualPart} tells. */
    V_DUAL("vv:iiiikk", "- | - | VOPD 0 | ="),

    BUFFER_GL0_INV(":k:!", "- | - | CACHE 43 | -"),
    BUFFER_GL1_INV(":k:!", "- | - | CACHE 44 | -"),
    BUFFER_WBINVL1_VOL(":k:!", "CACHE 63 | - | - | -"),
    BUFFER_INVL2(":k:!", "CACHE 41 | - | - | -"),
    BUFFER_INV(":k:!", "- | CACHE 41 | - | -"),
    BUFFER_WBL2(":k:!", "CACHE 40 | = | - | -"),
    GLOBAL_INV(":k:!", "- | - | - | CACHE 43"),
    GLOBAL_WB(":k:!", "- | - | - | CACHE 44"),
    S_LOAD_B32(4, "SMEM 0 s_load_dword | = | SMEM 0 | ="),
    S_LOAD_B64(8, "SMEM 1 s_load_dwordx2 | = | SMEM 1 | ="),
    S_LOAD_B128(16, "SMEM 2 s_load_dwordx4 | = | SMEM 2 | ="),
    S_LOAD_B256(32, "SMEM 3 s_load_dwordx8 | = | SMEM 3 | ="),
    LOAD_U8(1, "FLAT 16 load_ubyte | = | FLAT 16 | ="),
    LOAD_I8(1, "FLAT 17 load_sbyte | = | FLAT 17 | ="),
    LOAD_U16(2, "FLAT 18 load_ushort | = | FLAT 18 | ="),
    LOAD_I16(2, "FLAT 19 load_sshort | = | FLAT 19 | ="),
    LOAD_B32(4, "FLAT 20 load_dword | = | FLAT 20 | ="),
    LOAD_B64(8, "FLAT 21 load_dwordx2 | = | FLAT 21 | ="),
    LOAD_B96(12, "FLAT 22 load_dwordx3 | = | FLAT 22 | ="),
    LOAD_B128(16, "FLAT 23 load_dwordx4 | = | FLAT 23 | ="),
    STORE_B8(1, "FLAT 24 store_byte | = | FLAT 24 | ="),
    STORE_B16(2, "FLAT 26 store_short | = | FLAT 25 | ="),
    STORE_B32(4, "FLAT 28 store_dword | = | FLAT 26 | ="),
    STORE_B64(8, "FLAT 29 store_dwordx2 | = | FLAT 27 | ="),
    STORE_B96(12, "FLAT 30 store_dwordx3 | = | FLAT 28 | ="),
    STORE_B128(16, "FLAT 31 store_dwordx4 | = | FLAT 29 | ="),
    LOAD_FORMAT_X(4, "FLAT 0 | = | = | ="),
    LOAD_FORMAT_XY(8, "FLAT 1 | = | = | ="),
    LOAD_FORMAT_XYZ(12, "FLAT 2 | = | = | ="),
    LOAD_FORMAT_XYZW(16, "FLAT 3 | = | = | ="),
    LOAD_D16_FORMAT_XYZW(8, "FLAT 11 load_format_d16_xyzw | = | FLAT 11 | ="),
    STORE_FORMAT_X(4, "FLAT 4 | = | = | ="),
    STORE_FORMAT_XY(8, "FLAT 5 | = | = | ="),
    STORE_FORMAT_XYZ(12, "FLAT 6 | = | = | ="),
    STORE_FORMAT_XYZW(16, "FLAT 7 | = | = | ="),
    STORE_D16_FORMAT_XYZW(8, "FLAT 15 store_format_d16_xyzw | = | FLAT 15 | ="),
    IMAGE_LOAD(16, "- | - | IMAGE 0 | ="),
    IMAGE_LOAD_MIP(16, "- | - | IMAGE 1 | ="),
    IMAGE_STORE(16, "- | - | IMAGE 6 | ="),
    IMAGE_STORE_MIP(16, "- | - | IMAGE 7 | ="),
    IMAGE_GET_RESINFO(16, "- | - | IMAGE 23 | ="),
    IMAGE_SAMPLE(16, "- | - | IMAGE 27 | ="),
    IMAGE_SAMPLE_L(16, "- | - | IMAGE 29 | ="),
    IMAGE_SAMPLE_LZ(16, "- | - | IMAGE 31 | ="),
    IMAGE_SAMPLE_D(16, "- | - | IMAGE 28 | ="),
    IMAGE_GATHER4_LZ(16, "- | - | IMAGE 50 | ="),
    ATOMIC_SWAP_B32(4, "FLAT 64 atomic_swap | = | FLAT 51 | ="),
    ATOMIC_CMPSWAP_B32(4, "FLAT 65 atomic_cmpswap | = | FLAT 52 | ="),
    ATOMIC_ADD_U32(4, "FLAT 66 atomic_add | = | FLAT 53 | ="),
    ATOMIC_SUB_U32(4, "FLAT 67 atomic_sub | = | FLAT 54 | ="),
    ATOMIC_MIN_I32(4, "FLAT 68 atomic_smin | = | FLAT 56 | ="),
    ATOMIC_MIN_U32(4, "FLAT 69 atomic_umin | = | FLAT 57 | ="),
    ATOMIC_MAX_I32(4, "FLAT 70 atomic_smax | = | FLAT 58 | ="),
    ATOMIC_MAX_U32(4, "FLAT 71 atomic_umax | = | FLAT 59 | ="),
    ATOMIC_AND_B32(4, "FLAT 72 atomic_and | = | FLAT 60 | ="),
    ATOMIC_OR_B32(4, "FLAT 73 atomic_or | = | FLAT 61 | ="),
    ATOMIC_XOR_B32(4, "FLAT 74 atomic_xor | = | FLAT 62 | ="),
    ATOMIC_INC_U32(4, "FLAT 75 atomic_inc | = | FLAT 63 | ="),
    ATOMIC_DEC_U32(4, "FLAT 76 atomic_dec | = | FLAT 64 | ="),
    ATOMIC_SWAP_B64(8, "FLAT 96 atomic_swap_x2 | = | FLAT 65 | ="),
    ATOMIC_CMPSWAP_B64(8, "FLAT 97 atomic_cmpswap_x2 | = | FLAT 66 | ="),
    ATOMIC_ADD_U64(8, "FLAT 98 atomic_add_x2 | = | FLAT 67 | ="),
    ATOMIC_SUB_U64(8, "FLAT 99 atomic_sub_x2 | = | FLAT 68 | ="),
    ATOMIC_MIN_I64(8, "FLAT 100 atomic_smin_x2 | = | FLAT 69 | ="),
    ATOMIC_MIN_U64(8, "FLAT 101 atomic_umin_x2 | = | FLAT 70 | ="),
    ATOMIC_MAX_I64(8, "FLAT 102 atomic_smax_x2 | = | FLAT 71 | ="),
    ATOMIC_MAX_U64(8, "FLAT 103 atomic_umax_x2 | = | FLAT 72 | ="),
    ATOMIC_AND_B64(8, "FLAT 104 atomic_and_x2 | = | FLAT 73 | ="),
    ATOMIC_OR_B64(8, "FLAT 105 atomic_or_x2 | = | FLAT 74 | ="),
    ATOMIC_XOR_B64(8, "FLAT 106 atomic_xor_x2 | = | FLAT 75 | ="),
    ATOMIC_INC_U64(8, "FLAT 107 atomic_inc_x2 | = | FLAT 76 | ="),
    ATOMIC_DEC_U64(8, "FLAT 108 atomic_dec_x2 | = | FLAT 77 | ="),
    DS_LOAD_U8(1, "DS 58 ds_read_u8 | = | DS 58 | ="),
    DS_LOAD_I8(1, "DS 57 ds_read_i8 | = | DS 57 | ="),
    DS_LOAD_U16(2, "DS 60 ds_read_u16 | = | DS 60 | ="),
    DS_LOAD_I16(2, "DS 59 ds_read_i16 | = | DS 59 | ="),
    DS_LOAD_B32(4, "DS 54 ds_read_b32 | = | DS 54 | ="),
    DS_LOAD_B64(8, "DS 118 ds_read_b64 | = | DS 118 | ="),
    DS_LOAD_B128(16, "DS 255 ds_read_b128 | = | DS 255 | ="),
    DS_STORE_B8(1, "DS 30 ds_write_b8 | = | DS 30 | ="),
    DS_STORE_B16(2, "DS 31 ds_write_b16 | = | DS 31 | ="),
    DS_STORE_B32(4, "DS 13 ds_write_b32 | = | DS 13 | ="),
    DS_STORE_B64(8, "DS 77 ds_write_b64 | = | DS 77 | ="),
    DS_STORE_B128(16, "DS 223 ds_write_b128 | = | DS 223 | ="),
    /** These have two offsets of a byte each, counted in elements or in 64 of them. */
    DS_LOAD_2ADDR_B32(8, "DS 55 ds_read2_b32 | = | DS 55 | ="),
    DS_LOAD_2ADDR_B64(16, "DS 119 ds_read2_b64 | = | DS 119 | ="),
    DS_LOAD_2ADDR_STRIDE64_B32(8, "DS 56 ds_read2st64_b32 | = | DS 56 | ="),
    DS_LOAD_2ADDR_STRIDE64_B64(16, "DS 120 ds_read2st64_b64 | = | DS 120 | ="),
    DS_STORE_2ADDR_B32(8, "DS 14 ds_write2_b32 | = | DS 14 | ="),
    DS_STORE_2ADDR_B64(16, "DS 78 ds_write2_b64 | = | DS 78 | ="),
    DS_STORE_2ADDR_STRIDE64_B32(8, "DS 15 ds_write2st64_b32 | = | DS 15 | ="),
    DS_STORE_2ADDR_STRIDE64_B64(16, "DS 79 ds_write2st64_b64 | = | DS 79 | ="),
    DS_BPERMUTE_B32(4, "DS 63 | = | DS 179 | ="),
    DS_PERMUTE_B32(4, "DS 62 | = | DS 178 | ="),
    DS_SWIZZLE_B32(4, "DS 61 | = | DS 53 | ="),
    DS_ADD_RTN_U32(4, "DS 32 | = | = | ="),
    DS_SUB_RTN_U32(4, "DS 33 | = | = | ="),
    DS_INC_RTN_U32(4, "DS 35 | = | = | ="),
    DS_DEC_RTN_U32(4, "DS 36 | = | = | ="),
    DS_MIN_RTN_I32(4, "DS 37 | = | = | ="),
    DS_MAX_RTN_I32(4, "DS 38 | = | = | ="),
    DS_MIN_RTN_U32(4, "DS 39 | = | = | ="),
    DS_MAX_RTN_U32(4, "DS 40 | = | = | ="),
    DS_AND_RTN_B32(4, "DS 41 | = | = | ="),
    DS_OR_RTN_B32(4, "DS 42 | = | = | ="),
    DS_XOR_RTN_B32(4, "DS 43 | = | = | ="),
    DS_STOREXCHG_RTN_B32(4, "DS 45 ds_wrxchg_rtn_b32 | = | DS 45 | ="),
    DS_CMPSTORE_RTN_B32(4, "DS 48 ds_cmpst_rtn_b32 | = | DS 48 | ="),
    DS_ADD_RTN_F32(4, "DS 53 | = | DS 121 | ="),
    DS_ADD_RTN_U64(8, "DS 96 | = | = | ="),
    DS_SUB_RTN_U64(8, "DS 97 | = | = | ="),
    DS_INC_RTN_U64(8, "DS 99 | = | = | ="),
    DS_DEC_RTN_U64(8, "DS 100 | = | = | ="),
    DS_MIN_RTN_I64(8, "DS 101 | = | = | ="),
    DS_MAX_RTN_I64(8, "DS 102 | = | = | ="),
    DS_MIN_RTN_U64(8, "DS 103 | = | = | ="),
    DS_MAX_RTN_U64(8, "DS 104 | = | = | ="),
    DS_AND_RTN_B64(8, "DS 105 | = | = | ="),
    DS_OR_RTN_B64(8, "DS 106 | = | = | ="),
    DS_XOR_RTN_B64(8, "DS 107 | = | = | ="),
    DS_STOREXCHG_RTN_B64(8, "DS 109 ds_wrxchg_rtn_b64 | = | DS 109 | ="),
    DS_CMPSTORE_RTN_B64(8, "DS 112 ds_cmpst_rtn_b64 | = | DS 112 | =");

    private static final Op[] ALL = values();

    private final Map<Generation, Encoding> encodings;
    private final Format format;
    private final int bytes;
    private final String results;
    private final String sources;
    private final String traits;
    private final String mnemonic = name().toLowerCase(Locale.ROOT);
    private final boolean obeysFloatMode =
            mnemonic.contains("_f16") || mnemonic.contains("_f32") || mnemonic.contains("_f64");

    Op(String signature) {
        this(signature, "PSEUDO 0 | = | = | =");
    }

    Op(String signature, String columns) {
        this(0, columns, signature.split(":", -1));
    }

    Op(int bytes, String columns) {
        this(bytes, columns, "", "");
    }

    Op(int bytes, String columns, String... signature) {
        this.encodings = Encoding.parse(columns, mnemonic);
        this.format = encodings.values().iterator().next().format();
        this.bytes = bytes;
        this.results = signature[0];
        this.sources = signature[1];
        this.traits = signature.length > 2 ? signature[2] : "";
    }

    public static Op of(MachineFunction code, int instruction) {
        return ALL[code.opcode(instruction)];
    }

    public boolean existsOn(Generation generation) {
        return encodings.containsKey(generation);
    }

    public Encoding on(Generation generation) {
        Encoding encoding = encodings.get(generation);
        if (encoding == null) {
            throw new IllegalStateException(generation + " has no " + mnemonic);
        }
        return encoding;
    }

    public boolean isVectorAlu() {
        return format.isVectorAlu();
    }

    public boolean isScalarAlu() {
        return format.isScalarAlu();
    }

    /** Whether the operands are laid out as {@link Access} says. */
    public boolean isAccess() {
        return format.isAccess();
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
        return Math.min(3, sources.length() - (sources.endsWith("r") || format == Format.DPP ? 1 : 0));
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

    public boolean clobbersEarly(Processor processor) {
        return has('E') || (has('P') && processor.has(Processor.Erratum.EARLY_PRODUCT));
    }

    /** How many SGPRs and literals a vector instruction can read: they share the constant bus. */
    public int scalarSourceLimit(Generation generation) {
        return has('1') || generation.isCdna() ? 1 : 2;
    }

    public boolean leavesFunction() {
        return has('J');
    }

    public boolean isDotProduct() {
        return has('D');
    }

    public boolean isMatrixProduct() {
        return has('M');
    }

    /** Whether an image instruction goes through a sampler. */
    public boolean samples() {
        return mnemonic.startsWith("image_sample") || mnemonic.startsWith("image_gather");
    }

    public boolean isBranch() {
        return sources.equals("b");
    }

    public boolean hasTwoOffsets() {
        return mnemonic.contains("_2addr_");
    }

    /** Whether it only reads memory. */
    public boolean isLoad() {
        return bytes > 0 && (mnemonic.contains("load_") || (format == Format.IMAGE && !mnemonic.contains("store")));
    }

    private boolean has(char trait) {
        return traits.indexOf(trait) >= 0;
    }
}
