package dev.irmill.cli.history;

import dev.irmill.cli.client.Client;
import dev.irmill.cli.client.Route;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.Diff;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.api.GlobalChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A comparison as a comment on a pull request: its tables, and a few diffs for each of the largest groups. */
final class MarkdownReport {
    /** GitHub takes 65,536 characters. */
    private static final int MOST_CHARACTERS = 60_000;

    private static final int MOST_ROWS = 20;
    private static final int MOST_GROUPS = 10;
    private static final int DIFFS_PER_GROUP = 3;
    private static final int MOST_DIFF_LINES = 40;
    private static final int LONGEST_DIFF_LINE = 200;

    private final Client client;
    private final Comparison comparison;
    private final StringBuilder out = new StringBuilder();
    private boolean full;

    MarkdownReport(Client client, Comparison comparison) {
        this.client = client;
        this.comparison = comparison;
    }

    String write(ComparisonTables tables) throws IOException {
        out.append("## ").append(tables.headline()).append("\n\n");
        out.append("From ").append(Markdown.text(Cells.title(comparison.base())));
        out.append(" to ").append(Markdown.text(Cells.title(comparison.head()))).append(".\n");
        comparison
                .notes()
                .forEach(
                        note -> out.append("\n> ").append(Words.printable(note)).append('\n'));
        tables.sections().forEach(section -> addTable(section.cutTo(MOST_ROWS)));
        for (ChangeGroup group : comparison.groups().stream().limit(MOST_GROUPS).toList()) {
            String reason = group.firstDifferingPass() + (group.rule() == null ? "" : ", " + group.rule());
            StringBuilder diffs = new StringBuilder();
            for (FunctionChange change : representatives(group)) {
                diffs.append(diffOf(change.module(), change.function(), ComparisonTables.place(change)));
            }
            addFolded(Markdown.text(reason) + ": " + Words.count(group.count(), "function"), diffs);
        }
        StringBuilder diffs = new StringBuilder();
        for (GlobalChange change :
                tables.globals().stream().limit(DIFFS_PER_GROUP).toList()) {
            diffs.append(diffOf(change.module(), change.name(), change.module() + " " + change.demangled()));
        }
        addFolded("Some of the other changes", diffs);
        return full ? out + "\nMore was left out, to fit a comment.\n" : out.toString();
    }

    private <T> void addTable(ComparisonTables.Section<T> section) {
        if (!section.items().isEmpty()) {
            add("\n### " + section.title() + "\n\n" + section.table().toMarkdown(section.items()));
        }
    }

    private void addFolded(String title, CharSequence diffs) {
        if (!diffs.isEmpty()) {
            add("\n### " + title + "\n\n<details><summary>Diffs</summary>\n" + diffs + "\n</details>\n");
        }
    }

    private void add(String part) {
        if (out.length() + part.length() <= MOST_CHARACTERS) {
            out.append(part);
        } else {
            full = true;
        }
    }

    /** The smallest example, and then the largest changes, from other modules and of other names where there are any. */
    private List<FunctionChange> representatives(ChangeGroup group) throws IOException {
        Route route = between("/compare")
                .with("pass", group.firstDifferingPass())
                .with("rule", Objects.requireNonNullElse(group.rule(), "none"));
        List<FunctionChange> chosen = new ArrayList<>(List.of(group.example()));
        List<FunctionChange> largest =
                client.get(route, Comparison.class).value().items();
        for (boolean sameModuleWillDo : List.of(false, true)) {
            for (FunctionChange change : largest) {
                boolean isNew = chosen.stream()
                        .noneMatch(other -> other.function().equals(change.function())
                                || (!sameModuleWillDo && other.module().equals(change.module())));
                if (isNew && chosen.size() < DIFFS_PER_GROUP) {
                    chosen.add(change);
                }
            }
        }
        return chosen;
    }

    private Route between(String path) {
        return Route.to(path)
                .with("base", comparison.base().id())
                .with("head", comparison.head().id());
    }

    /** The IR's diff, or the assembly's if only that differs. */
    private String diffOf(String module, String name, String title) throws IOException {
        Diff diff;
        try {
            diff = client.get(between("/diff").with("module", module).with("function", name), Diff.class)
                    .value();
        } catch (Refusal refusal) {
            return "\n" + Markdown.code(title) + " has no diff: " + Markdown.text(String.valueOf(refusal.getMessage()))
                    + "\n";
        }
        String text = Objects.requireNonNullElse(diff.ll() == null || diff.ll().isEmpty() ? diff.asm() : diff.ll(), "");
        String pass = diff.firstDifferingPass() == null ? "" : ", first at " + Markdown.text(diff.firstDifferingPass());
        String start = "\n" + Markdown.code(title) + pass;
        if (text.isEmpty()) {
            return start + " has no diff. " + Markdown.text(String.join(" ", diff.notes())) + "\n";
        }
        long lines = text.lines().count();
        String shown = text.lines()
                .limit(MOST_DIFF_LINES)
                .map(line -> Cells.abbreviate(line, LONGEST_DIFF_LINE))
                .collect(Collectors.joining("\n"));
        String rest = lines > MOST_DIFF_LINES ? "\n" + Words.count(lines - MOST_DIFF_LINES, "more line") + ".\n" : "";
        return start + "\n\n" + Markdown.block("diff", shown) + rest;
    }
}
