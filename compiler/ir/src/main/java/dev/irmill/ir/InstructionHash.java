package dev.irmill.ir;

import static dev.irmill.ir.StableHash.mix;

import java.util.stream.Stream;

/**
 * A {@linkplain StableHash stable} hash of an instruction, in which values and blocks count by their ids.
 *
 * <p>A function is hashed after every pass that changes it, and by then most of its instructions have only been
 * renumbered. So each keeps the hash of its <em>shape</em>: all that it says beside those ids.
 */
public final class InstructionHash {
    private static final long ID_MULTIPLIER = 0xC2B2AE3D27D4EB4FL;
    private static final long[] OPCODES = Stream.of(Opcode.values())
            .mapToLong(opcode -> StableHash.of(opcode.name()))
            .toArray();

    private InstructionHash() {}

    public static long of(Instruction instruction) {
        if (instruction.opcode() == Opcode.PHI) {
            return ofPhi(instruction);
        }
        // Operands come first: reading one that was replaced makes the instruction forget its shape.
        long ids = 0;
        for (int i = 0; i < instruction.operandCount(); i++) {
            ids = (ids + instruction.operand(i).id) * ID_MULTIPLIER;
        }
        for (int i = 0; i < instruction.successorCount(); i++) {
            ids = (ids + instruction.successor(i).id) * ID_MULTIPLIER;
        }
        return mix(ids, instruction.shapeHash != 0 ? instruction.shapeHash : shapeOf(instruction));
    }

    /** The order of the entries does not count. */
    private static long ofPhi(Instruction phi) {
        long hash = headOf(phi);
        for (int i = 0; i < phi.operandCount(); i++) {
            hash += mix(operand(phi.operand(i)), (long) phi.incomingBlock(i).id << Integer.SIZE);
        }
        return hash;
    }

    private static int shapeOf(Instruction instruction) {
        long hash = headOf(instruction);
        boolean lasting = true;
        for (int i = 0; i < instruction.operandCount(); i++) {
            Value operand = instruction.operand(i);
            hash = mix(hash, operand instanceof Local ? 0 : operand(operand));
            lasting &= !(operand instanceof BlockAddress);
        }
        int shape = Long.hashCode(mix(hash, detail(instruction)));
        instruction.shapeHash = lasting ? shape : 0;
        return shape;
    }

    private static long headOf(Instruction instruction) {
        long hash = OPCODES[instruction.opcode().ordinal()] + StableHash.of(instruction.type());
        return mix(hash, instruction.flags() + (instruction.alignment() << Integer.SIZE));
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
