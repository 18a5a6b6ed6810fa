package dev.irmill.cli.history;

import dev.irmill.cli.client.Answer;
import dev.irmill.cli.client.Json;
import dev.irmill.cli.client.ServiceCommand;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.api.Page;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** A command that prints an answer, for people or for scripts. */
abstract class QueryCommand extends ServiceCommand {
    @Option(names = "--json", order = 800, description = "Print JSON instead of text.")
    boolean json;

    QueryCommand(Console console) {
        super(console);
    }

    /** Prints the answer as it came if that was asked for, and else has it printed for people. */
    final <T> int print(Answer<T> answer, Consumer<T> forPeople) {
        if (json) {
            Json.print(answer.json(), console.out());
        } else {
            forPeople.accept(answer.value());
        }
        return Console.OK;
    }

    /** Prints a list's first items, and says so if there are more. */
    final <T> int printList(Answer<Page<T>> answer, Table<T> table) {
        return print(answer, page -> {
            table.print(page.items(), console.out());
            console.out().flush();
            if (page.items().isEmpty()) {
                console.err().println("Nothing matches.");
            } else if (page.next() != null) {
                console.err().println("There are more: raise --limit.");
            }
        });
    }

    final void printNotes(List<String> notes) {
        notes.forEach(note -> console.out().println("Note: " + Words.printable(note)));
    }

    final void printSection(String title, String text) {
        console.out().println("\n" + Words.printable(title));
        console.out().println(Words.printable(text.stripTrailing()));
    }

    final <T> void printSection(String title, Table<T> table, List<T> items) {
        if (!items.isEmpty()) {
            console.out().println("\n" + title);
            table.print(items, console.out());
        }
    }
}
