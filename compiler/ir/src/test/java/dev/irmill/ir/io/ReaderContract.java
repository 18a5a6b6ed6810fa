package dev.irmill.ir.io;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.codec.ModuleCodec;
import dev.irmill.ir.text.IrPrinter;
import java.util.Arrays;

/** What must hold for any bytes at all. The property tests and the fuzzers share it. */
final class ReaderContract {
    private ReaderContract() {}

    /** Either the bytes end in a diagnostic, or they give a module that survives being printed and being encoded. */
    static boolean acceptsOrDiagnoses(byte[] bytes) {
        IrModule module;
        try {
            module = read(bytes);
        } catch (CompileException failure) {
            if (failure.kind() == FailureKind.INTERNAL_ERROR
                    || failure.getMessage().isBlank()) {
                throw new AssertionError("the failure is no diagnostic", failure);
            }
            return false;
        }
        byte[] printed = IrPrinter.print(module);
        if (!Arrays.equals(
                printed,
                IrPrinter.print(ModuleCodec.decode(ModuleCodec.encode(module, "test"), "test", Job.UNLIMITED)))) {
            throw new AssertionError("the decoded module differs");
        }
        try {
            read(withComment(printed));
        } catch (CompileException failure) {
            throw new AssertionError("the printed module is refused at " + failure.position(), failure);
        }
        return true;
    }

    static IrModule read(byte[] bytes) {
        return IrReader.read(bytes, Limits.DEFAULT, Job.UNLIMITED);
    }

    /** An empty module prints as nothing, which is refused as a file. */
    private static byte[] withComment(byte[] text) {
        byte[] longer = Arrays.copyOf(text, text.length + 1);
        longer[text.length] = ';';
        return longer;
    }
}
