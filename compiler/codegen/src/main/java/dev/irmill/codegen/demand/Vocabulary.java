package dev.irmill.codegen.demand;

import dev.irmill.ir.schema.AttributeKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The names that mean something to LLVM 22 on any target, from its language reference and from what clang emits. Every
 * target's table must place each of them. Names that belong to one target, its features among them, are in its table
 * alone.
 */
final class Vocabulary {
    private static final Set<String> STRING_ATTRIBUTES = names("""
            alloc-family, alloc-variant-zeroed, approx-func-fp-math, bss-section, cfi-canonical-jump-table,
            data-section, denormal-fp-math, denormal-fp-math-f32, disable-tail-calls, dontcall-error, dontcall-warn,
            fentry-call, frame-pointer, function-instrument, implicit-section-name, inline-max-stacksize,
            instrument-function-entry, instrument-function-entry-inlined, instrument-function-exit,
            instrument-function-exit-inlined, less-precise-fpmad, loader-replaceable, min-legal-vector-width,
            mnop-mcount, modular-format, mrecord-mcount, no-builtins, no-infs-fp-math, no-inline-line-tables,
            no-jump-tables, no-nans-fp-math, no-realign-stack, no-signed-zeros-fp-math, no-stack-arg-probe,
            no-trapping-math, nooutline, patchable-function, patchable-function-entry,
            patchable-function-entry-section, patchable-function-prefix, prefer-vector-width, probe-stack,
            profile-sample-accurate, reciprocal-estimates, relro-section, rodata-section, split-stack,
            stack-probe-size, stack-protector-buffer-size, stackrealign, target-cpu, target-features, thunk,
            trap-func-name, tune-cpu, unsafe-fp-math, use-sample-profile, use-soft-float, warn-stack-size,
            xray-instruction-threshold, zero-call-used-regs
            """);

    private static final Set<String> MODULE_FLAGS = names("""
            CG Profile, Code Model, CodeView, Cross-DSO CFI, DWARF64, Debug Info Version, Dwarf Version,
            EnableSplitLTOUnit, Large Data Threshold, MaxTLSAlign, Objective-C Image Info Section, PIC Level,
            PIE Level, ProfileSummary, RtLibUseGOT, SemanticInterposition, ThinLTO, UnifiedLTO, Virtual Function Elim,
            cf-protection-branch, cf-protection-return, cfguard, direct-access-external-data, eh-asynch, ehcontguard,
            exception-model, frame-pointer, function_return_thunk_extern, kcfi, min_enum_size,
            override-stack-alignment, stack-protector-guard, stack-protector-guard-offset, stack-protector-guard-reg,
            stack-protector-guard-symbol, target-abi, uwtable, wchar_size
            """);

    private static final Set<String> NAMED_METADATA = names("""
            llvm.commandline, llvm.dbg.cu, llvm.dependent-libraries, llvm.embedded.objects, llvm.errno.tbaa,
            llvm.gcov, llvm.ident, llvm.linker.options, llvm.pseudo_probe_desc, llvm.stats
            """);

    private static final Set<String> ATTACHMENTS = names("""
            DIAssignID, absolute_symbol, alias.scope, align, alloc_token, annotation, associated, callback,
            callee_type, callees, callsite, captures, coro.outside.frame, dbg, dereferenceable,
            dereferenceable_or_null, exclude, fpmath, func_sanitize, implicit.ref, invariant.group, invariant.load,
            irr_loop, kcfi_type, llvm.access.group, llvm.loop, llvm.mem.parallel_loop_access,
            llvm.preserve.access.index, make.implicit, memprof, mmra, noalias, noalias.addrspace, nofree, nonnull,
            nontemporal, nosanitize, noundef, pcsections, prof, range, section_prefix, tbaa, tbaa.struct, type,
            unpredictable, vcall_visibility
            """);

    /** What {@link ModuleWalk} reports of a global's header. */
    static final Set<String> PROPERTIES = names("""
            code_model, dllexport, dllimport, gc, ifunc, no_sanitize_address, no_sanitize_hwaddress, partition, prefix,
            prologue, sanitize_address_dyninit, sanitize_memtag, section, thread_local
            """);

    private Vocabulary() {}

    private static Set<String> names(String list) {
        return new LinkedHashSet<>(Subject.split(list));
    }

    /** Empty for the subjects whose names are numbers or a target's own. */
    static Collection<String> of(Subject subject) {
        return switch (subject) {
            case ATTRIBUTE -> keywords();
            case STRING_ATTRIBUTE -> STRING_ATTRIBUTES;
            case MODULE_FLAG -> MODULE_FLAGS;
            case NAMED_METADATA -> NAMED_METADATA;
            case ATTACHMENT -> ATTACHMENTS;
            case PROPERTY -> PROPERTIES;
            case FEATURE, CONVENTION, ADDRESS_SPACE, BUNDLE -> List.of();
        };
    }

    private static List<String> keywords() {
        List<String> keywords = new ArrayList<>();
        for (AttributeKind kind : AttributeKind.values()) {
            keywords.add(kind.keyword());
        }
        return keywords;
    }
}
