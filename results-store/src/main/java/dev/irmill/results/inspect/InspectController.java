package dev.irmill.results.inspect;

import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.api.Diff;
import dev.irmill.pipeline.api.FunctionView;
import dev.irmill.pipeline.api.LogEntry;
import dev.irmill.pipeline.api.Replay;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.PassNames;
import dev.irmill.pipeline.text.Listing;
import dev.irmill.results.Problems;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.NameMatch;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The routes about one function. Its name is a parameter, since it can hold anything, a slash included. */
@RestController
@RequestMapping("/api/v1")
class InspectController {
    private final ModuleSearch modules;
    private final TrailStore trails;
    private final FunctionTexts texts;
    private final Replayer replayer;
    private final ToolchainReplayer toolchains;
    private final Differ differ;

    InspectController(
            ModuleSearch modules,
            TrailStore trails,
            FunctionTexts texts,
            Replayer replayer,
            ToolchainReplayer toolchains,
            Differ differ) {
        this.differ = differ;
        this.modules = modules;
        this.trails = trails;
        this.texts = texts;
        this.replayer = replayer;
        this.toolchains = toolchains;
    }

    /**
     * One function's source, optimized IR, assembly and pass log.
     *
     * @param name mangled or not, as wherever a route takes one function
     */
    @GetMapping("/modules/{id}/function")
    FunctionView getFunction(@PathVariable long id, @RequestParam String name) {
        StoredModule module = modules.get(id);
        String function = resolve(module, name);
        List<PassEntry> log = texts.log(module, function);
        if (log.isEmpty()) {
            throw Problems.notFound("function " + name + " in module " + id);
        }
        Set<String> notes = new LinkedHashSet<>();
        String source = textOf(texts.source(module, function, notes));
        String optimized = textOf(texts.optimized(module, function, notes));
        String assembly = textOf(texts.assembly(module, function, notes));
        List<LogEntry> lines = log.stream().map(InspectController::lineOf).toList();
        StringJoiner all =
                new StringJoiner("\n").add(function).add(source).add(optimized).add(assembly);
        log.forEach(entry -> entry.inlined().forEach(all::add));
        return new FunctionView(
                function, source, optimized, assembly, lines, List.copyOf(notes), Demangler.namesIn(all.toString()));
    }

    private String resolve(StoredModule module, String typed) {
        return NameMatch.resolve(typed, trails.of(module).middle().keySet());
    }

    private static @Nullable String textOf(@Nullable Listing listing) {
        return listing == null ? null : listing.text();
    }

    private static LogEntry lineOf(PassEntry entry) {
        ObjectNode line =
                JsonMapper.shared().readTree(PassLogJson.write(List.of(entry))).asObject();
        return JsonMapper.shared().treeToValue(line.put("pass", PassNames.current(entry.pass())), LogEntry.class);
    }

    /** One function's IR after each pass that changes it, made by a worker that runs the passes again. */
    @GetMapping("/modules/{id}/replay")
    Replay replayFunction(@PathVariable long id, @RequestParam String function) {
        StoredModule module = modules.get(id);
        String name = resolve(module, function);
        return toolchains.ran(module) ? toolchains.replay(module, name) : replayer.replay(module, name);
    }

    /**
     * How one function's IR and assembly differ between two batches.
     *
     * @param base a batch's id, as is head
     * @param function its name, or that of a variable or anything else that a comparison lists
     */
    @GetMapping("/diff")
    Diff diffFunction(
            @RequestParam long base,
            @RequestParam long head,
            @RequestParam String module,
            @RequestParam String function) {
        return differ.diff(modules.named(base, module), modules.named(head, module), function);
    }
}
