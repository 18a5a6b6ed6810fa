package dev.irmill.pipeline.service;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats a step until it is stopped. Nothing that the step throws, errors included, ends it. */
public final class Routine {
    private static final Logger LOG = LoggerFactory.getLogger(Routine.class);
    private static final long PAUSE_AFTER_FAULT_MILLIS = 1_000;
    private static final long STOP_WAIT_MILLIS = 5_000;

    /** One round. It blocks while there is nothing to do. */
    public interface Step {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean stopped;

    public Routine(String name, Step step) {
        thread = new Thread(() -> repeat(step), name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    public boolean isRunning() {
        return thread.isAlive() && !stopped;
    }

    private void repeat(Step step) {
        while (!stopped) {
            try {
                step.run();
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException | Error e) {
                if (!stopped && !recover(e)) {
                    return;
                }
            }
        }
    }

    private boolean recover(Throwable fault) {
        LOG.error("{} failed, and starts again", thread.getName(), fault);
        if (fault instanceof Outages.Permanent permanent) {
            permanent.showInHealth();
        }
        try {
            Thread.sleep(PAUSE_AFTER_FAULT_MILLIS);
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    /** Interrupts the step, and waits a little for the thread to end. */
    public void stop() {
        stopped = true;
        thread.interrupt();
        try {
            thread.join(STOP_WAIT_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
