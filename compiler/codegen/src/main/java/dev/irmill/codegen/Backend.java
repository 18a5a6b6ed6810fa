package dev.irmill.codegen;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;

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
    Artifacts compile(IrModule module, CodegenOptions options, PassLog log, Job job);
}
