package dev.irmill.it.search;

import dev.irmill.opt.Level;
import dev.irmill.opt.PassList;
import dev.irmill.opt.machine.Processors;

/**
 * One way to compile a program.
 *
 * @param effort the back end's level
 * @param checked whether every pass is verified, and the optimized IR interpreted, both of which take time
 */
record Build(PassList passes, int effort, String processor, boolean checked) {
    static Build at(Level level, String processor, boolean checked) {
        PassList passes = PassList.of(level).markingFor(level).forProcessor(processor);
        return new Build(passes, level.effort(), processor, checked);
    }

    boolean isForGpu() {
        return Processors.isGpu(processor);
    }

    Build withChecks() {
        return new Build(passes, effort, processor, true);
    }

    @Override
    public String toString() {
        return "-O%d --mcpu %s --passes '%s'".formatted(effort, processor, passes);
    }
}
