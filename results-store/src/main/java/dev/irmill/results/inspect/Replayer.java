package dev.irmill.results.inspect;

import dev.irmill.ir.Function;
import dev.irmill.ir.Names;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.Tracing;
import dev.irmill.pipeline.stage.Builds;
import dev.irmill.pipeline.stage.StageModules;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.results.Problems;
import dev.irmill.results.query.ModuleTrails;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Service;

/** Takes a stored module through its passes again, and keeps one function's text along the way. */
@Service
class Replayer {
    private final Workshop workshop;
    private final TrailStore trails;

    Replayer(Workshop workshop, TrailStore trails) {
        this.workshop = workshop;
        this.trails = trails;
    }

    Replay replay(StoredModule stored, String function) {
        Trail logged = trails.of(stored).middle().get(function);
        if (logged == null || stored.source() == null || stored.middle() == null) {
            throw Problems.notFound(
                    "function " + function + " in module " + stored.item().id());
        }
        PassList passes = passesOf(stored);
        boolean buildChanged = !stored.middle().build().startsWith(Builds.shared());

        return workshop.withModule(stored.source(), (module, job) -> {
            Recording recording = new Recording(function);
            module.definitions().forEach(definition -> recording.changed(PassEntry.INPUT, 0, definition));
            PassLog log = new PassLog();
            StageModules.assumeDefaultTarget(module);
            Optimizer.run(module, passes, log, job, new Tracing(false, Tracing.NO_LIMIT, recording));
            Trail now =
                    ModuleTrails.of(Trail.of(log.entries()), List.of()).middle().get(function);
            boolean matchesLog = now != null && fingerprints(now).equals(fingerprints(logged));
            return new Replay(function, buildChanged, matchesLog, notes(buildChanged, matchesLog), recording.steps);
        });
    }

    private static PassList passesOf(StoredModule stored) {
        try {
            return PassList.parse(stored.passList());
        } catch (IllegalArgumentException e) {
            throw Problems.badRequest("the compiler has changed since this batch ran: " + e.getMessage());
        }
    }

    private static List<Long> fingerprints(Trail trail) {
        return trail.steps().stream().map(Trail.Step::fingerprint).toList();
    }

    private static List<String> notes(boolean buildChanged, boolean matchesLog) {
        if (matchesLog) {
            return buildChanged
                    ? List.of("The compiler has changed since this batch ran, but every step still matches its log.")
                    : List.of();
        }
        String cause =
                buildChanged ? "The compiler has changed since this batch ran" : "The replay departs from the log";
        return List.of(cause + ": these steps are what the passes do now, not what they did then.");
    }

    private static final class Recording implements Tracing.Listener {
        private final String function;
        private final List<Replay.Step> steps = new ArrayList<>();

        Recording(String function) {
            this.function = function;
        }

        @Override
        public void changed(String pass, int step, Function changed) {
            if (Names.display(changed.name()).equals(function)) {
                String ir =
                        changed.isDeclaration() ? "" : IrPrinter.toText(changed).strip();
                String diff = steps.isEmpty()
                        ? null
                        : ListingDiff.ofIr(steps.get(steps.size() - 1).ir(), ir, true);
                steps.add(new Replay.Step(pass, step, ir, diff));
            }
        }
    }
}
