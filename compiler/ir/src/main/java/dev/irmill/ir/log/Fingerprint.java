package dev.irmill.ir.log;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.StableHash;
import dev.irmill.ir.Value;
import java.util.stream.Stream;

/**
 * A 64-bit hash of a function that ignores its own name, local names and numbering, metadata and the order of a phi's
 * entries, and respects all else: flags, attributes, types and constants.
 *
 * <p>Fingerprints are stored, and compared across releases: what goes into one must not change.
 */
public final class Fingerprint {
    private static final long[] OPCODES = Stream.of(Opcode.values())
            .mapToLong(opcode -> StableHash.of(opcode.name()))
            .toArray();

    private Fingerprint() {}

    /** The fingerprint. It {@linkplain Function#renumber() renumbers} the function, so that ids are positions. */
    public static long of(Function function) {
        function.renumber();
        long hash = mix(StableHash.of(function.type()), StableHash.of(function.attributes()));
        hash = mix(hash, function.callingConvention());
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                hash = mix(hash, of(at));
            }
        }
        return hash;
    }

    private static long of(Instruction instruction) {
        long hash = OPCODES[instruction.opcode().ordinal()] + StableHash.of(instruction.type());
        hash = mix(hash, instruction.flags() + (instruction.alignment() << Integer.SIZE));
        if (instruction.opcode() == Opcode.PHI) {
            for (int i = 0; i < instruction.operandCount(); i++) {
                hash += mix(
                        operand(instruction.operand(i)),
                        (long) instruction.incomingBlock(i).id() << Integer.SIZE);
            }
            return hash;
        }
        for (int i = 0; i < instruction.operandCount(); i++) {
            hash = mix(hash, operand(instruction.operand(i)));
        }
        for (int i = 0; i < instruction.successorCount(); i++) {
            hash = mix(hash, instruction.successor(i).id());
        }
        return hash + detail(instruction);
    }

    private static long operand(Value value) {
        if (value instanceof Local local) {
            return local.id();
        }
        if (value instanceof BlockAddress address) {
            return mix(StableHash.of(address), address.block().id());
        }
        if (value instanceof Constant constant) {
            return StableHash.of(constant);
        }
        if (value instanceof InlineAsm asm) {
            return mix(StableHash.of(asm.text()), StableHash.of(asm.constraints()));
        }
        return ((MetadataValue) value).metadata() instanceof Metadata.Text text ? StableHash.of(text.text()) : 0;
    }

    private static long detail(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ICMP, FCMP -> instruction.predicate().ordinal();
            case GEP, ALLOCA -> StableHash.of(instruction.sourceType());
            case EXTRACT_VALUE, INSERT_VALUE -> instruction.indices().hashCode();
            case CALL, INVOKE, CALL_BR -> of(instruction.callSite());
            case LOAD, STORE, FENCE, CMPXCHG, ATOMIC_RMW -> of(instruction.atomicity());
            default -> 0;
        };
    }

    private static long of(CallSite site) {
        long hash = mix(StableHash.of(site.type()) + site.callingConvention(), StableHash.of(site.attributes()));
        for (int i = 0; i < site.bundles().size(); i++) {
            hash = mix(hash, StableHash.of(site.bundles().get(i).tag()));
        }
        return hash;
    }

    private static long of(Atomicity how) {
        if (how.ordering() == Ordering.NOT_ATOMIC) {
            return 0;
        }
        long hash = mix(StableHash.of(how.scope()), how.ordering().ordinal());
        return mix(mix(hash, how.failureOrdering().ordinal()), how.operation().ordinal());
    }
}
