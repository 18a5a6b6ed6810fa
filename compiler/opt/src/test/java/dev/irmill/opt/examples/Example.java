package dev.irmill.opt.examples;

import dev.irmill.opt.PassList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A module on which a hand-written rewrite fires, and a near miss on which it does not.
 *
 * <p>In a file under {@code rewrites}, {@code ; REWRITE:} starts an example. Of each {@code [[this|that]]} in it, the
 * example has the first part and its near miss the second. One that defines no function is the body of a function with
 * the file's {@code ; ARGUMENTS:}. It takes the file's first lines along, and their {@code ; PASSES:} unless it has its own.
 */
public record Example(String name, String shared, String text) {
    private static final Pattern ALTERNATIVES = Pattern.compile("(?s)\\[\\[(.*?)\\|(.*?)]](?!])");
    private static final Pattern RETURN = Pattern.compile("(?m)^\\s*ret (<.*?>|\\{.*?}|\\w+)");

    /** All of them, given the folder of the optimizer's sources. */
    public static List<Example> in(Path module) throws IOException {
        List<Example> examples = new ArrayList<>();
        try (Stream<Path> files = Files.list(module.resolve("src/test/resources/rewrites"))) {
            for (Path file : files.sorted().toList()) {
                String[] parts = Files.readString(file).split("; REWRITE: ", -1);
                for (int i = 1; i < parts.length; i++) {
                    String[] nameAndText = parts[i].split("\n", 2);
                    examples.add(new Example(nameAndText[0], parts[0], nameAndText[1]));
                }
            }
        }
        return examples;
    }

    public PassList passes() {
        return PassList.parse(directive(text + shared, "PASSES"));
    }

    public String module(boolean fires) {
        String own = ALTERNATIVES.matcher(text).replaceAll(fires ? "$1" : "$2");
        if (own.contains("define ")) {
            return shared + own;
        }
        Matcher result = RETURN.matcher(own);
        String type = result.find() ? result.group(1) : "void";
        return shared + "define " + type + " @f(" + directive(shared, "ARGUMENTS") + ") {\n" + own + "}\n";
    }

    private static String directive(String text, String key) {
        int start = text.indexOf("; " + key + ": ") + key.length() + 4;
        return text.substring(start, text.indexOf('\n', start));
    }
}
