package dev.irmill.results.inspect;

import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.api.Diff;
import dev.irmill.pipeline.api.FunctionView;
import dev.irmill.pipeline.api.LogEntry;
import dev.irmill.pipeline.api.Replay;
import dev.irmill.pipeline.summary.PassNames;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.results.Problems;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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

    InspectController(
            ModuleSearch modules,
            TrailStore trails,
            FunctionTexts texts,
            Replayer replayer,
            ToolchainReplayer toolchains) {
        this.modules = modules;
        this.trails = trails;
        this.texts = texts;
        this.replayer = replayer;
        this.toolchains = toolchains;
    }

    /** One function's source, optimized IR, assembly and pass log. */
    @GetMapping("/modules/{id}/function")
    FunctionView getFunction(@PathVariable long id, @RequestParam String name) {
        StoredModule module = modules.get(id);
        List<PassEntry> log = texts.log(module, name);
        if (log.isEmpty()) {
            throw Problems.notFound("function " + name + " in module " + id);
        }
        Set<String> notes = new LinkedHashSet<>();
        String source = texts.source(module, name, notes);
        String optimized = texts.optimized(module, name, notes);
        String assembly = texts.assembly(module, name, notes);
        List<LogEntry> lines = log.stream().map(InspectController::lineOf).toList();
        return new FunctionView(name, source, optimized, assembly, lines, List.copyOf(notes));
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
        return toolchains.ran(module) ? toolchains.replay(module, function) : replayer.replay(module, function);
    }

    /**
     * How one function's IR and assembly differ between two batches.
     *
     * @param base a batch's id, as is head
     */
    @GetMapping("/diff")
    Diff diffFunction(
            @RequestParam long base,
            @RequestParam long head,
            @RequestParam String module,
            @RequestParam String function) {
        StoredModule inBase = modules.named(base, module);
        StoredModule inHead = modules.named(head, module);
        Trail before = trails.of(inBase).survivor(function);
        Trail after = trails.of(inHead).survivor(function);
        if (before == null && after == null) {
            throw Problems.notFound("function " + function + " in either batch's output for " + module);
        }

        Set<String> notes = new LinkedHashSet<>();
        String baseIr = before == null ? "" : texts.optimized(inBase, function, notes);
        String headIr = after == null ? "" : texts.optimized(inHead, function, notes);
        String baseCode = before == null ? "" : texts.assembly(inBase, function, notes);
        String headCode = after == null ? "" : texts.assembly(inHead, function, notes);
        boolean differs = before == null
                || after == null
                || before.last().fingerprint() != after.last().fingerprint();
        boolean byToolchains = differs && toolchains.ran(inBase) && toolchains.ran(inHead);
        String pass = byToolchains ? toolchains.firstDifferingPass(inBase, inHead, function, notes) : null;
        return new Diff(
                inBase.item().id(),
                inHead.item().id(),
                baseIr == null || headIr == null ? null : ListingDiff.ofIr(baseIr, headIr, differs),
                baseCode == null || headCode == null ? null : ListingDiff.ofAssembly(baseCode, headCode),
                pass,
                List.copyOf(notes));
    }
}
