package dev.irmill.results.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.api.Reduction;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.inspect.ReduceJob;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.Filter;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.NameMatch;
import dev.irmill.results.query.Paging;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes that shrink a module. */
@RestController
@RequestMapping("/api/v1/modules/{id}/reductions")
class ReductionController {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(8);

    private static final String REACHED = """
            SELECT frontend_result IS NOT NULL, coalesce((SELECT triple FROM stage_result WHERE id = midend_result), '')
            FROM module WHERE id = ?""";

    private final Batches batches;
    private final ModuleSearch modules;
    private final TrailStore trails;
    private final Workshop workshop;
    private final Reductions reductions;
    private final JdbcTemplate jdbc;

    ReductionController(
            Batches batches,
            ModuleSearch modules,
            TrailStore trails,
            Workshop workshop,
            Reductions reductions,
            JdbcTemplate jdbc) {
        this.batches = batches;
        this.modules = modules;
        this.trails = trails;
        this.workshop = workshop;
        this.reductions = reductions;
        this.jdbc = jdbc;
    }

    /** The reductions that were made of a module, the newest first. */
    @GetMapping
    Page<Reduction> listReductions(@PathVariable long id, Paging paging) {
        return paging.slice(reductions.of(modules.get(id).item()));
    }

    /**
     * Has a worker shrink the module, waits for it, and stores the result. One that is stored already is given again.
     *
     * @param test failure: it fails for the same cause. check-pass: a function disagrees after the same pass.
     *     difference: the function differs from the same pass on, between this batch's options and the base's.
     * @param base a batch's id, for a difference
     * @param function for a difference
     */
    @PostMapping
    Reduction reduceModule(
            @PathVariable long id,
            @RequestParam(defaultValue = Reduction.FAILURE) String test,
            @RequestParam(required = false) @Nullable Long base,
            @RequestParam(required = false) @Nullable String function) {
        Filter.oneOf("test", test, Reduction.TESTS);
        boolean isDifference = test.equals(Reduction.DIFFERENCE);
        if (isDifference != (base != null) || isDifference != (function != null)) {
            throw Problems.badRequest("base and function go with test=difference, which needs both");
        }
        StoredModule module = modules.get(id);
        CompileOptions options = batches.get(module.item().batch()).options();
        if (base != null && function != null) {
            return reduceDifference(module, options, batches.get(base), function);
        }
        ReductionPlan plan = test.equals(Reduction.FAILURE)
                ? ReductionPlan.ofFailure(module, options, reached(id))
                : ReductionPlan.ofCheck(module, options);
        return reduce(
                new Reductions.Wish(module.item(), test, null, null),
                plan,
                new ReduceJob.Question(test, options, options, ""));
    }

    private ReductionPlan.Reached reached(long module) {
        return jdbc
                .query(REACHED, (row, number) -> new ReductionPlan.Reached(row.getBoolean(1), row.getString(2)), module)
                .stream()
                .findFirst()
                .orElseThrow(() -> Problems.notFound("module " + module));
    }

    private Reduction reduceDifference(StoredModule head, CompileOptions options, Batch base, String typed) {
        ModuleTrails inHead = trails.of(head);
        String function = NameMatch.resolve(typed, inHead.middle().keySet());
        if (!inHead.middle().containsKey(function)) {
            throw Problems.notFound(
                    "function " + typed + " in module " + head.item().id());
        }
        Trail before = trails.of(modules.named(base.id(), head.item().name())).survivor(function);
        Trail after = inHead.survivor(function);
        boolean sameIr = before != null
                && after != null
                && before.last().fingerprint() == after.last().fingerprint();
        return reduce(
                new Reductions.Wish(head.item(), Reduction.DIFFERENCE, base.id(), function),
                ReductionPlan.ofDifference(head, sameIr),
                new ReduceJob.Question(Reduction.DIFFERENCE, options, base.options(), function));
    }

    private Reduction reduce(Reductions.Wish wish, ReductionPlan plan, ReduceJob.Question question) {
        Optional<Reduction> stored =
                reductions.of(wish.module()).stream().filter(wish::isMetBy).findFirst();
        if (stored.isPresent()) {
            return stored.get();
        }
        CompileOptions needed = question.options().usesToolchain() ? question.options() : question.base();
        try {
            return reductions.add(
                    wish,
                    plan.kind(),
                    workshop.ask(
                            ReduceJob.request(plan.stage(), needed.toolchain(), plan.input(), question), TIME_LIMIT));
        } catch (CompileException refusal) {
            throw ReductionPlan.conflict(refusal.getMessage());
        }
    }
}
