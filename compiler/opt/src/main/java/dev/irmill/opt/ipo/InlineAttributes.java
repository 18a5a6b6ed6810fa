package dev.irmill.opt.ipo;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of each function attribute when a body is inlined. It speaks of the function's own entry, frame or
 * result and stays behind; or caller and callee must agree on it; or it is merged into the caller, so that the copied
 * code keeps what it asked for. A string that is not listed means nothing to the compiler, and stays behind.
 */
final class InlineAttributes {
    /** Decides by the attribute's argument in each function, which is null where the attribute is absent. */
    @FunctionalInterface
    private interface Agreement {
        boolean holds(@Nullable String caller, @Nullable String callee, boolean forced);
    }

    /** Gives the caller's new argument; null to leave it without the attribute. */
    @FunctionalInterface
    private interface Merge {
        @Nullable
        String of(@Nullable String caller, @Nullable String callee);
    }

    private record Rule(Agreement agreement, Merge merge) {
        boolean isIdle() {
            return agreement == ALWAYS && merge == KEEP;
        }
    }

    private static final Agreement ALWAYS = (caller, callee, forced) -> true;
    private static final Merge KEEP = (caller, callee) -> caller;
    private static final Merge EITHER = (caller, callee) -> isOn(callee) && !isOn(caller) ? callee : caller;

    private static final Rule OWN = new Rule(ALWAYS, KEEP);
    private static final Rule SAME = new Rule((caller, callee, forced) -> Objects.equals(caller, callee), KEEP);

    /** {@code alwaysinline} is the author's consent to be compiled as the caller is. */
    private static final Rule SAME_UNLESS_FORCED =
            new Rule((caller, callee, forced) -> forced || Objects.equals(caller, callee), KEEP);

    /** Code that is right under any mode is right under the caller's. */
    private static final Rule SAME_OR_DYNAMIC = new Rule(
            (caller, callee, forced) -> Objects.equals(caller, callee) || "dynamic,dynamic".equals(callee), KEEP);

    private static final Rule IF_EITHER = new Rule(ALWAYS, EITHER);

    /** The same, for what would cost the caller more than the call does. */
    private static final Rule IF_EITHER_WHEN_FORCED =
            new Rule((caller, callee, forced) -> forced || isOn(caller) || !isOn(callee), EITHER);

    private static final Rule IF_BOTH =
            new Rule(ALWAYS, (caller, callee) -> isOn(caller) && !isOn(callee) ? null : caller);

    /** Decided in {@link #conflict} and {@link #merge}, since it takes more than the two arguments. */
    private static final Rule APART = new Rule(ALWAYS, KEEP);

    /** Strongest first. */
    private static final List<Attr> PROTECTORS = List.of(Attr.SSPREQ, Attr.SSPSTRONG, Attr.SSP);

    /** What every x86-64 processor has, whether a function lists it or not. */
    private static final Set<String> X86_64_BASELINE = Set.of("cmov", "cx8", "fxsr", "mmx", "sse", "sse2", "x87");

    private static final Map<String, Rule> KEYWORDS = new HashMap<>();
    private static final Map<String, Rule> STRINGS = new HashMap<>();

