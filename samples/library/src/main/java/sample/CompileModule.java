package sample;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Level;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.x86.X86Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a module, optimizes it and writes an x86-64 object: {@code CompileModule INPUT OUTPUT}. */
public final class CompileModule {
    private CompileModule() {}

    public static void main(String[] arguments) throws IOException {
        IrModule module = IrReader.read(Files.readAllBytes(Path.of(arguments[0])), Limits.DEFAULT, Job.UNLIMITED);
        X86Backend backend = new X86Backend();
        PassLog log = new PassLog();

        backend.admit(module, CodegenOptions.DEFAULT, Job.UNLIMITED);
        Optimizer.run(module, PassList.of(Level.O2), log, Job.UNLIMITED);
        byte[] object = backend.compile(module, CodegenOptions.DEFAULT, log, Job.UNLIMITED)
                .object();

        Files.write(Path.of(arguments[1]), object);
        System.out.println("Passes: "
                + log.entries().stream().map(entry -> entry.pass()).distinct().toList());
    }
}
