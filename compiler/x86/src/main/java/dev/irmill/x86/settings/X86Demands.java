package dev.irmill.x86.settings;

import static dev.irmill.codegen.demand.Subject.ADDRESS_SPACE;
import static dev.irmill.codegen.demand.Subject.ATTACHMENT;
import static dev.irmill.codegen.demand.Subject.ATTRIBUTE;
import static dev.irmill.codegen.demand.Subject.BUNDLE;
import static dev.irmill.codegen.demand.Subject.CONVENTION;
import static dev.irmill.codegen.demand.Subject.FEATURE;
import static dev.irmill.codegen.demand.Subject.MODULE_FLAG;
import static dev.irmill.codegen.demand.Subject.NAMED_METADATA;
import static dev.irmill.codegen.demand.Subject.PROPERTY;
import static dev.irmill.codegen.demand.Subject.STRING_ATTRIBUTE;

import dev.irmill.codegen.demand.Demand;
import dev.irmill.codegen.demand.DemandTable;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IrModule;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Processors;

/** What x86-64 does with each thing that a module can ask for, beside the rows that all targets share. */
public final class X86Demands {
    private static final String CODE_MODELS = "the code models are small, medium and large";

    private static final String MITIGATIONS = """
            harden-sls-ijmp, harden-sls-ret, lvi-cfi, lvi-load-hardening, retpoline, retpoline-external-thunk,
            retpoline-indirect-branches, retpoline-indirect-calls, seses, tagged-globals
            """;

    /** The spaces of {@code __ptr32}, whose pointers have 32 bits even in a module that has no data layout. */
    private static final String SHORT_POINTERS = "270, 271";

