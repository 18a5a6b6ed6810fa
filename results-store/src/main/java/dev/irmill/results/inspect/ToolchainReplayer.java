package dev.irmill.results.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Replay;
import dev.irmill.pipeline.inspect.ReplayJob;
import dev.irmill.pipeline.job.JobClient;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.WorkersNeeded;
import dev.irmill.pipeline.text.PassOutput;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.StoredModule;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.web.server.ResponseStatusException;

/** Replay and blame for a module that an LLVM toolchain optimized, from its {@code opt -print-changed}. */
@Service
class ToolchainReplayer {
    private final Roster roster;
    private final Batches batches;
    private final Workshop workshop;
    private final ApplicationEventPublisher events;

    ToolchainReplayer(Roster roster, Batches batches, Workshop workshop, ApplicationEventPublisher events) {
        this.roster = roster;
        this.batches = batches;
        this.workshop = workshop;
        this.events = events;
    }

    boolean ran(StoredModule module) {
        return batches.get(module.item().batch()).options().usesToolchain();
    }

    Replay replay(StoredModule module, String function) {
        CompileOptions options = batches.get(module.item().batch()).options();
        events.publishEvent(new WorkersNeeded());
        if (!roster.toolchains().contains(options.toolchain())) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "to replay, register " + options.toolchain() + " with a mid-end worker");
        }
        if (module.source() == null || module.middle() == null) {
            throw Problems.notFound("optimized IR of module " + module.item().id());
        }
        ReplayJob.Question question = new ReplayJob.Question(function, options, module.passList());
        ReplayJob.Answer answer = workshop.ask(ReplayJob.request(module.source(), question));

        boolean rebuilt = !answer.build().equals(module.middle().build());
        String note = options.toolchain() + " was rebuilt since batch "
                + module.item().batch() + " ran: the replay is what its passes do now.";
        return new Replay(function, rebuilt, null, rebuilt ? List.of(note) : List.of(), ReplaySteps.of(answer));
    }

    /** See {@link PassOutput#firstDifferingPass}. Null, with a note, if the replays cannot tell. */
    @Nullable
    String firstDifferingPass(StoredModule base, StoredModule head, String function, Set<String> notes) {
        Replay before;
        Replay after;
        try {
            before = replay(base, function);
            after = replay(head, function);
        } catch (CompileException | JobClient.UnavailableException e) {
            notes.add("No pass is named, since a replay failed: " + e.getMessage());
            return null;
        } catch (ResponseStatusException e) {
            notes.add("No pass is named: " + e.getReason());
            return null;
        }
        notes.addAll(before.notes());
        notes.addAll(after.notes());
        if (!Objects.equals(base.source(), head.source())) {
            notes.add("The two sources differ, so the pass that is named may only be the first to show it.");
        }
        String pass = PassOutput.firstDifferingPass(outputsOf(before), outputsOf(after));
        if (pass == null) {
            notes.add("No pass is named: the two replays print the same code after each pass.");
        }
        return pass;
    }

    private static List<PassOutput> outputsOf(Replay replay) {
        return replay.steps().stream()
                .map(step -> new PassOutput(step.pass(), step.ir()))
                .toList();
    }
}
