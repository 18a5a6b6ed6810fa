package dev.irmill.pipeline.toolchain;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the report of LLVM's {@code -time-passes}. */
final class LlvmTimings {
    private static final String TITLE = "Pass execution timing report";
    private static final String TOTAL = "Total";

    /** The last of a row's columns is wall time, whichever others there are. Then comes the pass's class. */
    private static final Pattern ROW = Pattern.compile("(\\d+\\.\\d+) \\([ \\d.]+%\\) +(?:\\d+ +)*([A-Za-z][^<]*).*$");

    private LlvmTimings() {}

    /** Nanoseconds by pass, with {@code InstCombinePass} spelled {@code instcombine}. */
    static Map<String, Long> read(String report) {
        Map<String, Long> times = new TreeMap<>();
        int start = report.indexOf(TITLE);
        if (start < 0) {
            return times;
        }
        for (String line : report.substring(start).lines().toList()) {
            Matcher row = ROW.matcher(line);
            if (row.find()) {
                if (row.group(2).equals(TOTAL)) {
                    break;
                }
                String pass = row.group(2).replaceFirst("Pass$", "").toLowerCase(Locale.ROOT);
                times.merge(pass, new BigDecimal(row.group(1)).movePointRight(9).longValue(), Long::sum);
            }
        }
        return times;
    }
}
