package dev.irmill.results.inspect;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Replay;
import dev.irmill.pipeline.inspect.ReplayJob;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.List;
import org.springframework.stereotype.Service;

/** Has a worker replay a function through irmill's own passes, and holds the result to the stored log. */
@Service
class Replayer {
    private final Workshop workshop;
    private final TrailStore trails;
    private final Batches batches;

    Replayer(Workshop workshop, TrailStore trails, Batches batches) {
        this.workshop = workshop;
        this.trails = trails;
        this.batches = batches;
    }

    Replay replay(StoredModule stored, String function) {
        Trail logged = trails.of(stored).middle().get(function);
        if (logged == null || stored.source() == null || stored.middle() == null) {
            throw Problems.notFound(
                    "function " + function + " in module " + stored.item().id());
        }
        CompileOptions options = batches.get(stored.item().batch()).options();
        ReplayJob.Question question = new ReplayJob.Question(function, options, stored.passList());
        ReplayJob.Answer answer = workshop.ask(ReplayJob.request(stored.source(), question));

        boolean buildChanged = !answer.build().equals(stored.middle().build());
        boolean matchesLog = answer.fingerprints()
                .equals(logged.steps().stream().map(Trail.Step::fingerprint).toList());
        return new Replay(function, buildChanged, matchesLog, notes(buildChanged, matchesLog), ReplaySteps.of(answer));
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
}
