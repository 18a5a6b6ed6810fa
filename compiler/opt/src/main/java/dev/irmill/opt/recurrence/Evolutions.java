package dev.irmill.opt.recurrence;

import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.PassContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@link Evolution} of each of a function's loops, made when it is first asked for. */
public final class Evolutions {
    public static final Analysis<Evolutions> ANALYSIS = new Analysis<>() {
        @Override
        public Evolutions compute(PassContext context) {
            return new Evolutions(context.loops(), context.facts());
        }

        @Override
        public boolean agree(Evolutions kept, Evolutions fresh) {
            return kept.counts().equals(fresh.counts());
        }
    };

    private final Loops loops;
    private final ValueFacts facts;
    private final Map<Loop, Optional<Evolution>> known = new HashMap<>();

    private Evolutions(Loops loops, ValueFacts facts) {
        this.loops = loops;
        this.facts = facts;
    }

    /** Null for a loop that has no {@link LoopBody}. */
    public @Nullable Evolution of(Loop loop) {
        return known.computeIfAbsent(loop, this::analyse).orElse(null);
    }

    private Optional<Evolution> analyse(Loop loop) {
        return Optional.ofNullable(LoopBody.of(loop, loops)).map(body -> new Evolution(body, facts, null));
    }

    private List<Optional<Sum>> counts() {
        return loops.innerFirst().stream()
                .map(loop -> Optional.ofNullable(of(loop)).map(Evolution::backEdges))
                .toList();
    }
}
