package dev.irmill.cli.console;

import java.time.Duration;

/** One line on standard error that is redrawn as work goes on, and erased at the end. Only a terminal gets it. */
public final class Progress implements AutoCloseable {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR_WIDTH = 24;
    private static final long REDRAW_NANOS = Duration.ofMillis(80).toNanos();

    private final Console console;
    private final long start = System.nanoTime();
    private long lastDrawn = start - REDRAW_NANOS;

    public Progress(Console console) {
        this.console = console;
    }

    /** Shows a wait of unknown length. */
    public synchronized void show(String activity) {
        draw(activity + "…");
    }

    public synchronized void show(String activity, long done, long total, long failed) {
        long now = System.nanoTime();
        if (!console.interactive() || now - lastDrawn < REDRAW_NANOS) {
            return;
        }
        lastDrawn = now;
        int filled = (int) (BAR_WIDTH * done / Math.max(1, total));
        String bar = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
        String failures = failed == 0 ? "" : ", " + Words.number(failed) + " failed";
        String counts = Words.number(done) + "/" + Words.number(total) + failures;
        draw(activity + " " + bar + " " + counts + "  " + Words.duration(Duration.ofNanos(now - start)));
    }

    private void draw(String line) {
        if (console.interactive()) {
            console.err().print(ERASE_LINE + line);
            console.err().flush();
        }
    }

    @Override
    public synchronized void close() {
        draw("");
    }
}
