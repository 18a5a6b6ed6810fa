package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import dev.irmill.opt.ssa.Phis;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ways of unrolling a loop that has its {@link LoopForm}. {@link Unroller} chooses among them. */
final class Unrolling {
    private Unrolling() {}

    /** Writes out all iterations. Branches that leave from the middle stay. */
    static void fully(LoopBody body, int trips) {
        LoopCopier copier = startInPreheader(body);
        for (int i = 0; i < trips; i++) {
            copier.copyIteration();
        }
        copier.leave();
        LoopCopier.erase(body);
    }

    private static LoopCopier startInPreheader(LoopBody body) {
        List<Value> first = LoopCopier.firstValues(body);
        body.entering().terminator().erase();
        return new LoopCopier(body, body.entering(), first);
    }

    /** Writes the first iteration before the loop. */
    static void peel(LoopBody body) {
        LoopCopier copier = startInPreheader(body);
        copier.copyIteration();
        copier.test(body.header());
        CfgEdits.dropPhiEntries(body.entering(), body.header());
        copier.carryInto(body.header().phis());
        body.header().phis().forEach(Phis::removeIfTrivial);
    }

    /**
     * Does so many iterations for each test of the count, and the others in the old loop.
     *
     * @param counters those of the header's phis that are affine
     */
    static void withRemainder(LoopBody body, Sum backEdges, Map<Instruction, Affine> counters, int factor) {
        List<Value> first = LoopCopier.firstValues(body);
        LeadingLoop leading = new LeadingLoop(body, backEdges, factor, false);
        List<Instruction> phis = LoopCopier.startPhis(leading.header(), first, leading.setup());
        LoopCopier copier = new LoopCopier(body, leading.header(), phis);
        for (int i = 0; i < factor; i++) {
            copier.copyIteration();
        }
        copier.carryInto(phis);
        // Counters are computed anew, so that the new loop need not keep them up to date.
        List<Value> resumed = new ArrayList<>(copier.carried());
        List<Instruction> old = body.header().phis();
        counters.forEach(
                (phi, counter) -> resumed.set(old.indexOf(phi), leading.after().valueAt(counter, leading.covered())));
        leading.finish(
                copier.current(),
                null,
                resumed,
                copier::copyOf,
                LoopHints.of(body).with(LoopHints.Hint.NO_UNROLL));
    }

    /** Repeats the body with its test, which needs no count. */
    static void withTests(LoopBody body, int factor) {
        Block header = LoopCopier.copyLoop(body, factor, LoopHints.of(body).with(LoopHints.Hint.NO_UNROLL));
        body.entering().terminator().setSuccessor(0, header);
        LoopCopier.erase(body);
    }
}
