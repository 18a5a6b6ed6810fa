package dev.irmill.results.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.toolchain.Toolchain;
import dev.irmill.pipeline.toolchain.ToolchainReplay;
import dev.irmill.pipeline.toolchain.Toolchains;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.StoredModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.web.server.ResponseStatusException;

/** Replay and blame for a module that an LLVM toolchain optimized, from its {@code opt -print-changed}. */
@Service
class ToolchainReplayer {
    private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^;.*\\n");

    private final Toolchains toolchains;
    private final Batches batches;
    private final Workshop workshop;

    ToolchainReplayer(Toolchains toolchains, Batches batches, Workshop workshop) {
        this.toolchains = toolchains;
        this.batches = batches;
        this.workshop = workshop;
    }

    boolean ran(StoredModule module) {
        return !batches.get(module.item().batch()).options().toolchain().isEmpty();
    }

    Replay replay(StoredModule module, String function) {
        CompileOptions options = batches.get(module.item().batch()).options().parse();
        Toolchain toolchain = toolchains
                .find(options.toolchain())
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.CONFLICT, "to replay, register " + options.toolchain() + " with results-store too"));
        if (module.source() == null || module.middle() == null) {
            throw Problems.notFound("optimized IR of module " + module.item().id());
        }
        List<ToolchainReplay.Change> changes = workshop.withBytes(
                module.source(), (source, job) -> ToolchainReplay.changes(toolchain, source, options, function, job));

        List<Replay.Step> steps = new ArrayList<>();
        for (ToolchainReplay.Change change : changes) {
            String ir = COMMENT_LINE.matcher(change.text()).replaceAll("").strip();
            String diff = steps.isEmpty()
                    ? null
                    : ListingDiff.ofIr(steps.get(steps.size() - 1).ir(), ir, true);
            steps.add(new Replay.Step(change.pass(), steps.size() + 1, ir, diff));
        }
        boolean rebuilt = !toolchain.build().equals(module.middle().build());
        String note = options.toolchain() + " was rebuilt since batch "
                + module.item().batch() + " ran: the replay is what its passes do now.";
        return new Replay(function, rebuilt, null, rebuilt ? List.of(note) : List.of(), steps);
    }

    /**
     * The pass after which two replays first print different code. If the two sides are at different passes there,
     * both are named. Null, with a note, if the replays cannot tell.
     */
    @Nullable
    String firstDifferingPass(StoredModule base, StoredModule head, String function, Set<String> notes) {
        Replay before;
        Replay after;
        try {
            before = replay(base, function);
            after = replay(head, function);
        } catch (CompileException e) {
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

        for (int i = 0; i < Math.max(before.steps().size(), after.steps().size()); i++) {
            List<Replay.Step> here = new ArrayList<>();
            before.steps().stream().skip(i).findFirst().ifPresent(here::add);
            after.steps().stream().skip(i).findFirst().ifPresent(here::add);
            if (here.size() == 1
                    || !ListingDiff.ofIr(here.get(0).ir(), here.get(1).ir(), false)
                            .isEmpty()) {
                return here.stream().map(Replay.Step::pass).distinct().collect(Collectors.joining(" or "));
            }
        }
        notes.add("No pass is named: the two replays print the same code after each pass.");
        return null;
    }
}