    static {
        // The meaning of the code.
        keywords(SAME, "strictfp");
        strings(SAME, "use-soft-float amdgpu-ieee amdgpu-dx10-clamp");
        strings(SAME_OR_DYNAMIC, "denormal-fp-math denormal-fp-math-f32");
        keywords(IF_EITHER_WHEN_FORCED, "null_pointer_is_valid");
        strings(IF_EITHER_WHEN_FORCED, "no-builtins");
        keywords(IF_BOTH, "mustprogress");
        strings(IF_BOTH, "unsafe-fp-math no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math approx-func-fp-math");
        strings(IF_BOTH, "less-precise-fpmad no-trapping-math amdgpu-unsafe-fp-atomics");

        // The instructions that it may use.
        strings(SAME_UNLESS_FORCED, "target-cpu");
        strings(APART, "target-features");
        keywords(IF_EITHER, "noimplicitfloat");
        strings(IF_EITHER, "no-jump-tables disable-tail-calls indirect-tls-seg-refs");
        strings(greatest(Long.MAX_VALUE), "min-legal-vector-width");

        // Its stack.
        keywords(APART, "ssp sspstrong sspreq");
        strings(least(8), "stack-protector-buffer-size");
        strings(IF_EITHER, "probe-stack stackrealign");
        strings(IF_BOTH, "no-stack-arg-probe");
        strings(least(4096), "stack-probe-size");
        keywords(greatest(0), "alignstack");
        keywords(IF_EITHER, "noredzone");
        keywords(SAME_UNLESS_FORCED, "safestack shadowcallstack");
        strings(SAME_UNLESS_FORCED, "split-stack");

        // Hardening and instrumentation.
        keywords(IF_EITHER, "speculative_load_hardening");
        strings(SAME_UNLESS_FORCED, "zero-call-used-regs patchable-function-entry use-sample-profile");
        strings(SAME_UNLESS_FORCED, "instrument-function-entry instrument-function-exit");
        keywords(SAME_UNLESS_FORCED, "sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag");
        keywords(SAME_UNLESS_FORCED, "sanitize_thread sanitize_type sanitize_numerical_stability sanitize_alloc_token");
        keywords(SAME_UNLESS_FORCED, "sanitize_realtime sanitize_realtime_blocking disable_sanitizer_instrumentation");
        keywords(SAME_UNLESS_FORCED, "nosanitize_bounds nosanitize_coverage noprofile skipprofile");

        // Promises about a call as a whole, which the caller's own already take in.
        keywords(
                OWN,
                "allockind allocsize convergent memory nocallback nocreateundeforpoison nodivergencesource nofree");
        keywords(OWN, "norecurse noreturn nosync nounwind speculatable willreturn vscale_range");
        keywords(OWN, "argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly");

        // Advice to the optimizer, and what concerns the entry point alone.
        keywords(OWN, "alwaysinline cold hot inlinehint minsize noinline optdebug optforfuzzing optnone optsize");
        keywords(OWN, "builtin nobuiltin noduplicate nomerge fn_ret_thunk_extern hybrid_patchable jumptable");
        keywords(OWN, "nocf_check nonlazybind preallocated uwtable coro_elide_safe coro_only_destroy_when_complete");

        // Never inlined: see CalleeSummary.
        keywords(OWN, "naked presplitcoroutine returns_twice");
    }

    private InlineAttributes() {}

    private static void keywords(Rule rule, String names) {
        List.of(names.split(" ", -1)).forEach(name -> KEYWORDS.put(name, rule));
    }

    private static void strings(Rule rule, String names) {
        List.of(names.split(" ", -1)).forEach(name -> STRINGS.put(name, rule));
    }

    private static Rule least(long absent) {
        return new Rule(ALWAYS, (caller, callee) -> number(callee, absent) < number(caller, absent) ? callee : caller);
    }

    private static Rule greatest(long absent) {
        return new Rule(ALWAYS, (caller, callee) -> number(callee, absent) > number(caller, absent) ? callee : caller);
    }

    private static long number(@Nullable String argument, long absent) {
        return argument != null && argument.matches("\\d{1,18}") ? Long.parseLong(argument) : absent;
    }

    private static boolean isOn(@Nullable String argument) {
        return argument != null && !argument.equals("false");
    }

    static boolean places(String keyword) {
        return KEYWORDS.containsKey(keyword);
    }

    private static Rule ruleFor(Attribute attribute) {
        String name = attribute.name().startsWith("no-builtin-") ? "no-builtins" : attribute.name();
        return (attribute.quoted() ? STRINGS : KEYWORDS).getOrDefault(name, OWN);
    }

    /** The attributes with a rule of their own that only one of the functions has, or has with this argument. */
    private static List<Attribute> differences(AttributeSet caller, AttributeSet callee) {
        List<Attribute> different = new ArrayList<>();
        for (AttributeSet set : caller.equals(callee) ? List.<AttributeSet>of() : List.of(caller, callee)) {
            AttributeSet other = set.equals(caller) ? callee : caller;
            for (Attribute attribute : set.list()) {
                if (!attribute.argument().equals(argumentIn(other, attribute))
                        && !ruleFor(attribute).isIdle()) {
                    different.add(attribute);
                }
            }
        }
        return different;
    }

    private static @Nullable String argumentIn(AttributeSet set, Attribute attribute) {
        Attribute found = set.find(attribute.name(), attribute.quoted());
        return found == null ? null : found.argument();
    }

