package dev.irmill.cli.history;

import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.ServiceCommand;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Words;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** A command that prints an answer, for people or for scripts. */
abstract class QueryCommand extends ServiceCommand {
    @Option(names = "--json", order = 800, description = "Print JSON instead of text.")
    boolean json;

    QueryCommand(Console console) {
        super(console);
    }

    /** Prints a list's first items, and says so if there are more. */
    final int printList(JsonNode page, Table table) {
        if (json) {
            Json.print(page, console.out());
            return Console.OK;
        }
        table.print(page.path("items"), console.out());
        console.out().flush();
        if (page.path("items").isEmpty()) {
            console.err().println("Nothing matches.");
        } else if (page.hasNonNull("next")) {
            console.err().println("There are more: raise --limit.");
        }
        return Console.OK;
    }

    final void printNotes(JsonNode answer) {
        answer.path("notes").forEach(note -> console.out().println("Note: " + Words.printable(note.asString())));
    }

    final void printSection(String title, String text) {
        console.out().println("\n" + Words.printable(title));
        console.out().println(Words.printable(text.stripTrailing()));
    }

    final void printSection(String title, Table table, Iterable<JsonNode> items) {
        if (items.iterator().hasNext()) {
            console.out().println("\n" + title);
            table.print(items, console.out());
        }
    }
}
