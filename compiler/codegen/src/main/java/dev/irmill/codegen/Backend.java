package dev.irmill.codegen;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Tracing;

/** Turns optimized IR into one target's machine code. */
public interface Backend {
    /**
     * Refuses a module that asks for what the target cannot give. Call it before the optimizer, which may delete the
     * evidence. A module that passes is unchanged, and one that does not is consumed.
     */
    void admit(IrModule module, CodegenOptions options, Job job);

    /**
     * Compiles a module, and consumes it: its functions are rewritten on the way. What the target cannot do is refused
     * with a {@link dev.irmill.ir.CompileException} that names the construct.
     */
    default Artifacts compile(IrModule module, CodegenOptions options, PassLog log, Job job) {
        return compile(module, options, log, job, Tracing.NONE);
    }

    /** The same under watch. Verifying also proves each register allocation right, which is slow. */
    Artifacts compile(IrModule module, CodegenOptions options, PassLog log, Job job, Tracing tracing);
}
