package dev.irmill.opt;

import dev.irmill.ir.Function;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.opt.coro.CoroutineCleanup;
import dev.irmill.opt.coro.CoroutineSplitter;
import dev.irmill.opt.coro.HandleLowering;
import dev.irmill.opt.flow.ConstantQueries;
import dev.irmill.opt.flow.JumpThreading;
import dev.irmill.opt.flow.SimplifyCfg;
import dev.irmill.opt.flow.SwitchTables;
import dev.irmill.opt.ipo.AttributeInference;
import dev.irmill.opt.ipo.DeadGlobals;
import dev.irmill.opt.ipo.GlobalOptimizer;
import dev.irmill.opt.ipo.Inliner;
import dev.irmill.opt.ipo.SizeMarks;
import dev.irmill.opt.loop.CarriedStores;
import dev.irmill.opt.loop.InvariantMotion;
import dev.irmill.opt.loop.LoopDeletion;
import dev.irmill.opt.loop.LoopEntries;
import dev.irmill.opt.loop.LoopIdioms;
import dev.irmill.opt.loop.LoopRotation;
import dev.irmill.opt.loop.StrengthReduction;
import dev.irmill.opt.loop.Unroller;
import dev.irmill.opt.loop.Unswitching;
import dev.irmill.opt.loop.Widening;
import dev.irmill.opt.memory.CopyForwarding;
import dev.irmill.opt.memory.DeadStores;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.ModulePass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.peephole.AggressiveInstCombine;
import dev.irmill.opt.peephole.InstCombine;
import dev.irmill.opt.peephole.InstSimplify;
import dev.irmill.opt.peephole.call.StringPrefixes;
import dev.irmill.opt.profile.ProfileLowering;
import dev.irmill.opt.scalar.ConstantPropagation;
import dev.irmill.opt.scalar.DeadCode;
import dev.irmill.opt.scalar.TailCalls;
import dev.irmill.opt.scalar.ValueNumbering;
import dev.irmill.opt.sroa.ScalarReplacement;
import dev.irmill.opt.vector.LoopVectorizer;
import dev.irmill.opt.vector.SlpVectorizer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The table of all passes. {@link Levels} has the lists that the optimization levels run. */
final class Passes {
    private static final Map<String, Pass> BY_NAME = new TreeMap<>();

    /** What a pass keeps that seldom or never edits a block or an edge. */
    private static final List<Analysis<?>> CONTROL_FLOW = Analysis.CONTROL_FLOW;

    private static final List<Analysis<?>> NOTHING = List.of();

    static final Pass VERIFY = add(Pass.function("verify", Passes::verify).asRequired());

