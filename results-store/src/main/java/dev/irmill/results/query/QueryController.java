package dev.irmill.results.query;

import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.summary.PassTotal;
import dev.irmill.results.Problems;
import dev.irmill.results.batch.Batches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    QueryController(Batches batches, BatchSearch batchSearch, ModuleSearch modules, FunctionSearch functions) {
        this.batches = batches;
        this.batchSearch = batchSearch;
        this.modules = modules;
        this.functions = functions;
    }

    @GetMapping("/batches")
    Page<Batch> batches(Filter filter, Paging paging) {
        return batchSearch.page(filter, paging);
    }

    @GetMapping("/batches/{id}/modules")
    Page<ModuleItem> modulesOf(@PathVariable long id, Filter filter, Paging paging) {
        return modules(filter.within(batches.get(id).id()), paging);
    }

    @GetMapping("/batches/{id}/passes")
    Page<PassTotal> passes(@PathVariable long id, Paging paging) {
        return paging.slice(batchSearch.passes(batches.get(id).id()));
    }

    @GetMapping("/batches/{id}/failures")
    Page<FailureGroup> failures(
            @PathVariable long id,
            Paging paging,
            @RequestHeader(name = HttpHeaders.AUTHORIZATION, required = false) @Nullable String authorization) {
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

    @GetMapping("/modules")
    Page<ModuleItem> modules(Filter filter, Paging paging) {
        Page<StoredModule> page = modules.page(filter, paging);
        return new Page<>(page.items().stream().map(StoredModule::item).toList(), page.next());
    }

    @GetMapping("/modules/{id}")
    ModuleItem module(@PathVariable long id) {
        return modules.get(id).item();
    }

    @GetMapping("/modules/{id}/functions")
    Page<FunctionItem> functionsOf(
            @PathVariable long id, @RequestParam(defaultValue = "") String contains, Filter filter, Paging paging) {
        List<FunctionItem> items = new ArrayList<>();
        functions.forEach(filter, List.of(modules.get(id)), items::add);
        items.removeIf(item -> !item.function().contains(contains));
        return paging.slice(items);
    }

    @GetMapping("/functions")
    Page<FunctionItem> functions(Filter filter, Paging paging) {
        return functions.page(filter, paging);
    }

    @GetMapping("/history")
    Page<HistoryPoint> history(Filter filter, Paging paging) {
        if (filter.module() == null && filter.function() == null) {
            throw Problems.badRequest("name a module, a function or both");
        }
        Page<StoredModule> page = modules.page(filter, paging);
        if (filter.function() == null) {
            return new Page<>(page.items().stream().map(HistoryPoint::of).toList(), page.next());
        }
        Map<Long, ModuleItem> byId = new HashMap<>();
        page.items().forEach(module -> byId.put(module.item().id(), module.item()));
        List<HistoryPoint> points = new ArrayList<>();
        functions.forEach(filter, page.items(), function -> {
            points.add(HistoryPoint.of(Objects.requireNonNull(byId.get(function.moduleId())), function));
        });
        return new Page<>(points, page.next());
    }
}
