package dev.irmill.cli.clang;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of the commands that clang's driver would run: its front end, an assembler or a linker. */
public record ClangJob(List<String> words) {
    /** Given through {@code -Xclang}, these replace the making of code. */
    private static final Set<String> OTHER_ACTIONS =
            Set.of("-emit-llvm", "-emit-llvm-bc", "-emit-llvm-only", "-emit-pch", "-fsyntax-only", "-E");

    private static final Set<String> DEPENDENCY_FLAGS = Set.of("-dependency-file", "-serialize-diagnostic-file");

    public boolean isFrontEnd() {
        return words.size() > 1 && words.get(1).equals("-cc1");
    }

    /** Whether clang would make an object or assembly text of IR here. */
    public boolean generatesCode() {
        return isFrontEnd() && (has("-emit-obj") || has("-S")) && words.stream().noneMatch(OTHER_ACTIONS::contains);
    }

    public boolean writesAssembly() {
        return !has("-emit-obj");
    }

    public boolean has(String flag) {
        return words.contains(flag);
    }

    /** The first word that starts with any of these. */
    public @Nullable String find(List<String> prefixes) {
        for (String word : words) {
            for (String prefix : prefixes) {
                if (word.startsWith(prefix)) {
                    return word;
                }
            }
        }
        return null;
    }

    /** The word after each use of a flag. */
    public List<String> values(String flag) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i + 1 < words.size(); i++) {
            if (words.get(i).equals(flag)) {
                values.add(words.get(i + 1));
            }
        }
        return values;
    }

    /** The word after the last use of a flag; empty if there is none. */
    public String value(String flag) {
        List<String> values = values(flag);
        return values.isEmpty() ? "" : values.get(values.size() - 1);
    }

    public String output() {
        return value("-o");
    }

    /** Of a front end. */
    public String input() {
        return words.get(words.size() - 1);
    }

    /** The same job, with another word after each use of a flag. */
    public ClangJob with(String flag, String value) {
        List<String> changed = new ArrayList<>(words);
        for (int i = 0; i + 1 < changed.size(); i++) {
            if (words.get(i).equals(flag)) {
                changed.set(i + 1, value);
            }
        }
        return new ClangJob(changed);
    }

    /** The same job without a flag. */
    public ClangJob without(String flag) {
        return new ClangJob(words.stream().filter(word -> !word.equals(flag)).toList());
    }

    /** The same job, writing no file but its output. */
    ClangJob withoutDependencies() {
        List<String> kept = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            if (DEPENDENCY_FLAGS.contains(words.get(i))) {
                i++;
            } else {
                kept.add(words.get(i));
            }
        }
        return new ClangJob(kept);
    }

    /** As {@code clang -v} shows it. */
    public String spelled() {
        StringBuilder line = new StringBuilder();
        for (String word : words) {
            boolean quoted = line.isEmpty() || word.chars().anyMatch(c -> " \"\\$".indexOf(c) >= 0);
            line.append(' ').append(quoted ? '"' + word.replaceAll("[\"\\\\$]", "\\\\$0") + '"' : word);
        }
        return line.append('\n').toString();
    }
}
