package dev.irmill.amdgpu;

import static dev.irmill.codegen.demand.Subject.ADDRESS_SPACE;
import static dev.irmill.codegen.demand.Subject.ATTACHMENT;
import static dev.irmill.codegen.demand.Subject.ATTRIBUTE;
import static dev.irmill.codegen.demand.Subject.CONVENTION;
import static dev.irmill.codegen.demand.Subject.FEATURE;
import static dev.irmill.codegen.demand.Subject.MODULE_FLAG;
import static dev.irmill.codegen.demand.Subject.NAMED_METADATA;
import static dev.irmill.codegen.demand.Subject.PROPERTY;
import static dev.irmill.codegen.demand.Subject.STRING_ATTRIBUTE;

import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.codegen.demand.DemandTable;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.demand.Row;
import dev.irmill.ir.IrModule;
import java.util.List;
import java.util.stream.Stream;

/**
 * What AMDGPU does with each thing that a module can ask for, beside what all targets share. The names are those of LLVM
 * 22's language reference and AMDGPU guide, and what clang emits for OpenCL, HIP and OpenMP. Anything else is refused.
 */
public final class GpuDemands {
    private static final String OWN_CALLS =
            "no other code calls a function, and all share one convention and one frame layout";
    private static final String GRAPHICS = "it is for graphics, and only compute kernels are compiled";
    private static final String NO_SECTIONS = "a code object has a fixed set of sections";

    private static final String DENORMALS = "denormal-fp-math, denormal-fp-math-f32";
    private static final String VERSION = String.join(", ", GpuTarget.VERSION_FLAGS);

    /** The features that change how code must be written, and that the back end has only when they are off. */
    private static final String UNAVAILABLE = """
            gfx10, precise-memory, sea-islands, southern-islands, tgsplit, volcanic-islands
            """;

    /** Those that some processors have, and that no function can turn on for another. */
    private static final String BY_PROCESSOR =
            "gfx11, gfx12, gfx9, sramecc, wavefrontsize16, wavefrontsize32, wavefrontsize64, xnack";

    /** The features of the processor that selection uses without asking. */
    private static final String RELIED_ON = """
            16-bit-insts, add-no-carry-insts, aperture-regs, architected-flat-scratch, ci-insts, flat-address-space,
            flat-global-insts, flat-inst-offsets, flat-scratch-insts, fp64, gfx10-3-insts, gfx10-insts, gfx11-insts,
            gfx8-insts, gfx9-insts, inv-2pi-inline-imm, packed-tid, trap-handler, unaligned-access-mode,
            unaligned-buffer-access, unaligned-scratch-access, vop3-literal, vscnt
            """;

    private GpuDemands() {}

    /** Adds what the module asks for and this processor cannot do; an empty name means the default. */
    public static void check(IrModule module, String processor, Refusals refusals) {
        tableFor(GpuTarget.of(module, processor).processor()).check(module, refusals);
        if (!module.inlineAsm().isEmpty()) {
            refusals.add("module-level inline assembly", null, "");
        }
    }

    static DemandTable tableFor(Processor processor) {
        return new DemandTable(
                Stream.of(attributes(), strings(processor), launch(), features(processor), module(), globals())
                        .flatMap(List::stream)
                        .toArray(Row[]::new));
    }

    private static List<Row> attributes() {
        return List.of(
                ATTRIBUTE.honoured("byref", "by KernelArguments; elsewhere it is a plain pointer"),
                ATTRIBUTE.honoured("byval", "the caller copies the argument; KernelArguments refuses a kernel's"),
                ATTRIBUTE.harmless("inreg", "a kernel's argument is in its block even if it could be preloaded"),
                ATTRIBUTE.harmless("""
                        alignstack, fn_ret_thunk_extern, nest, nocf_check, nonlazybind, noredzone, signext, sret, uwtable,
                        zeroext
                        """, OWN_CALLS),
                ATTRIBUTE.harmless("noimplicitfloat", "floats have no registers or state of their own to save"),
                ATTRIBUTE.refused("ssp, sspreq, sspstrong", "a GPU's run time has no stack guard"),
                ATTRIBUTE.refused("naked, returns_twice", ""),
                CONVENTION.honoured("amdgpu_kernel, spir_kernel", "both are kernels"),
                CONVENTION.harmless(
                        "amdgpu_gfx, coldcc, fastcc, preserve_allcc, preserve_mostcc, preserve_nonecc, spir_func",
                        OWN_CALLS),
                CONVENTION.refused("""
                        amdgpu_cs, amdgpu_cs_chain, amdgpu_cs_chain_preserve, amdgpu_es, amdgpu_gfx_whole_wave, amdgpu_gs,
                        amdgpu_hs, amdgpu_ls, amdgpu_ps, amdgpu_vs
                        """, GRAPHICS));
    }