    static final Pass SROA = function("sroa", ScalarReplacement::run, CONTROL_FLOW);
    static final Pass INSTCOMBINE = function("instcombine", new InstCombine(), CONTROL_FLOW);
    static final Pass AGGRESSIVE_INSTCOMBINE =
            function("aggressive-instcombine", new AggressiveInstCombine(), CONTROL_FLOW);
    static final Pass SIMPLIFY_CFG = function("simplifycfg", SimplifyCfg::run, NOTHING);
    static final Pass GVN = function("gvn", ValueNumbering::run, CONTROL_FLOW);
    static final Pass SCCP = function("sccp", ConstantPropagation::run, CONTROL_FLOW);
    static final Pass JUMP_THREADING = function("jump-threading", JumpThreading::run, NOTHING);
    static final Pass INLINE_LIBCALLS = function("partially-inline-libcalls", StringPrefixes::run, NOTHING);
    static final Pass LOOP_ROTATE = function("loop-rotate", LoopRotation::run, NOTHING);
    static final Pass LICM = function("licm", InvariantMotion::run, CONTROL_FLOW);
    static final Pass LOOP_SIMPLIFY = function("loop-simplify", LoopEntries::run, NOTHING);
    static final Pass UNSWITCH = function("simple-loop-unswitch", new Unswitching(30, 1), NOTHING);
    static final Pass UNSWITCH_O3 = variant("simple-loop-unswitch", "nontrivial", new Unswitching(100, 3));
    static final Pass LOOP_IDIOM = function("loop-idiom", new LoopIdioms(), CONTROL_FLOW);
    static final Pass LOOP_DELETION = function("loop-deletion", new LoopDeletion(), NOTHING);
    static final Pass UNROLL_FULL = function("loop-unroll-full", new Unroller(false, 150), NOTHING);
    static final Pass UNROLL_FULL_O3 = variant("loop-unroll-full", "O3", new Unroller(false, 300));
    static final Pass UNROLL = function("loop-unroll", new Unroller(true, 150), NOTHING);
    static final Pass UNROLL_O3 = variant("loop-unroll", "O3", new Unroller(true, 300));
    static final Pass LOOP_VECTORIZE = function("loop-vectorize", new LoopVectorizer(), NOTHING);
    static final Pass SLP_VECTORIZE = function("slp-vectorizer", SlpVectorizer::run, CONTROL_FLOW);
    static final Pass LOOP_LOAD_ELIM = function("loop-load-elim", new CarriedStores(), CONTROL_FLOW);
    static final Pass INDVARS = function("indvars", Widening::run, CONTROL_FLOW);
    static final Pass LOOP_REDUCE = function("loop-reduce", StrengthReduction::run, CONTROL_FLOW);
    static final Pass MEMCPY_OPT = function("memcpyopt", CopyForwarding::run, CONTROL_FLOW);
    static final Pass DSE = function("dse", DeadStores::run, CONTROL_FLOW);
    static final Pass ADCE = function("adce", DeadCode::run, CONTROL_FLOW);
    static final Pass TAIL_CALLS = function("tailcallelim", TailCalls::run, CONTROL_FLOW);
    static final Pass INLINE = add(Pass.bottomUp("inline", Pass.Scope.READS_CALLEES, Inliner::inlineByCost));
    static final Pass INLINE_O3 = add(Pass.bottomUp("inline", Pass.Scope.READS_CALLEES, Inliner::inlineBoldly)
            .withOption("O3"));
    static final Pass PREFER_SIZE =
            add(Pass.module("forceattrs", SizeMarks::preferSize).withOption("optsize"));
    static final Pass MINIMIZE_SIZE =
            add(Pass.module("forceattrs", SizeMarks::minimizeSize).withOption("minsize"));
    static final Pass FUNCTION_ATTRS =
            add(Pass.bottomUp("function-attrs", Pass.Scope.INFORMS_CALLERS, AttributeInference::run)
                    .keeping(CONTROL_FLOW));
    static final Pass GLOBAL_OPT = add(Pass.module("globalopt", GlobalOptimizer::run));
    static final Pass CONSTANT_QUERIES = add(Pass.module("lower-constant-intrinsics", ConstantQueries::run));
    static final Pass SWITCH_TABLES = add(Pass.module("switch-to-lookup", SwitchTables::run));
    static final Pass GLOBAL_DCE = add(Pass.module("globaldce", DeadGlobals::run));

    static final Pass INSTRPROF = add(Pass.lowering("instrprof", ProfileLowering::run, ProfileLowering::concerns));
    static final Pass CORO_EARLY = coroutines("coro-early", HandleLowering::run);
    static final Pass CORO_SPLIT = coroutines("coro-split", CoroutineSplitter::run);
    static final Pass CORO_CLEANUP = coroutines("coro-cleanup", CoroutineCleanup::run);

    static {
        function("instsimplify", new InstSimplify(), CONTROL_FLOW);
        add(Pass.bottomUp("always-inline", Pass.Scope.READS_CALLEES, Inliner::inlineForced)
                .asRequired());
    }

    /** These go first, since no other pass looks into an unsplit coroutine or past a counter's intrinsic. */
    static final List<Pass> LOWERING = List.of(INSTRPROF, CORO_EARLY, CORO_SPLIT, CORO_CLEANUP);

    private Passes() {}

    private static Pass function(String name, FunctionPass pass, List<Analysis<?>> keeps) {
        return add(Pass.function(name, pass).keeping(keeps));
    }

    private static Pass variant(String name, String option, FunctionPass pass) {
        return add(Pass.function(name, pass).withOption(option));
    }

    private static Pass coroutines(String name, ModulePass pass) {
        return add(Pass.lowering(name, pass, module -> module.declares(IntrinsicTrait.COROUTINE)));
    }

    private static Pass add(Pass pass) {
        BY_NAME.put(pass.spelling(), pass);
        return pass;
    }

    /** A name with or without options, of which those that no row has are dropped. */
    static Pass spelled(String word) {
        int bracket = word.indexOf('<');
        if (bracket < 0 || BY_NAME.containsKey(word)) {
            return named(word);
        }
        Pass plain = named(word.substring(0, bracket).strip());
        Pass cleanup = cleanup(plain);
        return plain.scope() == Pass.Scope.FUNCTION && cleanup.spelling().equals(word) ? cleanup : plain;
    }

    static Pass cleanup(Pass pass) {
        return pass.withOption(Pass.CLEANUP);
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
