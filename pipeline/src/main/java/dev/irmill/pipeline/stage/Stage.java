package dev.irmill.pipeline.stage;

import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.CompileOptions;

/** One step of compiling a module: a pure function of its input, the options and {@link #build()}. */
public interface Stage {
    StageKind kind();

    /** The name of the LLVM installation that does the work; empty for irmill's own compiler. */
    default String toolchain() {
        return "";
    }

    /** A hash of the code that does the work. Results of another build are never taken from the cache. */
    String build();

    /** All about this worker's stage that decides its results: the build, and any limits that it holds modules to. */
    default String signature() {
        return build();
    }

    /**
     * Runs the stage, making those of its artifacts that the options emit.
     *
     * @throws CompileException if the module cannot be compiled
     */
    StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job);
}
