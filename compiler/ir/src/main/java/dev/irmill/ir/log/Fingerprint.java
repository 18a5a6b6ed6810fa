package dev.irmill.ir.log;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.InstructionHash;
import dev.irmill.ir.StableHash;

/**
 * A 64-bit hash of a function that ignores its own name, local names and numbering, metadata and the order of a phi's
 * entries, and respects all else: flags, attributes, types and constants.
 *
 * <p>Fingerprints are stored, and compared across releases: what goes into one must not change.
 */
public final class Fingerprint {
    private Fingerprint() {}

    /** The fingerprint. It {@linkplain Function#renumber() renumbers} the function, so that ids are positions. */
    public static long of(Function function) {
        function.renumber();
        long hash = mix(StableHash.of(function.type()), StableHash.of(function.attributes()));
        hash = mix(hash, function.callingConvention());
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                hash = mix(hash, InstructionHash.of(at));
            }
        }
        return hash;
    }
}
