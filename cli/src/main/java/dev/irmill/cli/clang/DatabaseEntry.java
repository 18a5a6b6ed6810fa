package dev.irmill.cli.clang;

import dev.irmill.cli.console.Refusal;
import dev.irmill.ir.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One entry of a {@code compile_commands.json}.
 *
 * @param arguments those of the compiler, without the words that name it
 */
record DatabaseEntry(Path directory, Path source, boolean isCxx, List<String> arguments) {
    /** These stand before the compiler's name. */
    private static final Set<String> LAUNCHERS = Set.of("ccache", "sccache", "distcc", "icecc", "irmill");

    static List<DatabaseEntry> readAll(Path file) throws IOException {
        JsonNode list;
        try {
            list = JsonMapper.shared().readTree(Files.readAllBytes(file));
        } catch (JacksonException e) {
            throw new Refusal(file + " is not JSON: " + e.getOriginalMessage(), e);
        }
        if (!list.isArray()) {
            throw new Refusal(file + " is not a compilation database, which is a list of entries");
        }
        List<DatabaseEntry> entries = new ArrayList<>();
        for (JsonNode entry : list) {
            List<String> words = wordsOf(entry);
            if (words.isEmpty()
                    || !entry.path("directory").isString()
                    || !entry.path("file").isString()) {
                throw new Refusal("entry " + (entries.size() + 1) + " of " + file
                        + " needs a \"directory\", a \"file\", and \"arguments\" or a \"command\"");
            }
            Path directory =
                    file.toAbsolutePath().resolveSibling(entry.path("directory").asString());
            entries.add(of(
                    directory, directory.resolve(entry.path("file").asString()).normalize(), words));
        }
        return entries;
    }

    private static DatabaseEntry of(Path directory, Path source, List<String> words) {
        int compiler = 0;
        while (compiler + 1 < words.size()
                && LAUNCHERS.contains(baseName(words.get(compiler)))
                && !words.get(compiler + 1).startsWith("-")) {
            compiler++;
        }
        List<String> arguments =
                words.stream().skip(compiler + 1L).map(Names::fromText).toList();
        return new DatabaseEntry(
                directory, source, baseName(words.get(compiler)).contains("++"), arguments);
    }

    private static String baseName(String program) {
        return program.substring(program.lastIndexOf('/') + 1);
    }

    private static List<String> wordsOf(JsonNode entry) {
        List<String> words = new ArrayList<>();
        entry.path("arguments").forEach(word -> words.add(word.asString("")));
        return words.isEmpty() ? split(entry.path("command").asString("")) : words;
    }

    /** As a shell would, but nothing is expanded. */
    private static List<String> split(String command) {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = 0;
        for (int i = 0; i < command.length(); i++) {
            char c = command.charAt(i);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
                continue;
            }
            word = word == null ? new StringBuilder() : word;
            if (c == '\\' && i + 1 < command.length() && escapes(quote, command.charAt(i + 1))) {
                word.append(command.charAt(++i));
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else {
                word.append(c);
            }
        }
        if (word != null) {
            words.add(word.toString());
        }
        return words;
    }

    private static boolean escapes(char quote, char next) {
        return quote == 0 || (quote == '"' && "\"\\$`".indexOf(next) >= 0);
    }
}
