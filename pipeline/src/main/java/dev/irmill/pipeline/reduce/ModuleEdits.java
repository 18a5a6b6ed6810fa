package dev.irmill.pipeline.reduce;

import dev.irmill.ir.IrModule;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A simplification that edits the module in memory. An edit need not keep it valid, since the verifier then turns the
 * candidate down. But it must cope with what earlier edits of its list have done.
 */
record ModuleEdits(String name, Function<IrModule, List<Runnable>> edits) implements Simplification {
    @Override
    public int count(Candidate current) {
        return edits.apply(current.module()).size();
    }

    @Override
    public @Nullable Candidate apply(Candidate current, int from, int to) {
        IrModule module = Candidate.read(current.text());
        edits.apply(module).subList(from, to).forEach(Runnable::run);
        return Uses.hasDanglingBlockAddress(module) ? null : Candidate.ifValid(Candidate.print(module));
    }
}
