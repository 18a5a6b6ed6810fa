package dev.irmill.ir.codec;

import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import java.util.List;

/** Encodes functions' bodies. */
final class BodyEncoder {
    private final Sink sink;
    private final TypeEncoder types;
    private final ValueEncoder values;

    /** By id: each block's place in the current function. */
    private int[] places = {};

    BodyEncoder(Sink sink, TypeEncoder types, ValueEncoder values) {
        this.sink = sink;
        this.types = types;
        this.values = values;
    }

    void encode(Function function) {
        List<Block> blocks = function.blocks();
        places = new int[function.blockCount()];
        for (int place = 0; place < blocks.size(); place++) {
            places[blocks.get(place).id()] = place;
        }
        values.enter(function);
        sink.number(function.instructionCount());
        function.arguments().forEach(argument -> sink.optionalString(argument.name()));
        for (Block block : blocks) {
            sink.optionalString(block.name());
            sink.flag(block.isAddressTaken());
            for (Instruction at = block.first(); at != null; at = at.next()) {
                operation(at);
                parts(at);
                values.advance();
            }
        }
        values.flushNodes();
    }

    private void operation(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        sink.choice(opcode);
        types.type(instruction.type());
        sink.number(instruction.operandCount());
        for (int i = 0; i < instruction.operandCount(); i++) {
            values.value(instruction.operand(i));
        }
        if (opcode == Opcode.PHI) {
            for (int i = 0; i < instruction.operandCount(); i++) {
                sink.number(places[instruction.incomingBlock(i).id()]);
            }
        } else if (opcode.isTerminator()) {
            sink.number(instruction.successorCount());
            for (int i = 0; i < instruction.successorCount(); i++) {
                sink.number(places[instruction.successor(i).id()]);
            }
        }
        switch (opcode) {
            case GEP, ALLOCA -> types.type(instruction.sourceType());
            case ICMP, FCMP -> sink.choice(instruction.predicate());
            case CALL, INVOKE, CALL_BR -> types.callSite(instruction.callSite());
            case EXTRACT_VALUE, INSERT_VALUE -> {
                sink.number(instruction.indices().size());
                instruction.indices().forEach(sink::number);
            }
            default -> {}
        }
    }

    private void parts(Instruction instruction) {
        String name = instruction.name();
        MetadataNode location = instruction.location();
        Atomicity atomicity = instruction.atomicity();
        int parts = (instruction.flags() != 0 ? Tags.HAS_FLAGS : 0)
                | (instruction.alignment() != 1 ? Tags.HAS_ALIGNMENT : 0)
                | (name != null ? Tags.HAS_NAME : 0)
                | (!instruction.metadata().isEmpty() ? Tags.HAS_ATTACHMENTS : 0)
                | (location != null ? Tags.HAS_LOCATION : 0)
                | (!instruction.debugRecords().isEmpty() ? Tags.HAS_RECORDS : 0)
                | (atomicity.ordering() != Ordering.NOT_ATOMIC ? Tags.HAS_ATOMICITY : 0);
        sink.number(parts);
        if ((parts & Tags.HAS_FLAGS) != 0) {
            sink.number(instruction.flags());
        }
        if ((parts & Tags.HAS_ALIGNMENT) != 0) {
            sink.number(instruction.alignment());
        }
        if (name != null) {
            sink.string(name);
        }
        if ((parts & Tags.HAS_ATTACHMENTS) != 0) {
            values.attachments(instruction.metadata());
        }
        if (location != null) {
            values.metadata(location);
        }
        if ((parts & Tags.HAS_RECORDS) != 0) {
            sink.number(instruction.debugRecords().size());
            for (DebugRecord record : instruction.debugRecords()) {
                sink.string(record.kind());
                values.metadataList(record.operands());
            }
        }
        if ((parts & Tags.HAS_ATOMICITY) != 0) {
            sink.choice(atomicity.ordering());
            sink.choice(atomicity.failureOrdering());
            sink.string(atomicity.scope());
            sink.choice(atomicity.operation());
        }
    }
}
