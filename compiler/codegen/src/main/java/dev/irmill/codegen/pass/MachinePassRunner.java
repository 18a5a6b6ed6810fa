package dev.irmill.codegen.pass;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Function;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Tracing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Takes a module's functions through a back end's table.
 *
 * <p>Runs of functions go side by side. All of a run go through one pass before any goes through the next, so that the
 * pass's code and the functions stay in the processor's cache.
 */
public final class MachinePassRunner<U extends MachineUnit> {
    private final List<MachinePass<U>> table;
    private final boolean optimizing;
    private final PassLog log;
    private final Job job;
    private final Tracing tracing;
    private int optionalRuns;

    public MachinePassRunner(List<MachinePass<U>> table, boolean optimizing, PassLog log, Job job, Tracing tracing) {
        this.table = table;
        this.optimizing = optimizing;
        this.log = log;
        this.job = job;
        this.tracing = tracing;
    }

    /**
     * Compiles each function, and adds what is refused in any, in the functions' order.
     *
     * @param begin makes a function's unit, which is let go when the table ends; it is called from any thread
     */
    public void run(List<Function> functions, java.util.function.Function<Function, U> begin, Refusals refusals) {
        Map<Function, Refusals> refused = new ConcurrentHashMap<>();
        Map<Function, Runnable> waiting = new ConcurrentHashMap<>();
        Consumer<List<Function>> work = run -> {
            List<U> units = run.stream().map(begin).toList();
            units.forEach(unit -> refused.put(unit.source(), unit.refusals()));
            runTable(new ArrayList<>(units), waiting);
        };
        try {
            if (tracing.needsOneThread()) {
                functions.forEach(function -> work.accept(List.of(function)));
            } else {
                job.forEachRun(functions, work);
            }
            functions.stream().map(waiting::remove).filter(Objects::nonNull).forEach(Runnable::run);
        } finally {
            functions.stream().map(refused::get).filter(Objects::nonNull).forEach(refusals::addAll);
        }
    }

    /** Leaves the rest of the table, for each function that must wait, to be run later. */
    private void runTable(List<U> units, Map<Function, Runnable> waiting) {
        for (int row = 0; row < table.size(); row++) {
            MachinePass<U> pass = table.get(row);
            if (!pass.makesWait()) {
                runOnAll(pass, units);
                continue;
            }
            List<MachinePass<U>> rest = table.subList(row + 1, table.size());
            for (U unit : units) {
                if (!unit.abandoned && unit.refusals().isEmpty() && isWanted(pass, unit)) {
                    waiting.put(unit.source(), () -> rest.forEach(later -> runOnAll(later, List.of(unit))));
                }
            }
            units.removeIf(unit -> waiting.containsKey(unit.source()));
        }
    }

    private void runOnAll(MachinePass<U> pass, List<U> units) {
        if (pass.optional() && !optimizing) {
            return;
        }
        Consumer<U> body = pass.body();
        long start = log.now();
        boolean ran = false;
        for (int i = 0; i < units.size(); i++) {
            U unit = units.get(i);
            // Selection still looks for more causes, but its code is not whole.
            if (unit.abandoned || (unit.form != CodeForm.IR && !unit.refusals().isEmpty())) {
                continue;
            }
            if (body == null) {
                log.add(unit.takeEntry(pass.name(), pass.step(), unit.sizeAtCheckpoint));
                unit.sizeAtCheckpoint = unit.size();
            } else if (isWanted(pass, unit)) {
                attempt(pass, body, unit);
                ran = true;
            }
        }
        if (ran) {
            log.addTime(pass.name(), log.now() - start);
            job.poll();
        }
    }

    private boolean isWanted(MachinePass<U> pass, U unit) {
        Predicate<U> wanted = pass.wanted();
        if (wanted != null) {
            return wanted.test(unit);
        }
        if (!pass.optional() || tracing.bisectLimit() == Tracing.NO_LIMIT) {
            return true;
        }
        return tracing.allows(++optionalRuns, pass.name(), unit.source());
    }

    private void attempt(MachinePass<U> pass, Consumer<U> body, U unit) {
        try {
            apply(pass, body, unit);
        } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError thrown) {
            CompileException failure = CompileException.during(pass.name(), unit.source(), thrown);
            // An internal error after a refusal is only its consequence.
            if (failure.kind() != FailureKind.INTERNAL_ERROR || unit.refusals().isEmpty()) {
                unit.refusals().add(failure);
            }
            unit.abandoned = true;
        }
    }

    private void apply(MachinePass<U> pass, Consumer<U> body, U unit) {
        Tracing.Listener listener = tracing.listener();
        String listingBefore = listener == null ? "" : unit.listing();
        int sizeBefore = pass.step() == MachinePass.NO_ENTRY ? 0 : unit.size();

        if (unit.form != CodeForm.IR) {
            unit.code().setCurrentLocation(null);
        }
        body.accept(unit);
        unit.form = Objects.requireNonNullElse(pass.leaves(), unit.form);
        if (!unit.refusals().isEmpty()) {
            return;
        }

        if (pass.step() != MachinePass.NO_ENTRY && unit.hasRules()) {
            log.add(unit.takeEntry(pass.name(), pass.step(), sizeBefore));
        }
        if (listener != null && !unit.listing().equals(listingBefore)) {
            listener.lowered(pass.name(), unit.source(), unit.listing());
        }
        if (tracing.verifyEach() && unit.form != CodeForm.IR) {
            MachineVerifier.verify(unit);
        }
    }
}
