package dev.irmill.opt.ipo;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.PassContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code inline} and {@code always-inline} passes: decide which of a function's calls to replace by the callee.
 *
 * <p>Callees are finished first, so a call that a callee kept was weighed there and is not weighed again, unless
 * inlining has just made it direct.
 */
public final class Inliner {
    // How much larger than the call a callee may be, in the units of InlineCost.
    private static final int THRESHOLD = 12;
    private static final int THRESHOLD_HINTED = 60;
    private static final int THRESHOLD_IN_LOOP = 40;
    private static final int THRESHOLD_FOR_SIZE = 8;
    private static final int THRESHOLD_COLD = 1;

    /** The only call of a local function costs no space, but the body is optimized a second time. */
    private static final int THRESHOLD_ONLY_USE = 100;

    /** A callee this many times over the threshold is not worth a closer look, nor a remark. */
    private static final int HOPELESS = 12;

    private static final int NEAR_MISS = 2;
    private static final int MAX_CALLER_GROWTH = 20_000;
    private static final int MAX_FORCED_SIZE = 4_000_000;
    private static final long MAX_STACK_BYTES = 4096;

    /** What every x86-64 processor has, whether a function lists it or not. */
    private static final Set<String> X86_64_BASELINE = Set.of("cmov", "cx8", "fxsr", "mmx", "sse", "sse2", "x87");

    private record Site(Instruction call, boolean inLoop) {}

    private final Function caller;
    private final PassContext context;
    private final CallGraph graph;
    private final boolean forcedOnly;
    private final int sizeLimit;

    private Inliner(Function caller, PassContext context, boolean forcedOnly) {
        this.caller = caller;
        this.context = context;
        this.graph = context.shared(CallGraph.class, () -> new CallGraph(caller.module()));
        this.forcedOnly = forcedOnly;
        this.sizeLimit = caller.instructionCount() + MAX_CALLER_GROWTH;
    }

    public static boolean inlineByCost(Function function, PassContext context) {
        return new Inliner(function, context, false).run();
    }

    public static boolean inlineForced(Function function, PassContext context) {
        return new Inliner(function, context, true).run();
    }

