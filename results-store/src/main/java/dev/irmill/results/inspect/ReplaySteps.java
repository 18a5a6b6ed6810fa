package dev.irmill.results.inspect;

import dev.irmill.pipeline.api.Replay;
import dev.irmill.pipeline.inspect.ReplayJob;
import dev.irmill.pipeline.text.Listing;
import dev.irmill.pipeline.text.ListingDiff;
import java.util.ArrayList;
import java.util.List;

/** Turns what a worker replayed into what a client is shown. */
final class ReplaySteps {
    private ReplaySteps() {}

    /** The worker's steps, each with its diff. */
    static List<Replay.Step> of(ReplayJob.Answer answer) {
        List<Replay.Step> steps = new ArrayList<>();
        Listing before = null;
        for (ReplayJob.Step step : answer.steps()) {
            Listing after = Listing.ofFunction(step.ir());
            String diff = before == null ? null : ListingDiff.between(before, after);
            steps.add(new Replay.Step(step.pass(), step.step(), step.ir(), diff));
            before = after;
        }
        return steps;
    }
}
