package dev.irmill.opt.pass;

import dev.irmill.ir.Block;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.analysis.ValueFacts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something worked out about one function, which passes {@linkplain PassContext#get ask for} and never build. Each is
 * one constant, and so its own key in the cache.
 */
public interface Analysis<T> {
    /** The dominator tree, with the blocks' order. */
    Analysis<Dominators> DOMINATORS = new Analysis<>() {
        @Override
        public Dominators compute(PassContext context) {
            return new Dominators(context.function());
        }

        @Override
        public boolean agree(Dominators kept, Dominators fresh) {
            return kept.reversePostOrder().equals(fresh.reversePostOrder())
                    && fresh.reversePostOrder().stream().allMatch(block -> kept.idom(block) == fresh.idom(block));
        }
    };

    Analysis<Loops> LOOPS = new Analysis<>() {
        @Override
        public Loops compute(PassContext context) {
            return new Loops(context.dominators());
        }

        @Override
        public boolean agree(Loops kept, Loops fresh) {
            return kept.nestedOrder().equals(fresh.nestedOrder())
                    && fresh.nestedOrder().stream()
                            .allMatch(block -> kept.depth(block) == fresh.depth(block)
                                    && headerOf(block, kept) == headerOf(block, fresh));
        }

        private static @Nullable Block headerOf(Block block, Loops loops) {
            Loop loop = loops.loopOf(block);
            return loop == null ? null : loop.header();
        }
    };

    /** What is still true after edits of instructions alone. */
    List<Analysis<?>> CONTROL_FLOW = List.of(DOMINATORS, LOOPS);

    /** The facts that hold anywhere in the function. They remember nothing, so no change makes them stale. */
    Analysis<ValueFacts> FACTS = new Analysis<>() {
        @Override
        public ValueFacts compute(PassContext context) {
            return new ValueFacts(context.function());
        }

        @Override
        public boolean agree(ValueFacts kept, ValueFacts fresh) {
            return kept.function() == fresh.function();
        }
    };

    T compute(PassContext context);

    /** Whether a result that was kept still answers as one that has just been computed does. */
    boolean agree(T kept, T fresh);
}
