package dev.irmill.ir.codec;

import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.List;

/** Decodes what {@link BodyEncoder} wrote. */
final class BodyDecoder {
    private static final Opcode[] OPCODES = Opcode.values();
    private static final Ordering[] ORDERINGS = Ordering.values();
    private static final RmwOperation[] OPERATIONS = RmwOperation.values();
    private static final Block[] NO_BLOCKS = {};

    private final Source source;
    private final TypeDecoder types;
    private final ValueDecoder values;
    private Block[] blocks = NO_BLOCKS;

    BodyDecoder(Source source, TypeDecoder types, ValueDecoder values) {
        this.source = source;
        this.types = types;
        this.values = values;
    }

    void decode(Function function) {
        blocks = values.blocksOf(function.symbol());
        if (blocks.length == 0) {
            return;
        }
        values.enter(function, source.count());
        function.arguments().forEach(argument -> argument.setName(source.optionalString()));
        for (Block block : blocks) {
            block.appendTo(function);
            block.setName(source.optionalString());
            if (source.flag()) {
                block.address(function.symbol());
            }
            Instruction instruction;
            do {
                instruction = operation();
                parts(instruction);
                values.define(block.append(instruction));
            } while (!instruction.isTerminator());
        }
        values.flushNodes();
    }

    private Instruction operation() {
        Opcode opcode = source.choice(OPCODES);
        Type type = types.type();
        Value[] operands = new Value[source.count()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = values.value();
        }
        Block[] targets = targets(opcode == Opcode.PHI ? operands.length : opcode.isTerminator() ? source.count() : 0);
        return switch (opcode) {
            case GEP -> Instructions.gep(types.type(), 0, operands);
            case ALLOCA -> Instructions.alloca(types.type(), operands[0], 1, ((PointerType) type).addressSpace());
            case ICMP, FCMP -> Instructions.compare(Predicate.ofOrdinal(source.count()), operands[0], operands[1]);
            case EXTRACT_VALUE -> Instructions.extractValue(operands[0], source.list(source::count));
            case INSERT_VALUE -> Instructions.insertValue(operands[0], operands[1], source.list(source::count));
            case PHI ->
                operands.length == 0 ? Instructions.phi(type) : Instructions.of(opcode, type, operands, targets);
            case CALL, INVOKE, CALL_BR -> {
                Instruction call = Instructions.of(opcode, type, operands, targets);
                call.setCallSite(types.callSite());
                yield call;
            }
            default -> Instructions.of(opcode, type, operands, targets);
        };
    }

    private Block[] targets(int count) {
        Block[] targets = count == 0 ? NO_BLOCKS : new Block[count];
        for (int i = 0; i < count; i++) {
            targets[i] = blocks[source.count()];
        }
        return targets;
    }

    private void parts(Instruction instruction) {
        int parts = source.count();
        if ((parts & Tags.HAS_FLAGS) != 0) {
            instruction.setFlags(source.count());
        }
        if ((parts & Tags.HAS_ALIGNMENT) != 0) {
            instruction.setAlignment(source.number());
        }
        if ((parts & Tags.HAS_NAME) != 0) {
            instruction.setName(source.string());
        }
        if ((parts & Tags.HAS_ATTACHMENTS) != 0) {
            instruction.setMetadata(values.attachments());
        }
        if ((parts & Tags.HAS_LOCATION) != 0) {
            instruction.setLocation(values.node());
        }
        if ((parts & Tags.HAS_RECORDS) != 0) {
            instruction.setDebugRecords(
                    List.copyOf(source.list(() -> new DebugRecord(source.string(), values.metadataList()))));
        }
        if ((parts & Tags.HAS_ATOMICITY) != 0) {
            instruction.setAtomicity(new Atomicity(
                    source.choice(ORDERINGS), source.choice(ORDERINGS), source.string(), source.choice(OPERATIONS)));
        }
    }
}