    private boolean run() {
        // Last call first: splitting a block then moves only what lies between two calls.
        Deque<Site> sites = new ArrayDeque<>();
        for (Block block = caller.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                Function callee = at.calledFunction();
                if (callee != null
                        && graph.finished(callee, caller) != null
                        && context.dominators().isReachable(block)) {
                    sites.push(new Site(at, context.loops().depth(block) > 0));
                }
            }
        }
        boolean changed = false;
        while (!sites.isEmpty()) {
            Site site = sites.pop();
            Function callee = Objects.requireNonNull(site.call().calledFunction());
            if (shouldInline(site, callee)) {
                context.fired("inline-call");
                context.inlined(callee);
                for (Instruction madeDirect : CallInliner.inline(site.call())) {
                    sites.push(new Site(madeDirect, site.inLoop()));
                }
                changed = true;
                context.poll();
            }
        }
        if (changed) {
            CfgEdits.removeUnreachable(caller);
        }
        return changed;
    }

    private boolean shouldInline(Site site, Function callee) {
        Instruction call = site.call();
        CalleeSummary summary = graph.finished(callee, caller);
        boolean forced = call.callHas(Attr.ALWAYSINLINE)
                && !call.callSite().attributes().function().has(Attr.NOINLINE);
        if (summary == null || (!forced && (forcedOnly || call.callHas(Attr.NOINLINE) || callee.has(Attr.OPTNONE)))) {
            return false;
        }
        if (!forced && !isWorthIt(site, callee, summary)) {
            return false;
        }
        String obstacle = summary.obstacle() != null ? summary.obstacle() : mismatch(call, callee, summary, forced);
        if (obstacle != null) {
            context.missed(call, "NeverInline", () -> callee + " is not inlined: " + obstacle);
        }
        return obstacle == null;
    }

    private boolean isWorthIt(Site site, Function callee, CalleeSummary summary) {
        Instruction call = site.call();
        int threshold = threshold(site, callee) + InlineCost.ofCall(call);
        if (summary.cost() <= threshold) {
            return true;
        }
        if (summary.cost() > threshold * HOPELESS) {
            return false;
        }
        int cost = hasTellingArgument(call) ? InlineCost.atCall(call, callee, threshold * NEAR_MISS) : summary.cost();
        if (cost > threshold && cost <= threshold * NEAR_MISS) {
            context.missed(call, "TooCostly", () -> callee + " is not inlined: cost " + cost + ", limit " + threshold);
        }
        return cost <= threshold;
    }

    private int threshold(Site site, Function callee) {
        if (graph.isOnlyUse(callee, caller) && !callee.has(Attr.COLD)) {
            return THRESHOLD_ONLY_USE;
        }
        if (site.call().callHas(Attr.COLD) || site.call().block().terminator().opcode() == Opcode.UNREACHABLE) {
            return THRESHOLD_COLD;
        }
        if (caller.has(Attr.OPTSIZE) || caller.has(Attr.MINSIZE)) {
            return THRESHOLD_FOR_SIZE;
        }
        int threshold = callee.has(Attr.INLINEHINT) ? THRESHOLD_HINTED : THRESHOLD;
        return site.inLoop() ? Math.max(threshold, THRESHOLD_IN_LOOP) : threshold;
    }

    private static boolean hasTellingArgument(Instruction call) {
        for (int i = 0; i < call.argumentCount(); i++) {
            if (call.operand(i) instanceof Constant || call.operand(i).is(Opcode.ALLOCA)) {
                return true;
            }
        }
        return false;
    }

    /** Why this callee cannot go into this caller; null if it can. */
    private @Nullable String mismatch(Instruction call, Function callee, CalleeSummary summary, boolean forced) {
        if (call.opcode() == Opcode.CALL_BR
                || call.has(Flags.MUST_TAIL)
                || !call.callSite().bundles().isEmpty()) {
            return "the call is of a special kind";
        }
        if (callee.personality() != null
                && caller.personality() != null
                && callee.personality() != caller.personality()) {
            return "it has another personality function";
        }
        if (callee.has(Attr.STRICTFP) != caller.has(Attr.STRICTFP)
                || (callee.has(Attr.NULL_POINTER_IS_VALID) && !caller.has(Attr.NULL_POINTER_IS_VALID))
                || differsIn("denormal-fp-math", callee)
                || differsIn("denormal-fp-math-f32", callee)) {
            return "it runs under other semantics";
        }
        if (caller.instructionCount() > (forced ? MAX_FORCED_SIZE : sizeLimit)) {
            return "the caller has grown too large";
        }
        if (forced) {
            return null;
        }
        if (differsIn("target-cpu", callee) || !hasFeaturesOf(callee)) {
            return "it is built for other processor features";
        }
        return summary.hasDynamicAlloca() || summary.stackBytes() > MAX_STACK_BYTES ? "it needs much stack" : null;
    }

    private boolean hasFeaturesOf(Function callee) {
        return !differsIn("target-features", callee) || features(caller).containsAll(features(callee));
    }

    private static Set<String> features(Function function) {
        String listed =
                Objects.requireNonNullElse(function.attributes().function().string("target-features"), "");
        Set<String> features =
                new HashSet<>(function.module().triple().startsWith("x86_64") ? X86_64_BASELINE : Set.of());
        for (String feature : listed.split(",", -1)) {
            if (feature.startsWith("+")) {
                features.add(feature.substring(1));
            } else if (feature.startsWith("-")) {
                features.remove(feature.substring(1));
            }
        }
        return features;
    }

    private boolean differsIn(String key, Function callee) {
        return !Objects.equals(
                callee.attributes().function().string(key),
                caller.attributes().function().string(key));
    }
}
