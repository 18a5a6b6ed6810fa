package dev.irmill.opt.ipo;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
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

    /** A call of a leaf may be all that makes its caller save registers. */
    private static final int THRESHOLD_LEAF = 40;

    private static final int THRESHOLD_HINTED = 60;
    private static final int THRESHOLD_IN_LOOP = 60;
    private static final int THRESHOLD_FOR_SIZE = 2;
    private static final int THRESHOLD_COLD = 1;
    private static final int BOLD = 2;

    /** The only call of a local function costs no space, but the body is optimized a second time. */
    private static final int THRESHOLD_ONLY_USE = 400;

    /** A callee this many times over the threshold is not worth a closer look, nor a remark. */
    private static final int HOPELESS = 12;

    private static final int NEAR_MISS = 2;
    private static final int MAX_CALLER_GROWTH = 20_000;
    private static final int MAX_FORCED_SIZE = 4_000_000;
    private static final long MAX_STACK_BYTES = 4096;

    /** @param origin the call whose inlining made this one direct; null for one of the caller's own */
    private record Site(
            Instruction call,
            Function callee,
            boolean inLoop,
            @Nullable Site origin) {
        /** Whether the call came out of its own callee's body, so that inlining it could go on for ever. */
        boolean repeats() {
            Site earlier = origin;
            while (earlier != null && earlier.callee() != callee) {
                earlier = earlier.origin();
            }
            return earlier != null;
        }
    }

    private final Function caller;
    private final PassContext context;
    private final CallGraph graph;
    private final boolean forcedOnly;
    private final int boldness;
    private final int sizeLimit;

    private Inliner(Function caller, PassContext context, boolean forcedOnly, int boldness) {
        this.boldness = boldness;
        this.caller = caller;
        this.context = context;
        this.graph = context.shared(CallGraph.class, () -> new CallGraph(caller.module()));
        this.forcedOnly = forcedOnly;
        this.sizeLimit = caller.instructionCount() + MAX_CALLER_GROWTH;
    }

    public static boolean inlineByCost(Function function, PassContext context) {
        return new Inliner(function, context, false, 1).run();
    }

    /** With thresholds for {@code -O3}. */
    public static boolean inlineBoldly(Function function, PassContext context) {
        return new Inliner(function, context, false, BOLD).run();
    }

    public static boolean inlineForced(Function function, PassContext context) {
        return new Inliner(function, context, true, 1).run();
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
                    sites.push(new Site(at, callee, context.loops().depth(block) > 0, null));
                }
            }
        }
        boolean changed = false;
        while (!sites.isEmpty()) {
            Site site = sites.pop();
            Function callee = site.callee();
            if (shouldInline(site, callee)) {
                context.fired(Rewrite.INLINE_CALL);
                context.inlined(callee);
                for (Instruction madeDirect : CallInliner.inline(site.call())) {
                    Function next = Objects.requireNonNull(madeDirect.calledFunction());
                    sites.push(new Site(madeDirect, next, site.inLoop(), site));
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
        String obstacle = summary.obstacle() != null ? summary.obstacle() : mismatch(site, summary, forced);
        if (obstacle != null) {
            context.missed(call, "NeverInline", () -> callee + " is not inlined: " + obstacle);
        }
        return obstacle == null;
    }

    private boolean isWorthIt(Site site, Function callee, CalleeSummary summary) {
        Instruction call = site.call();
        int threshold = threshold(site, callee, summary) + InlineCost.ofCall(call);
        if (summary.cost() <= threshold || summary.lacksConstants()) {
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

    private int threshold(Site site, Function callee, CalleeSummary summary) {
        if (graph.isOnlyUse(callee, caller) && !callee.has(Attr.COLD)) {
            return THRESHOLD_ONLY_USE;
        }
        if (site.call().callHas(Attr.COLD) || site.call().block().terminator().opcode() == Opcode.UNREACHABLE) {
            return THRESHOLD_COLD;
        }
        if (caller.prefersSize()) {
            return THRESHOLD_FOR_SIZE;
        }
        int unhinted = summary.isLeaf() ? THRESHOLD_LEAF : THRESHOLD;
        int threshold = callee.has(Attr.INLINEHINT) ? THRESHOLD_HINTED : unhinted;
        return boldness * (site.inLoop() ? Math.max(threshold, THRESHOLD_IN_LOOP) : threshold);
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
    private @Nullable String mismatch(Site site, CalleeSummary summary, boolean forced) {
        Instruction call = site.call();
        Function callee = site.callee();
        if (site.repeats()) {
            return "it calls itself through a pointer";
        }
        if (!forced && callee.isInterposable()) {
            return "the loader may replace it";
        }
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
        if (caller.instructionCount() > (forced ? MAX_FORCED_SIZE : sizeLimit)) {
            return "the caller has grown too large";
        }
        if (!forced && (summary.hasDynamicAlloca() || summary.stackBytes() > MAX_STACK_BYTES)) {
            return "it needs much stack";
        }
        if (summary.passesWideVectors() && !InlineAttributes.passVectorsAlike(caller, callee)) {
            return "its calls would pass vectors in other registers";
        }
        return InlineAttributes.conflict(caller, callee, summary.stackBytes() > 0, forced);
    }
}
