package dev.irmill.ir;

import static dev.irmill.ir.StableHash.mix;

import java.util.stream.Stream;

/**
 * A {@linkplain StableHash stable} hash of an instruction, in which values and blocks count by their positions.
 *
 * <p>A function is hashed after every pass that changes it, and by then most of its instructions have only been
 * renumbered. So each keeps the hash of its <em>shape</em>: all that it says beside those positions.
 */
public final class InstructionHash {
    private static final long POSITION_MULTIPLIER = 0xC2B2AE3D27D4EB4FL;

    /** An opcode counts by its name. */
    private static final long[] OPCODES = Stream.of(Opcode.values())
            .mapToLong(opcode -> StableHash.of(opcode.name()))
            .toArray();

    private InstructionHash() {}

    public static long of(Instruction instruction, Positions positions) {
        if (instruction.opcode() == Opcode.PHI) {
            return ofPhi(instruction, positions);
        }
        // Operands come first: reading one that was replaced makes the instruction forget its shape.
        long places = 0;
        for (int i = 0; i < instruction.operandCount(); i++) {
            places = (places + positions.of(instruction.operand(i))) * POSITION_MULTIPLIER;
        }
        for (int i = 0; i < instruction.successorCount(); i++) {
            places = (places + positions.of(instruction.successor(i))) * POSITION_MULTIPLIER;
        }
        return mix(places, instruction.shapeHash != 0 ? instruction.shapeHash : shapeOf(instruction, positions));
    }

    /** The order of the entries does not count. */
    private static long ofPhi(Instruction phi, Positions positions) {
        long hash = headOf(phi);
        for (int i = 0; i < phi.operandCount(); i++) {
            long source = positions.of(phi.incomingBlock(i));
            hash += mix(operand(phi.operand(i), positions), source << Integer.SIZE);
        }
        return hash;
    }

    private static int shapeOf(Instruction instruction, Positions positions) {
        long hash = headOf(instruction);
        boolean lasting = true;
        for (int i = 0; i < instruction.operandCount(); i++) {
            Value operand = instruction.operand(i);
            hash = mix(hash, operand instanceof Local ? 0 : operand(operand, positions));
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

    private static long operand(Value value, Positions positions) {
        if (value instanceof Local) {
            return positions.of(value);
        }
        if (value instanceof BlockAddress address) {
            return mix(StableHash.of(address), positions.of(address.block()));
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
            case ICMP, FCMP -> StableNumbers.of(instruction.predicate());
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
        long hash = mix(StableHash.of(how.scope()), StableNumbers.of(how.ordering()));
        hash = mix(hash, StableNumbers.of(how.failureOrdering()));
        return mix(hash, StableNumbers.of(how.operation()));
    }
}
