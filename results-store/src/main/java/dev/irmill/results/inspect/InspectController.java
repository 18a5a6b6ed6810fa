package dev.irmill.results.inspect;

import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.results.Problems;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The routes about one function. Its name is a parameter, since it can hold anything, a slash included. */
@RestController
@RequestMapping("/api/v1")
class InspectController {
    /**
     * A function's texts, each null if there is none.
     *
     * @param log its entries, as the pass log's file has them
     */
    record View(
            String function,
            @Nullable String source,
            @Nullable String ll,
            @Nullable String asm,
            List<JsonNode> log,
            Set<String> notes) {}

    /**
     * Unified diffs, each empty if there is no difference and null if a side cannot be had.
     *
     * @param firstDifferingPass given for two toolchains only, whose logs cannot tell a comparison
     */
    record Diff(
            long baseModule,
            long headModule,
            @Nullable String ll,
            @Nullable String asm,
            @Nullable String firstDifferingPass,
            Set<String> notes) {}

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

    @GetMapping("/modules/{id}/function")
    View view(@PathVariable long id, @RequestParam String name) {
        StoredModule module = modules.get(id);
        List<PassEntry> log = texts.log(module, name);
        if (log.isEmpty()) {
            throw Problems.notFound("function " + name + " in module " + id);
        }
        Set<String> notes = new LinkedHashSet<>();
        return new View(
                name,
                texts.source(module, name, notes),
                texts.optimized(module, name, notes),
                texts.assembly(module, name, notes),
                log.stream()
                        .map(entry -> JsonMapper.shared().readTree(PassLogJson.write(List.of(entry))))
                        .toList(),
                notes);
    }

    @GetMapping("/modules/{id}/replay")
    Replay replay(@PathVariable long id, @RequestParam String function) {
        StoredModule module = modules.get(id);
        return toolchains.ran(module) ? toolchains.replay(module, function) : replayer.replay(module, function);
    }

    @GetMapping("/diff")
    Diff diff(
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
                notes);
    }
}
