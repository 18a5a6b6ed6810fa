package dev.irmill.opt;

import dev.irmill.ir.Function;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.opt.coro.CoroutineCleanup;
import dev.irmill.opt.coro.CoroutineSplitter;
import dev.irmill.opt.coro.HandleLowering;
import dev.irmill.opt.flow.ConstantQueries;
import dev.irmill.opt.flow.JumpThreading;
import dev.irmill.opt.flow.SimplifyCfg;
import dev.irmill.opt.ipo.AttributeInference;
import dev.irmill.opt.ipo.DeadGlobals;
import dev.irmill.opt.ipo.GlobalOptimizer;
import dev.irmill.opt.ipo.Inliner;
import dev.irmill.opt.loop.InvariantMotion;
import dev.irmill.opt.loop.LoopRotation;
import dev.irmill.opt.memory.DeadStores;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.ModulePass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.peephole.AggressiveInstCombine;
import dev.irmill.opt.peephole.InstCombine;
import dev.irmill.opt.peephole.InstSimplify;
import dev.irmill.opt.profile.ProfileLowering;
import dev.irmill.opt.scalar.ConstantPropagation;
import dev.irmill.opt.scalar.DeadCode;
import dev.irmill.opt.scalar.TailCalls;
import dev.irmill.opt.scalar.ValueNumbering;
import dev.irmill.opt.sroa.ScalarReplacement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The table of all passes, and the lists that the optimization levels run. */
final class Passes {
    private static final Map<String, Pass> BY_NAME = new TreeMap<>();

    /** What a pass keeps that seldom or never edits a block or an edge. */
    private static final List<Analysis<?>> CONTROL_FLOW = List.of(Analysis.DOMINATORS, Analysis.LOOPS);

    private static final List<Analysis<?>> NOTHING = List.of();

    static final Pass VERIFY = add(Pass.function("verify", Passes::verify).asRequired());

    private static final Pass SROA = function("sroa", ScalarReplacement::run, CONTROL_FLOW);
    private static final Pass INSTCOMBINE = function("instcombine", new InstCombine(), CONTROL_FLOW);
    private static final Pass AGGRESSIVE_INSTCOMBINE =
            function("aggressive-instcombine", new AggressiveInstCombine(), CONTROL_FLOW);
    private static final Pass SIMPLIFY_CFG = function("simplifycfg", SimplifyCfg::run, NOTHING);
    private static final Pass GVN = function("gvn", ValueNumbering::run, CONTROL_FLOW);
    private static final Pass SCCP = function("sccp", ConstantPropagation::run, CONTROL_FLOW);
    private static final Pass JUMP_THREADING = function("jump-threading", JumpThreading::run, NOTHING);
    private static final Pass LOOP_ROTATE = function("loop-rotate", LoopRotation::run, NOTHING);
    private static final Pass LICM = function("licm", InvariantMotion::run, CONTROL_FLOW);
    private static final Pass DSE = function("dse", DeadStores::run, CONTROL_FLOW);
    private static final Pass ADCE = function("adce", DeadCode::run, CONTROL_FLOW);
    private static final Pass TAIL_CALLS = function("tailcallelim", TailCalls::run, CONTROL_FLOW);
    private static final Pass INLINE = add(Pass.bottomUp("inline", Pass.Scope.READS_CALLEES, Inliner::inlineByCost));
    private static final Pass FUNCTION_ATTRS =
            add(Pass.bottomUp("function-attrs", Pass.Scope.INFORMS_CALLERS, AttributeInference::run)
                    .keeping(CONTROL_FLOW));
    private static final Pass GLOBAL_OPT = add(Pass.module("globalopt", GlobalOptimizer::run));
    private static final Pass CONSTANT_QUERIES = add(Pass.module("lower-constant-intrinsics", ConstantQueries::run));
    private static final Pass GLOBAL_DCE = add(Pass.module("globaldce", DeadGlobals::run));

    private static final Pass INSTRPROF =
            add(Pass.lowering("instrprof", ProfileLowering::run, ProfileLowering::concerns));
    private static final Pass CORO_EARLY = coroutines("coro-early", HandleLowering::run);
    private static final Pass CORO_SPLIT = coroutines("coro-split", CoroutineSplitter::run);
    private static final Pass CORO_CLEANUP = coroutines("coro-cleanup", CoroutineCleanup::run);

    static {
        function("instsimplify", new InstSimplify(), CONTROL_FLOW);
        add(Pass.bottomUp("always-inline", Pass.Scope.READS_CALLEES, Inliner::inlineForced)
                .asRequired());
    }

    /** These go first, since no other pass looks into an unsplit coroutine or past a counter's intrinsic. */
    static final List<Pass> LOWERING = List.of(INSTRPROF, CORO_EARLY, CORO_SPLIT, CORO_CLEANUP);

    /** What removes the bulk of a front end's output. */
    static final List<Pass> O1 = afterLowering(
            SROA,
            INSTCOMBINE,
            SIMPLIFY_CFG,
            INLINE,
            SROA,
            INSTCOMBINE,
            SIMPLIFY_CFG,
            ADCE,
            CONSTANT_QUERIES,
            GLOBAL_DCE);

    /** Each comment says why a pass stands where it does. */
    static final List<Pass> O2 = afterLowering(
            SROA, // first: every later pass sees values, not stack slots
            INSTCOMBINE, // before any branch is merged, while llvm.expect still stands at its own
            SIMPLIFY_CFG, // so that calls in dead code are neither counted nor inlined
            GLOBAL_OPT, // once arguments are constants and not loads
            INLINE, // callees first: each has been through all of the passes below
            SROA, // slots whose address only went to a call that is now gone
            SCCP, // constant arguments, through the callees' branches
            SIMPLIFY_CFG,
            JUMP_THREADING, // a callee's "return 0" against its caller's "if (result)"
            LOOP_ROTATE, // before gvn and licm, which can then rely on a loop's body running
            GVN,
            INSTCOMBINE, // on the values that inlining and gvn have brought together
            AGGRESSIVE_INSTCOMBINE, // once addresses have their canonical form
            LICM, // after gvn, so that equal addresses are one value
            DSE, // after gvn has removed the loads that kept stores alive
            ADCE,
            SIMPLIFY_CFG, // last, to tidy up after all the above
            TAIL_CALLS,
            FUNCTION_ATTRS, // of the finished function, for its callers
            CONSTANT_QUERIES, // when no more is inlined, and before the functions that it rules out are removed
            GLOBAL_DCE);

    private Passes() {}

    private static Pass function(String name, FunctionPass pass, List<Analysis<?>> keeps) {
        return add(Pass.function(name, pass).keeping(keeps));
    }

    private static Pass coroutines(String name, ModulePass pass) {
        return add(Pass.lowering(name, pass, module -> module.declares(IntrinsicTrait.COROUTINE)));
    }

    private static List<Pass> afterLowering(Pass... passes) {
        return Stream.concat(LOWERING.stream(), Stream.of(passes)).toList();
    }

    private static Pass add(Pass pass) {
        BY_NAME.put(pass.name(), pass);
        return pass;
    }

    static Pass named(String name) {
        Pass pass = BY_NAME.get(name);
        if (pass == null) {
            throw new IllegalArgumentException(
                    "unknown pass '" + name + "'; the passes are " + String.join(", ", names()));
        }
        return pass;
    }

    static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    private static boolean verify(Function function, PassContext context) {
        PassRunner.verifyOwnWork(function);
        return false;
    }
}
