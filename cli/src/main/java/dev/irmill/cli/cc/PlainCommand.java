package dev.irmill.cli.cc;

import dev.irmill.cli.clang.BackEndFlags;
import dev.irmill.cli.clang.ClangJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The command line that most builds give: {@code -c}, one source, and flags that do not depend on the output's name.
 *
 * <p>Any other is planned by one clang and compiled by a second. Starting clang costs as much as compiling a small file,
 * so this kind runs only one, which logs the job that it does.
 *
 * @param arguments those that make clang do all it was told, with bitcode in the place of the object, and no {@code -o}
 */
record PlainCommand(List<String> arguments, String output) {
    private static final Pattern SOURCE = Pattern.compile("(?:[^-@].*/|/)?([^-@/][^/]*)\\.(?:c|cc|cpp|cxx)");

    private static final Set<String> WITH_VALUE =
            Set.of("-o", "-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include", "-MF", "-MT", "-MQ");

    private static final Pattern ALONE = Pattern.compile("-[cw]|-[DUI].+|-W[^,]*|-Wp,-[DU][^,]*|-O.?|-g(?:gdb)?[0-3]?"
            + "|-gdwarf-[45]|-std=.*|-M(?:D|MD|P)|-pthread|-pipe|-pedantic(?:-errors)?|-m(?:arch=.*|tune=.*|sse.*|avx.*|64)"
            + "|-f(?:no-)?(?:PI[CE]|pi[ce]|visibility.*|(?:function|data)-sections|exceptions|rtti|common|wrapv|builtin.*"
            + "|strict-.*|omit-frame-pointer|stack-protector.*|stack-clash-protection|cf-protection.*|plt|math-errno"
            + "|fast-math|(?:un)?signed-char|(?:asynchronous-)?unwind-tables|diagnostics-color.*|color-diagnostics"
            + "|(?:file|debug|macro)-prefix-map=.*|semantic-interposition)");

    /** Null for any other kind of command line. */
    static @Nullable PlainCommand of(List<String> given) {
        List<String> arguments = new ArrayList<>();
        Set<String> flags = new HashSet<>();
        String output = null;
        String stem = null;
        for (int i = 0; i < given.size(); i++) {
            String word = given.get(i);
            Matcher source = SOURCE.matcher(word);
            flags.add(word);
            if (WITH_VALUE.contains(word)
                    && i + 1 < given.size()
                    && !given.get(i + 1).startsWith("@")) {
                String value = given.get(++i);
                if (word.equals("-o")) {
                    output = value;
                } else {
                    arguments.addAll(List.of(word, value));
                }
            } else if (ALONE.matcher(word).matches()) {
                arguments.add(word);
            } else if (stem == null && source.matches()) {
                stem = source.group(1);
                arguments.add(word);
            } else {
                return null;
            }
        }
        output = output == null ? stem + ".o" : output;
        if (stem == null || !flags.contains("-c") || !output.endsWith(".o")) {
            return null;
        }
        if (flags.contains("-MD") || flags.contains("-MMD")) {
            nameDependencies(arguments, flags, output);
        }
        arguments.addAll(List.of("-Xclang", "-emit-llvm-bc"));
        if (!BackEndFlags.levelOf(new ClangJob(arguments)).equals("0")) {
            arguments.addAll(List.of("-Xclang", "-disable-llvm-passes"));
        }
        return new PlainCommand(arguments, output);
    }

    /** The driver would name both after the output. */
    private static void nameDependencies(List<String> arguments, Set<String> flags, String output) {
        if (!flags.contains("-MF")) {
            arguments.addAll(List.of("-MF", output.replaceFirst("\\.o$", ".d")));
        }
        if (!flags.contains("-MT") && !flags.contains("-MQ")) {
            arguments.addAll(List.of("-MQ", output));
        }
    }
}
