package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.text.PassOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a toolchain's opt again with {@code -print-changed}, to see what each of its passes did to one function. */
public final class ToolchainReplay {
    private static final Pattern BANNER = Pattern.compile("(?m)^(?:; )?\\*\\*\\* IR (.*) \\*\\*\\*$");
    private static final Pattern AFTER = Pattern.compile("Dump After (.*?) on (.*)");

    private ToolchainReplay() {}

    /** Each change to the function, in order, under LLVM's name for the pass's class. A failure of opt is a {@link CompileException}. */
    public static List<PassOutput> changes(
            Toolchain toolchain, byte[] source, CompileOptions options, String function, Job job) {
        if (function.contains(",") || function.contains("\0")) {
            throw CompileException.unsupported("opt cannot be asked for a function with a comma or NUL in its name");
        }
        List<String> arguments = OptStage.pipeline(options);
        arguments.addAll(List.of("-print-changed=quiet", "-filter-print-funcs=" + function));
        arguments.addAll(List.of("-disable-output", Workbench.INPUT));
        try (Workbench bench = new Workbench(toolchain, source, job)) {
            bench.run(Toolchain.OPT, arguments);
            return split(bench.printed());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<PassOutput> split(String printed) {
        List<PassOutput> changes = new ArrayList<>();
        List<MatchResult> banners = BANNER.matcher(printed).results().toList();
        for (int i = 0; i < banners.size(); i++) {
            int end = i + 1 < banners.size() ? banners.get(i + 1).start() : printed.length();
            Matcher after = AFTER.matcher(banners.get(i).group(1));
            String text = printed.substring(banners.get(i).end(), end).strip();
            if (after.matches() && !text.isEmpty()) {
                changes.add(new PassOutput(after.group(1), text + "\n"));
            }
        }
        return changes;
    }
}
