package dev.irmill.results.query;

import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.results.Problems;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Whether a name is the one that a search asks for. */
public final class NameMatch {
    private NameMatch() {}

    /** Whether the text is part of the name in either spelling, whatever its case. */
    public static boolean hasPart(String name, String part) {
        String wanted = part.toLowerCase(Locale.ROOT);
        return name.toLowerCase(Locale.ROOT).contains(wanted)
                || Demangler.demangle(name).toLowerCase(Locale.ROOT).contains(wanted);
    }

    /** Those of the names that a person can mean: the very one, or else each that reads so once it is demangled. */
    public static List<String> meant(String typed, Collection<String> names) {
        if (names.contains(typed)) {
            return List.of(typed);
        }
        return names.stream().filter(name -> isCalled(name, typed)).toList();
    }

    /** The one name that is meant, or the text itself if there is none. Several are a 400. */
    public static String resolve(String typed, Collection<String> names) {
        List<String> meant = meant(typed, names);
        if (meant.size() > 1) {
            throw Problems.badRequest(typed + " can be any of " + String.join(", ", meant));
        }
        return meant.isEmpty() ? typed : meant.get(0);
    }

    /** The parameters may be left out, and so may the mark of a name that is its own symbol. */
    private static boolean isCalled(String name, String typed) {
        String demangled = Demangler.demangle(name);
        return demangled.equals(typed) || demangled.startsWith(typed + "(");
    }

    /** A pattern for {@code LIKE}, in which {@code *} matches anything. */
    static String likePattern(String name) {
        return name.replaceAll("[\\\\%_]", "\\\\$0").replace('*', '%');
    }
}