    private static List<Row> strings(Processor processor) {
        return List.of(
                STRING_ATTRIBUTE
                        .honoured("target-cpu", "it is the one compiled for")
                        .when(demand ->
                                demand.value().isEmpty() || demand.value().equals(processor.name())),
                STRING_ATTRIBUTE.refused(
                        "target-cpu", "a code object is for one processor, and this one for " + processor),
                STRING_ATTRIBUTE
                        .refused(DENORMALS, "the hardware keeps the sign of what it flushes: use preserve-sign")
                        .when(demand -> demand.value().endsWith("positive-zero")),
                STRING_ATTRIBUTE.honoured(DENORMALS, "by FloatMode and ModeSwitches"),
                STRING_ATTRIBUTE.honoured("amdgpu-dx10-clamp, amdgpu-ieee", "by FloatMode; no result depends on them"),
                STRING_ATTRIBUTE.honoured("no-jump-tables", "a switch is always a tree of compares"),
                STRING_ATTRIBUTE.honoured("warn-stack-size", "by GpuPasses"),
                STRING_ATTRIBUTE.harmless(
                        "disable-tail-calls, frame-pointer, no-realign-stack, stack-probe-size, stackrealign",
                        OWN_CALLS),
                STRING_ATTRIBUTE.harmless(
                        "patchable-function-entry-section, stack-protector-buffer-size",
                        "counts only under an attribute that is refused"),
                STRING_ATTRIBUTE.harmless("""
                                amdgpu-dynamic-vgpr-block-size, amdgpu-gds-size, fentry-call, patchable-function-entry,
                                patchable-function-prefix, use-soft-float, zero-call-used-regs
                                """, "off").forValues("0, false, skip"),
                STRING_ATTRIBUTE.refused("""
                        amdgpu-dynamic-vgpr-block-size, amdgpu-gds-size, amdgpu-hidden-argument, fentry-call,
                        instrument-function-entry-inlined, instrument-function-exit-inlined, patchable-function-entry,
                        patchable-function-prefix, probe-stack, trap-func-name, use-soft-float, zero-call-used-regs
                        """, ""),
                STRING_ATTRIBUTE.refused(
                        "bss-section, data-section, implicit-section-name, relro-section, rodata-section", NO_SECTIONS),
                STRING_ATTRIBUTE.harmless(
                        "amdgpu-no-*", "a promise not to read an input; only those read are asked for"),
                STRING_ATTRIBUTE.harmless("amdgpu-unsafe-fp-atomics", "only permits less exact atomics"),
                STRING_ATTRIBUTE.harmless("""
                        amdgpu-expand-waitcnt-profiling, amdgpu-hard-clause-length-limit, amdgpu-max-memory-cluster-dwords,
                        amdgpu-memory-bound, amdgpu-nsa-threshold, amdgpu-post-ra-direction,
                        amdgpu-prealloc-sgpr-spill-vgprs, amdgpu-promote-alloca-*, amdgpu-sched-strategy,
                        amdgpu-unroll-threshold, amdgpu-wave-limiter, amdgpu-wave-priority-threshold
                        """, "only weighs on choices"),
                STRING_ATTRIBUTE.harmless("amdgpu-agpr-alloc", "only divides a budget of registers that is kept"),
                STRING_ATTRIBUTE.harmless(
                        "amdgpu-expert-scheduling-mode, amdgpu-sgpr-hazard-*", "only permits fewer waits"),
                STRING_ATTRIBUTE.harmless(
                        """
                        InitialPSInputAddr, amdgpu-32bit-address-high-bits, amdgpu-color-export, amdgpu-depth-export,
                        amdgpu-git-ptr-high, amdgpu-ps-wqm-outputs
                        """, "counts only under a convention or in an address space that is refused"));
    }

    private static List<Row> launch() {
        return List.of(
                STRING_ATTRIBUTE.honoured(
                        "amdgpu-flat-work-group-size, amdgpu-lds-size, amdgpu-waves-per-eu", "by KernelSettings"),
                STRING_ATTRIBUTE.honoured("amdgpu-num-sgpr, amdgpu-num-vgpr", "by KernelSettings"),
                STRING_ATTRIBUTE.honoured("amdgpu-implicitarg-num-bytes", "by KernelArguments"),
                STRING_ATTRIBUTE.honoured(
                        "amdgpu-max-num-workgroups, device-fini, device-init, uniform-work-group-size", "in the note"),
                STRING_ATTRIBUTE
                        .harmless("amdgpu-cluster-dims", "off, or left to the launch")
                        .forValues("0,0,0, 1024,1024,1024"),
                STRING_ATTRIBUTE.refused("amdgpu-cluster-dims", "the processor has no clusters"),
                STRING_ATTRIBUTE.refused(
                        "enqueued-block, runtime-handle", "kernels cannot be enqueued from the device"),
                ATTACHMENT.honoured(
                        "kernel_arg_*, reqd_work_group_size, vec_type_hint, work_group_size_hint", "in the note"),
                NAMED_METADATA.honoured("llvm.printf.fmts, opencl.ocl.version", "in the note"),
                NAMED_METADATA.refused("amdgpu.pal.metadata, amdgpu.pal.metadata.msgpack", GRAPHICS));
    }

