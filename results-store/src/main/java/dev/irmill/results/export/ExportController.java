package dev.irmill.results.export;

import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.FunctionItem;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.results.StreamedAnswer;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.Filter;
import dev.irmill.results.query.FunctionSearch;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.StoredModule;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Streams every module or function that a filter matches. */
@RestController
class ExportController {
    private static final int MODULES_PER_QUERY = 200;

    private static final CsvTable<ModuleItem> MODULES = new CsvTable<ModuleItem>()
            .column("batch", ModuleItem::batch)
            .column("label", ModuleItem::label)
            .column("createdAt", ModuleItem::createdAt)
            .column("id", ModuleItem::id)
            .column("name", ModuleItem::name)
            .column("state", ModuleItem::state)
            .column("cached", ModuleItem::cached)
            .column("target", ModuleItem::target)
            .column("build", ModuleItem::build)
            .column("sourceBytes", ModuleItem::sourceBytes)
            .column("functions", ModuleItem::functions)
            .figures(Figure.ALL, ModuleItem::figures)
            .part("errorKind", ModuleItem::error, Failure::kind)
            .part("errorMessage", ModuleItem::error, Failure::message);

    private static final CsvTable<FunctionItem> FUNCTIONS = new CsvTable<FunctionItem>()
            .column("batch", FunctionItem::batch)
            .column("label", FunctionItem::label)
            .column("createdAt", FunctionItem::createdAt)
            .column("moduleId", FunctionItem::moduleId)
            .column("module", FunctionItem::module)
            .column("function", FunctionItem::function)
            .column("deleted", FunctionItem::deleted)
            .column("fingerprint", FunctionItem::fingerprint)
            .figures(Figure.LOGGED, FunctionItem::figures)
            .column("passes", item -> String.join(" ", item.passes()));

    private final Batches batches;
    private final ModuleSearch modules;
    private final FunctionSearch functions;
    private final JsonMapper json;

    ExportController(Batches batches, ModuleSearch modules, FunctionSearch functions, JsonMapper json) {
        this.batches = batches;
        this.modules = modules;
        this.functions = functions;
        this.json = json;
    }

    /**
     * Every function or module that a filter matches, streamed.
     *
     * @param rows functions or modules
     * @param format jsonl or csv
     */
    @GetMapping("/api/v1/export")
    @ApiResponse(
            responseCode = "200",
            description = "A line for each",
            content = {@Content(mediaType = MediaType.APPLICATION_NDJSON_VALUE), @Content(mediaType = "text/csv")})
    void export(
            @RequestParam(defaultValue = "functions") String rows,
            @RequestParam(defaultValue = "jsonl") String format,
            Filter filter,
            HttpServletResponse response)
            throws IOException {
        Filter.oneOf("rows", rows, List.of("modules", "functions"));
        boolean csv = "csv".equals(Filter.oneOf("format", format, List.of("jsonl", "csv")));
        if (filter.batch() != null) {
            batches.get(filter.batch());
        }
        modules.check(filter);

        String type = csv ? "text/csv;charset=UTF-8" : MediaType.APPLICATION_NDJSON_VALUE;
        StreamedAnswer.send(response, type, "attachment; filename=\"" + rows + "." + format + "\"", body -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(body, StandardCharsets.UTF_8));
            if (rows.equals("modules")) {
                Consumer<ModuleItem> writer = start(csv ? MODULES : null, out);
                forEachPage(
                        filter,
                        page -> functions.confirm(filter, page).forEach(module -> writer.accept(module.item())));
            } else {
                Consumer<FunctionItem> writer = start(csv ? FUNCTIONS : null, out);
                forEachPage(filter, page -> functions.forEach(filter, page, writer));
            }
            out.flush();
        });
    }

    /** Fails if a batch is deleted between its first row and its last, since only some of its rows would be there. */
    private void forEachPage(Filter filter, Consumer<List<StoredModule>> visitor) {
        Set<Long> begun = new HashSet<>();
        modules.forEachPage(filter, MODULES_PER_QUERY, page -> {
            visitor.accept(page);
            page.forEach(module -> begun.add(module.item().batch()));
            batches.requireAll(begun);
            begun.clear();
            if (!page.isEmpty()) {
                begun.add(page.get(page.size() - 1).item().batch());
            }
        });
    }

    /** Returns what writes an item: as a row of the table, or with no table as a line of JSON. */
    private <T> Consumer<T> start(@Nullable CsvTable<T> table, Writer out) throws IOException {
        if (table != null) {
            table.writeHeader(out);
        }
        return item -> {
            try {
                if (table == null) {
                    out.append(json.writeValueAsString(item)).append('\n');
                } else {
                    table.write(item, out);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }
}
