package dev.irmill.cli.tools;

import dev.irmill.cli.console.WrongUsage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A command line in LLVM's syntax: a flag has one dash or two, and its value follows an equals sign or a blank.
 *
 * <p>Scripts run the tools once for each file, and setting up picocli would take longer than a small module does.
 */
final class ToolArguments {
    private static final String END_OF_FLAGS = "--";

    /** A toggle's value is {@code true} or {@code false}. */
    private record Given(Flag flag, String value) {}

    private final Map<String, Flag> known = new HashMap<>();
    private final List<Given> given = new ArrayList<>();
    private @Nullable String file;

    /** @throws WrongUsage for anything but these flags and one file */
    ToolArguments(List<Flag> flags, List<String> words) {
        for (Flag flag : flags) {
            for (String name : flag.names()) {
                known.put(name, flag);
            }
        }
        boolean onlyFiles = false;
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            if (onlyFiles || word.equals(ModuleTool.STANDARD) || !word.startsWith("-")) {
                addFile(word);
            } else if (word.equals(END_OF_FLAGS)) {
                onlyFiles = true;
            } else if (addFlag(word, at + 1 < words.size() ? words.get(at + 1) : null)) {
                at++;
            }
        }
    }

    private void addFile(String word) {
        if (file != null) {
            throw new WrongUsage("Only one file is read, so '" + word + "' cannot follow '" + file + "'");
        }
        file = word;
    }

    /** Returns whether the next word was its value. */
    private boolean addFlag(String word, @Nullable String next) {
        String spelled = plainSpelling(word);
        int equals = known.containsKey(spelled) ? -1 : spelled.indexOf('=');
        String name = equals < 0 ? spelled : spelled.substring(0, equals);
        String attached = equals < 0 ? null : spelled.substring(equals + 1);
        Flag flag = known.get(name);
        if (flag == null) {
            throw new WrongUsage("Unknown option: '" + word + "'");
        }
        if (flag.valueName() == null) {
            given.add(new Given(flag, Boolean.toString(attached == null || truthOf(name, attached))));
            return false;
        }
        if (attached != null) {
            given.add(new Given(flag, attached));
            return false;
        }
        if (next == null || known.containsKey(plainSpelling(next))) {
            throw new WrongUsage("Missing required parameter for option '" + name + "' (" + flag.valueName() + ")");
        }
        given.add(new Given(flag, next));
        return true;
    }

    private static String plainSpelling(String word) {
        String plain = word.startsWith("--") ? word.substring(1) : word;
        return plain.startsWith("-O=") ? "-O" + plain.substring("-O=".length()) : plain;
    }

    private static boolean truthOf(String name, String value) {
        if (value.equalsIgnoreCase("true") || value.equals("1")) {
            return true;
        }
        if (value.equalsIgnoreCase("false") || value.equals("0")) {
            return false;
        }
        throw new WrongUsage("Invalid value for option '" + name + "': '" + value + "' is neither true nor false");
    }

    @Nullable
    String file() {
        return file;
    }

    /** The last value that the flag was given. */
    @Nullable
    String value(Flag flag) {
        String last = null;
        for (Given each : given) {
            if (each.flag() == flag) {
                last = each.value();
            }
        }
        return last;
    }

    String value(Flag flag, String fallback) {
        String value = value(flag);
        return value == null ? fallback : value;
    }

    boolean isOn(Flag toggle) {
        return Boolean.parseBoolean(value(toggle));
    }

    @Nullable
    Integer number(Flag flag) {
        String value = value(flag);
        try {
            return value == null ? null : Integer.valueOf(value);
        } catch (NumberFormatException e) {
            throw new WrongUsage(
                    "Invalid value for option '" + flag.names().get(0) + "': '" + value + "' is not a whole number");
        }
    }

    /** The items, between commas, of every value that the flag was given. */
    List<String> items(Flag flag) {
        List<String> items = new ArrayList<>();
        for (Given each : given) {
            if (each.flag() == flag) {
                items.addAll(List.of(each.value().split(",")));
            }
        }
        return items;
    }

    /** Of flags that overrule each other, the one that holds. A toggle that was given as false overrules none. */
    @Nullable
    Flag lastOf(List<Flag> rivals) {
        Flag last = null;
        for (Given each : given) {
            boolean counts = each.flag().valueName() != null || Boolean.parseBoolean(each.value());
            if (counts && rivals.contains(each.flag())) {
                last = each.flag();
            }
        }
        return last;
    }
}
