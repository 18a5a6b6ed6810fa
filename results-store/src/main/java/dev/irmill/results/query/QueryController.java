package dev.irmill.results.query;

import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.CounterTotal;
import dev.irmill.pipeline.api.FailureGroup;
import dev.irmill.pipeline.api.FunctionItem;
import dev.irmill.pipeline.api.HistoryPoint;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.api.RefutedFunction;
import dev.irmill.pipeline.summary.PassTotal;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** The routes that list and filter. */
@RestController
@RequestMapping("/api/v1")
class QueryController {
    private final Batches batches;
    private final BatchSearch batchSearch;
    private final ModuleSearch modules;
    private final FunctionSearch functions;
    private final Histories histories;
    private final CounterStore counters;
    private final RefutationStore refutations;

    QueryController(
            Batches batches,
            BatchSearch batchSearch,
            ModuleSearch modules,
            FunctionSearch functions,
            Histories histories,
            CounterStore counters,
            RefutationStore refutations) {
        this.batches = batches;
        this.batchSearch = batchSearch;
        this.modules = modules;
        this.functions = functions;
        this.histories = histories;
        this.counters = counters;
        this.refutations = refutations;
    }

    /** Lists batches, the newest first. */
    @GetMapping("/batches")
    Page<Batch> listBatches(BatchFilter filter, Paging paging) {
        return batchSearch.page(filter, paging);
    }

    /** A batch's modules, in the order of their upload. */
    @GetMapping("/batches/{id}/modules")
    Page<ModuleItem> listModulesOfBatch(@PathVariable long id, Filter filter, Paging paging) {
        return pageOfModules(filter.within(batches.get(id).id()), paging);
    }

    /** Each pass's time, changes and rules, summed over the batch, the slowest first. */
    @GetMapping("/batches/{id}/passes")
    Page<PassTotal> listPasses(@PathVariable long id, Paging paging) {
        return paging.slice(batchSearch.passes(batches.get(id).id()));
    }

    /** The statistics of a batch's toolchain or proofs, summed over its modules, by name. */
    @GetMapping("/batches/{id}/counters")
    Page<CounterTotal> listCounters(@PathVariable long id, Paging paging) {
        return paging.slice(counters.of(batches.get(id)));
    }

    /**
     * The functions that were refuted in a batch with the option prove, by pass and rules.
     *
     * @param pass only those that this pass broke
     * @param rule only those on which this rule fired in that pass
     */
    @GetMapping("/batches/{id}/refutations")
    Page<RefutedFunction> listRefutations(
            @PathVariable long id,
            @RequestParam(defaultValue = "") String pass,
            @RequestParam(defaultValue = "") String rule,
            Paging paging) {
        return paging.slice(refutations.of(batches.get(id)).stream()
                .filter(each -> pass.isEmpty() || each.pass().equals(pass))
                .filter(each -> rule.isEmpty() || each.rules().contains(rule))
                .toList());
    }

    /** A batch's failures by cause, the most frequent first. */
    @GetMapping("/batches/{id}/failures")
    Page<FailureGroup> listFailureGroups(
            @PathVariable long id,
            Paging paging,
            @Parameter(hidden = true) @RequestHeader(name = HttpHeaders.AUTHORIZATION, required = false) @Nullable
                    String authorization) {
        Batch batch = batches.get(id);
        FailureGroups groups = new FailureGroups();
        modules.forEachPage(
                Filter.ofBatch(id, ModuleItem.FAILED),
                Paging.MAX_LIMIT,
                page -> page.forEach(module -> groups.add(module.item())));

        String curl = authorization == null ? "curl -fsS " : "curl -fsS -H \"Authorization: Bearer $IRMILL_TOKEN\" ";
        String base = ServletUriComponentsBuilder.fromCurrentContextPath().toUriString();
        return paging.slice(groups.toList(
                batch.options(),
                module -> curl + ShellWords.quote(base + "/api/v1/modules/" + module + "/artifacts/source")));
    }

    /** Modules of all batches, the newest first. In a search by parts, a page can be short and still have a next one. */
    @GetMapping("/modules")
    Page<ModuleItem> findModules(Filter filter, Paging paging) {
        return search(filter, each -> pageOfModules(each, paging));
    }

    /** Looks for the names as they are, and if one of them is nobody's, for those that have it as a part. */
    private <T> Page<T> search(Filter filter, Function<Filter, Page<T>> finder) {
        Page<T> page = finder.apply(filter);
        Filter loosened = page.items().isEmpty() && page.next() == null ? modules.loosened(filter) : null;
        return loosened == null ? page : finder.apply(loosened);
    }

    private Page<ModuleItem> pageOfModules(Filter filter, Paging paging) {
        Page<StoredModule> page = functions.pageOfModules(filter, paging, false);
        return new Page<>(page.items().stream().map(StoredModule::item).toList(), page.next());
    }

    /** One module. */
    @GetMapping("/modules/{id}")
    ModuleItem getModule(@PathVariable long id) {
        return modules.get(id).item();
    }

    /**
     * A module's functions, by name.
     *
     * @param contains part of the name, mangled or not, in either case
     */
    @GetMapping("/modules/{id}/functions")
    Page<FunctionItem> listFunctionsOfModule(
            @PathVariable long id, @RequestParam(defaultValue = "") String contains, Filter filter, Paging paging) {
        List<FunctionItem> items = new ArrayList<>();
        functions.forEach(filter, List.of(modules.get(id)), items::add);
        items.removeIf(item -> !NameMatch.hasPart(item.function(), contains));
        return paging.slice(items);
    }

    /** Functions of all batches, the newest first. A page can be short and still have a next one. */
    @GetMapping("/functions")
    Page<FunctionItem> findFunctions(Filter filter, Paging paging) {
        return search(filter, each -> functions.page(each, paging));
    }

    /** A module's or function's figures over time, the newest first. The filter must name one. */
    @GetMapping("/history")
    Page<HistoryPoint> getHistory(Filter filter, Paging paging) {
        if (filter.module() == null && filter.function() == null) {
            throw Problems.badRequest("name a module, a function or both");
        }
        return filter.module() == null
                ? search(filter, each -> histories.page(each, paging))
                : histories.page(filter, paging);
    }
}