    public static final DemandTable TABLE = new DemandTable(
            // Calls
            CONVENTION.honoured("fastcc, x86_64_sysvcc", "they are C's"),
            CONVENTION.honoured("x86_fastcallcc, x86_stdcallcc, x86_thiscallcc", "in 64-bit code they are C's"),
            CONVENTION.honoured("win64cc", "by ArgumentPlaces and PreservedRegisters"),
            CONVENTION.honoured("coldcc, preserve_allcc, preserve_mostcc", "by PreservedRegisters"),
            CONVENTION.honoured("preserve_nonecc", "by ArgumentPlaces and FrameLayout"),
            STRING_ATTRIBUTE.honoured("no_caller_saved_registers", "by PreservedRegisters"),
            STRING_ATTRIBUTE.honoured("no_callee_saved_registers", "such a call destroys every register"),
            ATTRIBUTE.honoured("byval, nest, signext, sret, zeroext", "by ArgumentPlaces and CallSelector"),
            ATTRIBUTE.harmless("byref, inreg", "the System V convention passes the value as any other"),
            ATTRIBUTE.honoured("returns_twice", "spill slots are not shared"),
            ATTRIBUTE.honoured("nonlazybind", "by Linking"),
            ATTRIBUTE.honoured("naked", "the function gets no prologue, and is refused if it needs one"),
            STRING_ATTRIBUTE.honoured("disable-tail-calls", "by TailCalls"),
            ATTRIBUTE.honoured("presplitcoroutine", "by coro-split; the legalizer refuses other ABIs' intrinsics"),
            ATTACHMENT.honoured("coro.outside.frame", "by coro-split"),

            // Garbage collection
            PROPERTY.honoured("gc", "by Statepoints").forValues("coreclr, statepoint-example"),
            BUNDLE.honoured("deopt, gc-live", "by Statepoints; on another call it is refused"),
            BUNDLE.harmless("gc-transition", "x86-64 needs no code for one"),

            // Frames
            ATTRIBUTE.honoured("alignstack, noredzone", "by FrameNeeds"),
            ATTRIBUTE.honoured("uwtable", "by FunctionCode"),
            STRING_ATTRIBUTE
                    .honoured("frame-pointer", "by FrameNeeds")
                    .forValues("all, non-leaf, non-leaf-no-reserve, none, reserved"),
            STRING_ATTRIBUTE.honoured("stackrealign", "by FrameNeeds"),
            STRING_ATTRIBUTE.harmless("no-realign-stack", "a slot that wants more alignment is made larger instead"),
            STRING_ATTRIBUTE.honoured("warn-stack-size", "by X86Passes").when(X86Demands::isCount),
            MODULE_FLAG.honoured("override-stack-alignment", "by FrameNeeds").when(X86Demands::isAlignment),

            // Hardening
            ATTRIBUTE.honoured("ssp, sspreq, sspstrong", "by StackProtector"),
            STRING_ATTRIBUTE
                    .honoured("stack-protector-buffer-size", "by StackProtector")
                    .when(X86Demands::isCount),
            MODULE_FLAG.honoured("stack-protector-guard", "by Canary").forValues("global, tls"),
            MODULE_FLAG.honoured("stack-protector-guard-reg", "by Canary").forValues("fs, gs"),
            MODULE_FLAG.honoured("stack-protector-guard-offset", "by Canary").when(X86Demands::isOffset),
            MODULE_FLAG.honoured("stack-protector-guard-symbol", "by Canary"),
            STRING_ATTRIBUTE
                    .honoured("probe-stack", "by inline probes, which is all that Rust's function makes")
                    .forValues("inline-asm, __rust_probestack"),
            STRING_ATTRIBUTE.honoured("stack-probe-size", "by FrameNeeds").when(X86Demands::isCount),
            MODULE_FLAG.honoured("cf-protection-branch, cf-protection-return", "by BranchTracking and ModuleNotes"),
            ATTRIBUTE.honoured("nocf_check", "by BranchTracking"),
            ATTRIBUTE.honoured("fn_ret_thunk_extern", "by FrameLowering"),
            STRING_ATTRIBUTE
                    .honoured("zero-call-used-regs", "by RegisterZeroing")
                    .forValues("all, all-arg, all-gpr, all-gpr-arg, skip, used, used-arg, used-gpr, used-gpr-arg"),
            STRING_ATTRIBUTE.honoured("no-jump-tables", "by SwitchSelector"),
            FEATURE.harmless(MITIGATIONS, "off").forValues("-"),
            FEATURE.refused(MITIGATIONS, ""),
            MODULE_FLAG.harmless("indirect_branch_cs_prefix", "counts only with retpolines, which are refused"),

            // Instrumentation
            STRING_ATTRIBUTE
                    .honoured("instrument-function-entry-inlined, instrument-function-exit-inlined", "by ProfilerCalls")
                    .forValues("""
                            mcount, _mcount, __mcount, .mcount, \1mcount, \1_mcount, __cyg_profile_func_enter,
                            __cyg_profile_func_enter_bare, __cyg_profile_func_exit
                            """),
            STRING_ATTRIBUTE.honoured("fentry-call", "by EntryHooks"),
            STRING_ATTRIBUTE
                    .honoured("patchable-function-entry, patchable-function-prefix", "by EntryHooks and ModuleWriter")
                    .when(X86Demands::isShortCount),
            STRING_ATTRIBUTE.honoured("patchable-function-entry-section", "by ModuleWriter"),
            STRING_ATTRIBUTE.honoured("trap-func-name", "by the legalizer"),
            ATTACHMENT.honoured("func_sanitize", "by ModuleWriter"),

            // Processors
            STRING_ATTRIBUTE.honoured("target-cpu", "by Subtarget").when(demand -> Processors.isKnown(demand.value())),
            STRING_ATTRIBUTE.refused("target-cpu", "no x86-64 processor has that name"),
            STRING_ATTRIBUTE.honoured("use-soft-float", "by Subtarget: integer code is compiled, and other is refused"),
            ATTRIBUTE.honoured("noimplicitfloat", "by Subtarget"),
            STRING_ATTRIBUTE.honoured(
                    "denormal-fp-math, denormal-fp-math-f32", "by the optimizer; the program sets the mode"),
            FEATURE.honoured(Feature.allNames(), "by Subtarget"),
            FEATURE.honoured("soft-float, sse", "by Subtarget"),
            FEATURE.harmless("16bit-mode, 32bit-mode, x32", "off").forValues("-"),
            FEATURE.harmless("64bit, 64bit-mode", "it is the only mode").forValues("+"),
            FEATURE.harmless("cmov, cx8, fxsr, nopl", "every x86-64 processor has it"),
            FEATURE.harmless("""
                    amx-*, ccmp, cf, clzero, cmpccxadd, egpr, enqcmd, ermsb, evex512, fsrm, hreset,
                    inline-asm-use-gpr32, invpcid, kl, lwp, mmx, movdir64b, movdiri, movrs, mwaitx, ndd, nf, pconfig, ppx,
                    prefetchi, prfchw, ptwrite, push2pop2, raoint, rdpru, rtm, sahf, sgx, shstk, sse-unaligned-mem, tbm,
                    tsxldtrk, uintr, usermsr, waitpkg, wbnoinvd, widekl, zu
                    """, "permits instructions that are not used"),
            FEATURE.harmless("""
                    allow-light-256-bit, branch-hint, branchfusion, false-deps-*, fast-*, faster-shift-than-shuffle,
                    idivl-to-divb, idivq-to-divl, lea-sp, lea-uses-ag, macrofusion, no-bypass-delay*,
                    pad-short-functions, prefer-*, sbb-dep-breaking, slow-*, tuning-*, use-glm-div-sqrt-costs,
                    use-slm-arith-costs, vzeroupper
                    """, "only weighs on choices"),
            MODULE_FLAG.harmless("SkipRaxSetup", "only permits leaving out an instruction"),

            // Addresses
            ADDRESS_SPACE.honoured("256, 257", "by the segments gs and fs"),
            ADDRESS_SPACE.refused(SHORT_POINTERS, "its pointers have 32 bits"),
            ADDRESS_SPACE.harmless("*", "it is the one flat memory").when(X86Demands::hasFullPointers),
            ADDRESS_SPACE.refused("*", "its pointers do not have 64 bits"),
            MODULE_FLAG.honoured("Code Model", "by CodeModel").forValues("1, 3, 4"),
            MODULE_FLAG.honoured("Large Data Threshold", "by CodeModel").when(X86Demands::isCount),
            MODULE_FLAG.refused("Code Model", CODE_MODELS),
            PROPERTY.honoured("code_model", "by CodeModel").forValues("small, large"),
            PROPERTY.refused("code_model", CODE_MODELS),
            MODULE_FLAG.honoured("PIC Level, PIE Level, RtLibUseGOT", "by Linking"),
            MODULE_FLAG.harmless("direct-access-external-data", "dso_local says the same of each variable"),
            ATTACHMENT.honoured("absolute_symbol", "by Linking"),
            PROPERTY.honoured("ifunc, thread_local", "by Linking"),
            STRING_ATTRIBUTE.honoured("indirect-tls-seg-refs", "the thread pointer is always loaded first"),

            // The object file
            PROPERTY.honoured("section", "by Sections"),
            STRING_ATTRIBUTE.honoured(
                    "bss-section, data-section, implicit-section-name, relro-section, rodata-section", "by Sections"),
            ATTACHMENT.honoured("associated, exclude", "by Sections"),
            PROPERTY.honoured("prefix", "by ModuleWriter"),
            PROPERTY.refused("prologue", ""),
            NAMED_METADATA.honoured("llvm.commandline, llvm.dependent-libraries, llvm.ident", "by ModuleNotes"));