    private static List<Row> features(Processor processor) {
        Generation generation = processor.generation();
        String family = generation.isCdna() ? "gfx9" : generation == Generation.RDNA3 ? "gfx11" : "gfx12";
        String own = family + ", wavefrontsize" + processor.waveSize();
        String why = "the code is for " + processor + " in wave" + processor.waveSize();
        return List.of(
                FEATURE.honoured("cumode", "by KernelSettings"),
                FEATURE.refused(own, why).forValues("-"),
                FEATURE.honoured(own, why),
                FEATURE.honoured("sramecc, xnack", "by GpuTarget").when(demand -> generation.isCdna()),
                FEATURE.refused(BY_PROCESSOR, why).forValues("+"),
                FEATURE.harmless(BY_PROCESSOR, "off"),
                FEATURE.refused(UNAVAILABLE, "").forValues("+"),
                FEATURE.harmless(UNAVAILABLE, "off"),
                FEATURE.refused(RELIED_ON, "the generated code needs that feature")
                        .forValues("-"),
                FEATURE.honoured(RELIED_ON, "the processor has it"),
                FEATURE.harmless("*", """
                        permits or forbids instructions that are never selected, tunes a pass of LLVM's, or tells of a \
                        processor's errata, which Processor knows"""));
    }

    private static List<Row> module() {
        return List.of(
                MODULE_FLAG.honoured(VERSION, "by GpuTarget").forValues("500, 600"),
                MODULE_FLAG.refused(VERSION, "compile the source for code object version 5 or 6"),
                MODULE_FLAG.harmless(
                        "amdgpu_hostcall, amdgpu_printf_kind, openmp, openmp-device",
                        "records what the front end has done"),
                MODULE_FLAG.honoured(
                        "Code Model, PIC Level, PIE Level", "code is position-independent, and reaches any address"),
                MODULE_FLAG.harmless("RtLibUseGOT, direct-access-external-data", "external symbols are refused"),
                MODULE_FLAG.harmless("cf-protection-branch, cf-protection-return, override-stack-alignment", OWN_CALLS),
                MODULE_FLAG.harmless("""
                        stack-protector-guard, stack-protector-guard-offset, stack-protector-guard-reg,
                        stack-protector-guard-symbol
                        """, "counts only under an attribute that is refused"),
                NAMED_METADATA.harmless("llvm.commandline", "describes the code, and changes none"),
                NAMED_METADATA.harmless("llvm.dependent-libraries", "external symbols are refused"),
                ADDRESS_SPACE.honoured("1, 3, 4, 5", "by Space"),
                ADDRESS_SPACE.honoured("7, 8", "by BufferPointers"),
                ADDRESS_SPACE.harmless(
                        "2, 6, 9", "a device library has them where few kernels call; selection refuses what is left"));
    }

    private static List<Row> globals() {
        return List.of(
                ATTACHMENT.honoured(
                        "absolute_symbol", "by KernelInterface in LDS; other external variables are refused"),
                ATTACHMENT.honoured("amdgpu.no.fine.grained.memory, amdgpu.no.remote.memory", "by Atomics"),
                ATTACHMENT.honoured("noalias.addrspace", "by PrivateAtomics"),
                ATTACHMENT.honoured("nontemporal", "by MemoryModel"),
                ATTACHMENT.harmless(
                        "amdgpu.ignore.denormal.mode, amdgpu.last.use, amdgpu.noclobber, amdgpu.uniform",
                        "only permits optimizations"),
                ATTACHMENT.refused("associated, exclude, func_sanitize", ""),
                PROPERTY.honoured("code_model", "code reaches any address"),
                PROPERTY.harmless("section", "a linker would drop it, or merge it with the one that is written")
                        .when(demand -> demand.value().matches("llvm\\.metadata|\\.(text|rodata|data|bss)(\\..*)?")),
                PROPERTY.refused("section", NO_SECTIONS),
                PROPERTY.refused("ifunc, prefix, prologue, thread_local", ""));
    }
}
