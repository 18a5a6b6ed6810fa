package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.Failure;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the ways in which LLVM's programs fail into failures of a module, with the command and LLVM's own words. */
record ToolFailures(Toolchain toolchain, String program, List<String> arguments) {
    /** Java reports death by a signal as this plus the signal's number. */
    private static final int SIGNALLED = 128;

    private static final Pattern AT_POSITION =
            Pattern.compile(Pattern.quote(Workbench.INPUT) + ":(\\d{1,9}):(\\d{1,9}): error: (.*)\\R(.*)");
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("out of memory|std::bad_alloc|Cannot allocate memory|failed to map segment");
    private static final Pattern CAUSE = Pattern.compile("LLVM ERROR: .*|Assertion .*|UNREACHABLE executed.*");
    private static final Pattern RUNNING_PASS = Pattern.compile("Running pass [\"']([^\"'<(]+)[^\\n]* on (?!module)");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./=+:,-]+");

    CompileException ofTimeout(CompileException timeout, String printed) {
        return failure(FailureKind.TIMEOUT, program + " was " + timeout.getMessage(), null, printed);
    }

    CompileException ofExit(int status, String printed, boolean filledAFile) {
        if (filledAFile) {
            String message = program + " wrote more than the limit of "
                    + toolchain.limits().output() + " bytes";
            return failure(FailureKind.LIMIT, message, null, printed);
        }
        if (OUT_OF_MEMORY.matcher(printed).find()) {
            String message = program + " needed more memory than the limit of "
                    + toolchain.limits().memory() + " bytes";
            return failure(FailureKind.LIMIT, message, null, printed);
        }
        if (status > SIGNALLED) {
            return failure(FailureKind.INTERNAL_ERROR, crash(status - SIGNALLED, printed), null, printed);
        }
        Matcher at = AT_POSITION.matcher(printed);
        if (program.equals(Toolchain.OPT) && at.find()) {
            var position = new CompileException.Position(
                    Integer.parseInt(at.group(1)), Integer.parseInt(at.group(2)), at.group(4));
            return failure(FailureKind.INVALID_INPUT, at.group(3), position, printed);
        }
        FailureKind kind = program.equals(Toolchain.OPT) ? FailureKind.INVALID_INPUT : FailureKind.UNSUPPORTED;
        String first = printed.lines().findFirst().orElse("exit status " + status);
        return failure(kind, program + ": " + withoutProgram(first), null, printed);
    }

    /** Names the pass and the cause but not the function, so that crashes of one bug have one message. */
    private String crash(int signal, String printed) {
        String pass = RUNNING_PASS
                .matcher(printed)
                .results()
                .map(match -> " in " + match.group(1))
                .reduce((outer, inner) -> inner)
                .orElse("");
        String cause = CAUSE.matcher(printed)
                .results()
                .map(match -> ": " + match.group())
                .findFirst()
                .orElse("");
        return "internal error: %s of %s died of signal %d%s%s"
                .formatted(program, toolchain.name(), signal, pass, cause);
    }

    /** A line that a program printed, less its own path in front. */
    private String withoutProgram(String line) {
        return line.replace(toolchain.program(program) + ": ", "");
    }

    private CompileException failure(
            FailureKind kind, String message, CompileException.@Nullable Position position, String printed) {
        String command = Stream.concat(Stream.of(toolchain.program(program).toString()), arguments.stream())
                .map(ToolFailures::quote)
                .collect(Collectors.joining(" "));
        String input = program.equals(Toolchain.OPT) ? "source" : "ll artifact";
        String transcript =
                "# With the module's %s saved as %s:\n%s\n\n%s".formatted(input, Workbench.INPUT, command, printed);
        return new CompileException(kind, message, position, new Failure.Transcript(transcript));
    }

    private static String quote(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