    private X86Demands() {}

    /**
     * Adds what the table refuses. A module for another system is refused at once.
     *
     * @param cpu the processor for functions that name none
     */
    public static void check(IrModule module, String cpu, Refusals refusals) {
        if (!Triples.isSupported(module.triple())) {
            throw CompileException.unsupported(
                    "the triple '" + module.triple() + "'",
                    null,
                    "x86-64 code is for Linux, or for ELF with no operating system");
        }
        DataLayout layout = module.layout();
        if (layout.isBigEndian() || layout.pointerBits(0) != Long.SIZE) {
            throw CompileException.unsupported("the data layout \"" + layout.text() + "\" is not x86-64's");
        }
        if (!Processors.isKnown(cpu) && !Processors.isGpu(cpu)) {
            refusals.add("the processor '" + cpu + "'", null, "no x86-64 processor has that name");
        }
        TABLE.check(module, refusals);
    }

    private static boolean hasFullPointers(Demand space) {
        return space.module().layout().pointerBits(Integer.parseInt(space.name())) == Long.SIZE;
    }

    private static boolean isCount(Demand demand) {
        return demand.value().matches("[0-9]{1,18}");
    }

    private static boolean isShortCount(Demand demand) {
        return demand.value().matches("[0-9]{1,5}");
    }

    private static boolean isOffset(Demand demand) {
        return demand.value().matches("-?[0-9]{1,10}");
    }

    private static boolean isAlignment(Demand demand) {
        return demand.value().matches("[0-9]{1,9}") && Integer.bitCount(Integer.parseInt(demand.value())) <= 1;
    }
}
