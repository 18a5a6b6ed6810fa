package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.log.PassLog;
import java.util.List;
import java.util.regex.Pattern;

/** Reads what LLVM's {@code -stats} prints. A build with neither assertions nor forced statistics has few or none. */
final class LlvmStatistics {
    static final String FILE = "reports.txt";

    /** The file also gets the report of {@code -time-passes}. */
    static final List<String> ARGUMENTS = List.of("-stats", "-stats-json", "-info-output-file=" + FILE);

    /** The same object holds timers, which are not counts. */
    private static final Pattern COUNTER =
            Pattern.compile("(?m)^\\s*\"(?!time\\.)([!#-\\[\\]-~]{1,200})\": (\\d{1,18}),?$");

    private LlvmStatistics() {}

    static void enter(String report, PassLog log) {
        COUNTER.matcher(report)
                .results()
                .forEach(counter -> log.count(counter.group(1), Long.parseLong(counter.group(2))));
    }
}
