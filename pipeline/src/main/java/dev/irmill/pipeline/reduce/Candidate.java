package dev.irmill.pipeline.reduce;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.text.IrPrinter;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A text that a reduction may go on with. Reading it is most of a trial's work, so the module is kept beside it. */
public final class Candidate {
    /** The limits were held to when the input was read. */
    private static final Limits NONE = new Limits(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);

    private final byte[] text;
    private @Nullable IrModule module;

    Candidate(byte[] text) {
        this.text = text;
    }

    /** Null if the text is not valid IR. */
    static @Nullable Candidate ifValid(byte[] text) {
        Candidate candidate = new Candidate(text);
        try {
            candidate.module();
            return candidate;
        } catch (CompileException invalid) {
            return null;
        }
    }

    /** A file without a byte would be refused, so a module that has nothing left is a comment. */
    static byte[] print(IrModule module) {
        byte[] text = IrPrinter.print(module);
        return text.length > 0 ? text : "; an empty module\n".getBytes(StandardCharsets.UTF_8);
    }

    static IrModule read(byte[] text) {
        return IrReader.read(text, NONE, Job.UNLIMITED);
    }

    byte[] text() {
        return text;
    }

    /** To look at, and not to change. */
    synchronized IrModule module() {
        if (module == null) {
            module = read(text);
        }
        return module;
    }
}
