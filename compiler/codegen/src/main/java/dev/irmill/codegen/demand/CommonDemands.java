package dev.irmill.codegen.demand;

import static dev.irmill.codegen.demand.Subject.ATTACHMENT;
import static dev.irmill.codegen.demand.Subject.ATTRIBUTE;
import static dev.irmill.codegen.demand.Subject.MODULE_FLAG;
import static dev.irmill.codegen.demand.Subject.NAMED_METADATA;
import static dev.irmill.codegen.demand.Subject.PROPERTY;
import static dev.irmill.codegen.demand.Subject.STRING_ATTRIBUTE;

import java.util.List;

/** The rows that hold on every target. A target's own row for the same name comes first. */
final class CommonDemands {
    private static final String INSTRUMENT_FIRST =
            "let clang run its passes, without -disable-llvm-passes, so that the instrumentation is in the IR";
    private static final String WINDOWS = "it is for Windows";

    static final List<Row> ROWS = List.of(
            ATTRIBUTE.harmless("""
                    align, allocalign, allockind, allocptr, allocsize, argmemonly, builtin, captures, dead_on_return,
                    dead_on_unwind, dereferenceable, dereferenceable_or_null, elementtype, immarg,
                    inaccessiblemem_or_argmemonly, inaccessiblememonly, initializes, memory, mustprogress, noalias,
                    nocallback, nocapture, nocreateundeforpoison, nodivergencesource, noext, nofpclass, nofree, nonnull,
                    norecurse, noreturn, nosync, noundef, nounwind, range, readnone, readonly, returned, speculatable,
                    vscale_range, willreturn, writable, writeonly
                    """, "a promise of the module's, which only permits optimizations"),
            ATTRIBUTE.harmless(
                    "cold, hot, inlinehint, minsize, optdebug, optforfuzzing, optsize", "only weighs on choices"),
            ATTRIBUTE.honoured("""
                    alwaysinline, convergent, nobuiltin, noduplicate, noinline, nomerge, null_pointer_is_valid, optnone,
                    strictfp
                    """, "by the optimizer and the legalizer"),
            ATTRIBUTE.harmless("jumptable", "LLVM generates nothing for it either"),
            ATTRIBUTE.harmless(
                    "disable_sanitizer_instrumentation, noprofile, nosanitize_bounds, nosanitize_coverage, skipprofile",
                    "forbids instrumentation, and none is added"),
            ATTRIBUTE.harmless("coro_elide_safe, coro_only_destroy_when_complete", "a promise about a coroutine"),
            ATTRIBUTE.refused("presplitcoroutine", ""),
            ATTRIBUTE.refused("hybrid_patchable, inalloca, preallocated", WINDOWS),
            ATTRIBUTE.refused("swiftasync, swifterror, swiftself", ""),

            // A sanitizer's attribute asks for a pass of LLVM's, and stays after that has run.
            instrumented("sanitize_address", "nosanitize_address", "__asan_init"),
            instrumented("sanitize_hwaddress", "nosanitize_hwaddress", "__hwasan_init"),
            instrumented("sanitize_memory", "nosanitize_memory", "__msan_init"),
            instrumented("sanitize_thread", "nosanitize_thread", "__tsan_init"),
            instrumented("sanitize_type", "nosanitize_type", "__tysan_init"),
            instrumented("sanitize_numerical_stability", "nosanitize_numerical_stability", "__nsan_init"),
            instrumented(
                    "sanitize_realtime, sanitize_realtime_blocking",
                    "nosanitize_realtime",
                    "__rtsan_ensure_initialized"),
            ATTRIBUTE.refused("""
                    sanitize_address, sanitize_hwaddress, sanitize_memory, sanitize_numerical_stability,
                    sanitize_realtime, sanitize_realtime_blocking, sanitize_thread, sanitize_type
                    """, INSTRUMENT_FIRST),
            ATTRIBUTE.refused("safestack, sanitize_alloc_token, sanitize_memtag, shadowcallstack", ""),
            ATTRIBUTE.refused("speculative_load_hardening", ""),
            STRING_ATTRIBUTE.harmless("""
                    approx-func-fp-math, less-precise-fpmad, no-infs-fp-math, no-nans-fp-math, no-signed-zeros-fp-math,
                    no-trapping-math, reciprocal-estimates, unsafe-fp-math
                    """, "only permits less exact arithmetic"),
            STRING_ATTRIBUTE.harmless("""
                    inline-max-stacksize, min-legal-vector-width, prefer-vector-width, profile-sample-accurate, tune-cpu,
                    use-sample-profile
                    """, "only weighs on choices"),
            STRING_ATTRIBUTE.harmless(
                    "alloc-family, alloc-variant-zeroed, modular-format", "only permits optimizations"),
            STRING_ATTRIBUTE.harmless("no-inline-line-tables", "only permits less debug information"),
            STRING_ATTRIBUTE.harmless("nooutline", "nothing is outlined"),
            STRING_ATTRIBUTE.harmless("thunk", "its musttail call says all that matters"),
            STRING_ATTRIBUTE.harmless("cfi-canonical-jump-table", "only link-time optimization reads it"),
            STRING_ATTRIBUTE.harmless("no-stack-arg-probe", "only Windows probes by default"),
            STRING_ATTRIBUTE.honoured("no-builtins, no-builtin-*", "by the optimizer and the legalizer"),
            STRING_ATTRIBUTE.honoured("target-features", "each feature is a demand of its own"),
            STRING_ATTRIBUTE.honoured("dontcall-error, dontcall-warn", "by ForbiddenCalls"),
            STRING_ATTRIBUTE.refused("instrument-function-entry, instrument-function-exit", INSTRUMENT_FIRST),
            STRING_ATTRIBUTE
                    .harmless("function-instrument", "asks for no XRay sleds")
                    .forValues("xray-never"),
            STRING_ATTRIBUTE.refused("function-instrument, xray-instruction-threshold", "XRay sleds are not written"),
            STRING_ATTRIBUTE.refused("loader-replaceable", WINDOWS),
            STRING_ATTRIBUTE.refused("mnop-mcount, mrecord-mcount, patchable-function, split-stack", ""),
            MODULE_FLAG.harmless(
                    "CodeView, DWARF64, Debug Info Version, Dwarf Version", "says how debug information is written"),
            MODULE_FLAG.harmless(
                    "EnableSplitLTOUnit, ThinLTO, UnifiedLTO, Virtual Function Elim",
                    "only link-time optimization reads it"),
            MODULE_FLAG.harmless("CG Profile, ProfileSummary", "only weighs on choices"),
            MODULE_FLAG.harmless(
                    "MaxTLSAlign, min_enum_size, target-abi, wchar_size", "records what the front end has done"),
            MODULE_FLAG.harmless(
                    "frame-pointer, function_return_thunk_extern, uwtable",
                    "is for functions that a compiler adds, and none is added"),
            MODULE_FLAG.harmless("Large Data Threshold", "counts only under the medium and large code models"),
            MODULE_FLAG.honoured("SemanticInterposition", "by the optimizer"),
            MODULE_FLAG
                    .harmless("Cross-DSO CFI, cfguard, eh-asynch, ehcontguard, kcfi", "off")
                    .forValues("0"),
            MODULE_FLAG.refused("cfguard, eh-asynch, ehcontguard", WINDOWS),
            MODULE_FLAG.refused("Cross-DSO CFI, Objective-C Image Info Section, kcfi", ""),
            MODULE_FLAG.honoured("exception-model", "it is the only one").forValues("dwarf"),
            NAMED_METADATA.harmless(
                    "llvm.dbg.cu, llvm.ident, llvm.pseudo_probe_desc, llvm.stats",
                    "describes the code, and changes none"),
            NAMED_METADATA.harmless("llvm.errno.tbaa", "only permits optimizations"),
            NAMED_METADATA.harmless("llvm.embedded.objects", "lists variables that are written as any other"),
            NAMED_METADATA
                    .harmless("llvm.gcov", "the counters are in the IR")
                    .when(demand -> demand.module().findSymbol("llvm_gcov_init") != null),
            NAMED_METADATA.refused("llvm.gcov", INSTRUMENT_FIRST),
            NAMED_METADATA.refused("llvm.linker.options", ""),
            ATTACHMENT.harmless("""
                    alias.scope, align, callback, callees, captures, dereferenceable, dereferenceable_or_null, fpmath,
                    invariant.group, invariant.load, llvm.access.group, llvm.mem.parallel_loop_access, make.implicit,
                    mmra, noalias, noalias.addrspace, nofree, nonnull, noundef, range, tbaa, tbaa.struct, type,
                    vcall_visibility
                    """, "only permits optimizations"),
            ATTACHMENT.honoured("llvm.loop", "by the loop passes"),
            ATTACHMENT.harmless(
                    "callsite, irr_loop, memprof, nontemporal, prof, section_prefix, unpredictable",
                    "only weighs on choices"),
            ATTACHMENT.harmless(
                    "DIAssignID, annotation, callee_type, dbg, llvm.preserve.access.index",
                    "describes the code, and changes none"),
            ATTACHMENT.harmless(
                    "alloc_token, coro.outside.frame, kcfi_type, nosanitize",
                    "counts only under an attribute or a flag that is refused"),
            ATTACHMENT.refused("implicit.ref, pcsections", ""),
            PROPERTY.harmless("dllexport, dllimport", "means nothing in ELF"),
            PROPERTY.harmless(
                    "no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit",
                    "counts only under an attribute that is refused"),
            PROPERTY.refused("gc, partition, sanitize_memtag", ""));

    private CommonDemands() {}

    /** Newer versions of a sanitizer's pass leave a module flag, and all of them a call that starts the run time. */
    private static Row instrumented(String attributes, String flag, String initializer) {
        return ATTRIBUTE
                .harmless(attributes, "the checks are in the IR")
                .when(demand ->
                        demand.module().flag(flag) != null || demand.module().findSymbol(initializer) != null);
    }
}
