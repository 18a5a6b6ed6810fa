package dev.irmill.ir.log;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.InstructionHash;
import dev.irmill.ir.Positions;
import dev.irmill.ir.StableHash;

/**
 * A 64-bit hash of a function that ignores its own name, local names and numbering, metadata and the order of a phi's
 * entries, and respects all else: flags, attributes, types and constants.
 *
 * <p>Fingerprints are stored, and compared across releases: what goes into one must not change.
 * {@code GoldenFingerprintsTest} holds the released values.
 */
public final class Fingerprint {
    private Fingerprint() {}

    /** The function stays as it is, its ids too. */
    public static long of(Function function) {
        return of(function, Positions.IDS);
    }

    /** Ids are nearly always positions, so this starts over with a table only once it meets one that is not. */
    private static long of(Function function, Positions positions) {
        long hash = mix(StableHash.of(function.type()), StableHash.of(function.attributes()));
        hash = mix(hash, function.callingConvention());
        int blockPosition = 0;
        int valuePosition = function.arguments().size();
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (positions == Positions.IDS && (at.id() != valuePosition || block.id() != blockPosition)) {
                    return of(function, Positions.in(function));
                }
                hash = mix(hash, InstructionHash.of(at, positions));
                valuePosition++;
            }
            blockPosition++;
        }
        return hash;
    }
}
