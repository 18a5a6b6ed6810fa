package dev.irmill.opt;

import static dev.irmill.opt.Passes.ADCE;
import static dev.irmill.opt.Passes.AGGRESSIVE_INSTCOMBINE;
import static dev.irmill.opt.Passes.CONSTANT_QUERIES;
import static dev.irmill.opt.Passes.DSE;
import static dev.irmill.opt.Passes.FUNCTION_ATTRS;
import static dev.irmill.opt.Passes.GLOBAL_DCE;
import static dev.irmill.opt.Passes.GLOBAL_OPT;
import static dev.irmill.opt.Passes.GVN;
import static dev.irmill.opt.Passes.INDVARS;
import static dev.irmill.opt.Passes.INLINE;
import static dev.irmill.opt.Passes.INLINE_LIBCALLS;
import static dev.irmill.opt.Passes.INLINE_O3;
import static dev.irmill.opt.Passes.INSTCOMBINE;
import static dev.irmill.opt.Passes.JUMP_THREADING;
import static dev.irmill.opt.Passes.LICM;
import static dev.irmill.opt.Passes.LOOP_DELETION;
import static dev.irmill.opt.Passes.LOOP_IDIOM;
import static dev.irmill.opt.Passes.LOOP_LOAD_ELIM;
import static dev.irmill.opt.Passes.LOOP_REDUCE;
import static dev.irmill.opt.Passes.LOOP_ROTATE;
import static dev.irmill.opt.Passes.LOOP_SIMPLIFY;
import static dev.irmill.opt.Passes.LOOP_VECTORIZE;
import static dev.irmill.opt.Passes.MEMCPY_OPT;
import static dev.irmill.opt.Passes.SCCP;
import static dev.irmill.opt.Passes.SIMPLIFY_CFG;
import static dev.irmill.opt.Passes.SLP_VECTORIZE;
import static dev.irmill.opt.Passes.SROA;
import static dev.irmill.opt.Passes.SWITCH_TABLES;
import static dev.irmill.opt.Passes.TAIL_CALLS;
import static dev.irmill.opt.Passes.UNROLL;
import static dev.irmill.opt.Passes.UNROLL_FULL;
import static dev.irmill.opt.Passes.UNROLL_FULL_O3;
import static dev.irmill.opt.Passes.UNROLL_O3;
import static dev.irmill.opt.Passes.UNSWITCH;
import static dev.irmill.opt.Passes.UNSWITCH_O3;
import static dev.irmill.opt.Passes.cleanup;

import java.util.List;
import java.util.stream.Stream;

/** The passes of each optimization level. Each comment says why a pass stands where it does. */
final class Levels {
    /** What removes the bulk of a front end's output. */
    private static final List<Pass> O1 = afterLowering(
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

    private static final List<Pass> O2 = afterLowering(
            SROA, // first: every later pass sees values, not stack slots
            INSTCOMBINE, // before any branch is merged, while llvm.expect still stands at its own
            SIMPLIFY_CFG, // so that calls in dead code are neither counted nor inlined
            GLOBAL_OPT, // once arguments are constants and not loads
            INLINE, // callees first: each has been through all of the passes below
            SROA, // slots whose address only went to a call that is now gone
            SCCP, // constant arguments, through the callees' branches
            INLINE_LIBCALLS, // once strings are constants; its branches are threaded next
            SIMPLIFY_CFG,
            JUMP_THREADING, // a callee's "return 0" against its caller's "if (result)"
            LOOP_ROTATE, // before gvn and licm, which can then rely on a loop's body running
            MEMCPY_OPT, // before gvn, which then finds the stores into the original
            GVN,
            INSTCOMBINE, // on the values that inlining and gvn have brought together
            AGGRESSIVE_INSTCOMBINE, // once addresses have their canonical form
            LICM, // after gvn, so that equal addresses are one value
            LOOP_IDIOM, // once the loop's bounds are invariant
            LOOP_DELETION, // of what that has emptied
            UNROLL_FULL,
            cleanup(SIMPLIFY_CFG),
            cleanup(SROA), // arrays whose indices are now constants
            cleanup(GVN),
            cleanup(INSTCOMBINE),
            cleanup(LICM),
            DSE, // after gvn has removed the loads that kept stores alive
            ADCE,
            SIMPLIFY_CFG, // to tidy up after all the above
            TAIL_CALLS,
            cleanup(LOOP_ROTATE), // of a loop that was recursion
            cleanup(LICM),
            cleanup(SIMPLIFY_CFG),
            FUNCTION_ATTRS, // of the finished function, for its callers
            CONSTANT_QUERIES, // when no more is inlined, and before the functions that it rules out are removed
            GLOBAL_DCE,
            SWITCH_TABLES, // when no caller can thread a jump through the switch any more
            LOOP_SIMPLIFY, // from here on loops grow, so no caller should copy them any more
            UNSWITCH, // so that the vectorizer finds fewer branches
            cleanup(SIMPLIFY_CFG),
            cleanup(LICM),
            LOOP_VECTORIZE,
            LOOP_LOAD_ELIM, // a loop that carries a value through memory was not vectorized
            UNROLL, // vector loops too, and constant remainders
            cleanup(SIMPLIFY_CFG),
            cleanup(SROA),
            cleanup(GVN),
            cleanup(INSTCOMBINE),
            cleanup(LICM),
            SLP_VECTORIZE, // on what was unrolled too
            cleanup(INSTCOMBINE),
            cleanup(LICM),
            LOOP_SIMPLIFY, // remainders are entered from several places
            INDVARS, // late, since narrow counters make narrow vectors
            LOOP_REDUCE); // last: instcombine would undo it

    /** -O3 runs each of these in place of the one of its name. */
    private static final List<Pass> BOLDER = List.of(INLINE_O3, UNSWITCH_O3, UNROLL_FULL_O3, UNROLL_O3);

    /** What only ever adds code. The other passes go by each function's attributes. */
    private static final List<Pass> GROWING = List.of(INLINE_LIBCALLS, UNSWITCH, LOOP_LOAD_ELIM);

    private Levels() {}

    private static Pass bolder(Pass pass) {
        return BOLDER.stream()
                .filter(bold -> bold.name().equals(pass.name()))
                .findAny()
                .orElse(pass);
    }

    static List<Pass> passesOf(Level level) {
        return switch (level) {
            case O0 -> List.of();
            case O1 -> O1;
            case O2 -> O2;
            case O3 -> O2.stream().map(Levels::bolder).toList();
            case OS, OZ -> O2.stream().filter(pass -> !GROWING.contains(pass)).toList();
        };
    }

    private static List<Pass> afterLowering(Pass... passes) {
        return Stream.concat(Passes.LOWERING.stream(), Stream.of(passes)).toList();
    }
}
