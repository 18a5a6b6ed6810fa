package dev.irmill.pipeline.service;

import org.springframework.context.SmartLifecycle;

/** A bean that runs one {@link Routine}, from the start of its service to the end. */
public abstract class RoutineBean implements SmartLifecycle {
    private final Routine routine;

    protected RoutineBean(String threadName) {
        routine = new Routine(threadName, this::step);
    }

    /** One round. It blocks while there is nothing to do. */
    protected abstract void step() throws InterruptedException;

    @Override
    public void start() {
        routine.start();
    }

    @Override
    public void stop() {
        routine.stop();
    }

    @Override
    public boolean isRunning() {
        return routine.isRunning();
    }
}
