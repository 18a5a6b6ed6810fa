package dev.irmill.ir.io;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.bitcode.BitcodeReader;
import dev.irmill.ir.text.IrParser;
import dev.irmill.ir.upgrade.Upgrades;
import dev.irmill.ir.verify.Verifier;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Reads a module. What comes out is in LLVM 22's forms and verified; all else is a {@link CompileException}. */
public final class IrReader {
    private IrReader() {}

    /** Reads text, within the default limits and with no deadline. */
    public static IrModule parse(String text) {
        return read(text.getBytes(StandardCharsets.UTF_8), Limits.DEFAULT, Job.UNLIMITED);
    }

    /** Reads text or bitcode, whichever the bytes are. */
    public static IrModule read(byte[] bytes, Limits limits, Job job) {
        return read(bytes, limits, job, null);
    }

    /** Reads text or bitcode, with a data layout in place of the module's own if one is given. */
    public static IrModule read(byte[] bytes, Limits limits, Job job, @Nullable String dataLayoutOverride) {
        if (bytes.length > limits.moduleBytes()) {
            throw limits.tooLarge(bytes.length);
        }
        Upgrades upgrades = new Upgrades(dataLayoutOverride);
        Verifier.Locator locator = Verifier.Locator.NONE;
        if (BitcodeReader.isBitcode(bytes)) {
            BitcodeReader.read(bytes, upgrades, limits, job);
        } else {
            ForeignInput.refuse(bytes);
            try {
                locator = IrParser.parse(bytes, upgrades, limits, job)::locate;
            } catch (CompileException failure) {
                throw ForeignInput.explain(failure, bytes);
            }
        }
        upgrades.finish();
        Verifier.verify(upgrades.module(), locator, job);
        return upgrades.module();
    }
}
