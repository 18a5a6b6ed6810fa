package dev.irmill.cli.clang;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What clang's driver would do with a command line, as {@code -###} prints it.
 *
 * @param lines all that the driver said beside its jobs, each with its line end
 */
public record Plan(int exitCode, List<ClangJob> jobs, List<String> lines) {
    /** How the driver starts a warning, an error or a note, in colour or not. */
    private static final Pattern DIAGNOSTIC =
            Pattern.compile("(?:^|: )(?:\\e\\[[\\d;]*m)*(warning|error|fatal error|note): ");

    /** A job is a line that starts with a blank and holds quoted words, in which a backslash escapes. */
    public static Plan parse(int exitCode, String text) {
        List<ClangJob> jobs = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            List<String> words = new ArrayList<>();
            while (text.startsWith(" \"", at)) {
                at = readWord(text, at + 2, words);
            }
            int end = text.indexOf('\n', at);
            end = end < 0 ? text.length() : end + 1;
            if (!words.isEmpty()) {
                jobs.add(new ClangJob(words));
            } else if (!text.startsWith(" (in-process)", at)) {
                lines.add(text.substring(at, end));
            }
            at = end;
        }
        return new Plan(exitCode, jobs, lines);
    }

    private static int readWord(String text, int start, List<String> words) {
        StringBuilder word = new StringBuilder();
        int at = start;
        while (at < text.length() && text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' && at + 1 < text.length() ? 1 : 0;
            word.append(text.charAt(at++));
        }
        words.add(word.toString());
        return Math.min(at + 1, text.length());
    }

    /** An older driver exits with 0 after an error. */
    public boolean failed() {
        return exitCode != 0 || lines.stream().anyMatch(Plan::isError);
    }

    private static boolean isError(String line) {
        Matcher kind = DIAGNOSTIC.matcher(line);
        return kind.find() && kind.group(1).endsWith("error");
    }

    /** What the driver would have said without {@code -###}, which also prints its version. */
    public String diagnostics() {
        int first = 0;
        while (first < lines.size() && !DIAGNOSTIC.matcher(lines.get(first)).find()) {
            first++;
        }
        return String.join("", lines.subList(first == lines.size() && exitCode != 0 ? 0 : first, lines.size()));
    }

    /** Whether it would write bitcode in the place of an object, for LLVM to compile when it is linked. */
    boolean defersCode() {
        return jobs.stream().anyMatch(job -> job.isFrontEnd() && job.find(List.of("-flto")) != null);
    }
}