    /** Why the callee's attributes keep it out of this caller; null if they do not. */
    static @Nullable String conflict(Function caller, Function callee, boolean hasLocals, boolean forced) {
        AttributeSet ours = caller.attributes().function();
        AttributeSet theirs = callee.attributes().function();
        for (Attribute attribute : differences(ours, theirs)) {
            Agreement agreement = ruleFor(attribute).agreement();
            if (!agreement.holds(argumentIn(ours, attribute), argumentIn(theirs, attribute), forced)) {
                return "it differs from its caller in " + attribute.name();
            }
        }
        if (forced) {
            return null;
        }
        // A function may lack a protector because it replaces the canary, so it must not gain one, nor the other lose
        // it.
        boolean oneIsProtected = (protectorOf(ours) == null) != (protectorOf(theirs) == null);
        if (oneIsProtected && (hasLocals || theirs.has(Attr.SSPREQ))) {
            return "only one of it and its caller has a stack protector";
        }
        return hasFeaturesOf(caller, callee) ? null : "it is built for other processor features";
    }

    /** Gives the caller what the callee's code asks for. */
    static void merge(Function caller, Function callee) {
        AttributeSet ours = caller.attributes().function();
        AttributeSet theirs = callee.attributes().function();
        AttributeSet merged = withStrongerProtector(ours, theirs);
        for (Attribute attribute : differences(ours, theirs)) {
            String before = argumentIn(ours, attribute);
            String after = ruleFor(attribute).merge().of(before, argumentIn(theirs, attribute));
            if (!Objects.equals(before, after)) {
                merged = after == null
                        ? merged.without(attribute.name(), attribute.quoted())
                        : merged.with(new Attribute(attribute.name(), attribute.quoted(), after, null));
            }
        }
        if (!merged.equals(ours)) {
            caller.setAttributes(caller.attributes().withFunction(merged));
        }
    }

    private static @Nullable Attr protectorOf(AttributeSet set) {
        for (Attr protector : PROTECTORS) {
            if (set.has(protector)) {
                return protector;
            }
        }
        return null;
    }

    private static AttributeSet withStrongerProtector(AttributeSet caller, AttributeSet callee) {
        Attr ours = protectorOf(caller);
        Attr theirs = protectorOf(callee);
        if (ours == null || theirs == null || PROTECTORS.indexOf(ours) <= PROTECTORS.indexOf(theirs)) {
            return caller;
        }
        return caller.without(ours).with(theirs);
    }

    private static boolean hasFeaturesOf(Function caller, Function callee) {
        return listedFeatures(caller).equals(listedFeatures(callee))
                || (features(caller).containsAll(features(callee)) && lacksNoMore(caller, callee));
    }

    /** A feature that neither lists as present may still come with their processor, unless it is listed as absent. */
    private static boolean lacksNoMore(Function caller, Function callee) {
        List<String> theirs = List.of(listedFeatures(callee).split(",", -1));
        return Stream.of(listedFeatures(caller).split(",", -1))
                .allMatch(feature -> !feature.startsWith("-") || theirs.contains(feature));
    }

    /** Whether two functions are sure to have vector registers of the same widths. */
    static boolean passVectorsAlike(Function caller, Function callee) {
        return Objects.equals(processorOf(caller), processorOf(callee))
                && widthFeatures(caller).equals(widthFeatures(callee));
    }

    private static @Nullable String processorOf(Function function) {
        return function.attributes().function().string("target-cpu");
    }

    /** A list that names AVX, as clang's do, settles its widths. Any feature of another may bring it or take it away. */
    private static Set<String> widthFeatures(Function function) {
        Set<String> features = new HashSet<>(List.of(listedFeatures(function).split(",", -1)));
        if (features.contains("+avx") && features.stream().noneMatch(feature -> feature.startsWith("-"))) {
            features.removeIf(feature -> !feature.startsWith("+avx512") && !feature.startsWith("+avx10"));
            features.add("+avx");
        }
        return features;
    }

    private static String listedFeatures(Function function) {
        return Objects.requireNonNullElse(function.attributes().function().string("target-features"), "");
    }

    private static Set<String> features(Function function) {
        Set<String> features =
                new HashSet<>(function.module().triple().startsWith("x86_64") ? X86_64_BASELINE : Set.of());
        for (String feature : listedFeatures(function).split(",", -1)) {
            if (feature.startsWith("+")) {
                features.add(feature.substring(1));
            } else if (feature.startsWith("-")) {
                features.remove(feature.substring(1));
            }
        }
        return features;
    }
}
