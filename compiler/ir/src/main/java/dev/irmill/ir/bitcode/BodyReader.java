package dev.irmill.ir.bitcode;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Job;
import dev.irmill.ir.Local;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a function's block: its instructions, and the locations, debug records, attachments and names that follow. */
final class BodyReader {
    private static final int DECLARE_BLOCKS = 1;
    private static final int SAME_LOCATION = 33;
    private static final int LOCATION = 35;
    private static final int BUNDLE = 55;
    private static final int USERS_OF_BLOCK_ADDRESSES = 60;
    private static final int VALUE_RECORD = 61;
    private static final int DECLARE_RECORD = 62;
    private static final int ASSIGN_RECORD = 63;
    private static final int SIMPLE_VALUE_RECORD = 64;
    private static final int LABEL_RECORD = 65;
    private static final int DECLARE_VALUE_RECORD = 66;

    private static final int VALUE_NAME = 1;
    private static final int BLOCK_NAME = 2;
    private static final int ATTACHMENT = 11;

    /** No block's terminator is written in fewer bits. */
    private static final int BITS_PER_BLOCK = 3;

    private final Cursor cursor;
    private final Fields fields;
    private final ValueTable values;
    private final MetadataTable metadata;
    private final ConstantReader constants;
    private final Operands operands;
    private final CallReader calls;
    private final InstructionReader reader;
    private final Job job;
    private final Map<Attachments, Attachments> sharedAttachments = new HashMap<>();

    // The function that is being read.
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<DebugRecord> records = new ArrayList<>();
    private Block[] blocks = {};
    private int finishedBlocks;
    private @Nullable MetadataNode lastLocation;

    BodyReader(Cursor cursor, Tables tables, ConstantReader constants, Job job) {
        this.cursor = cursor;
        this.fields = cursor.fields;
        this.values = tables.values();
        this.metadata = tables.metadata();
        this.constants = constants;
        this.operands = new Operands(fields, tables);
        this.calls = new CallReader(fields, tables, operands);
        this.reader = new InstructionReader(fields, tables, operands, calls);
        this.job = job;
    }

    void read(Function function) {
        int moduleValues = values.size();
        int moduleMetadata = metadata.size();
        instructions.clear();
        blocks = new Block[0];
        finishedBlocks = 0;
        lastLocation = null;
        function.arguments().forEach(values::add);
        cursor.enter();
        for (Cursor.Entry entry = cursor.next(); entry != Cursor.Entry.END; entry = cursor.next()) {
            if (entry == Cursor.Entry.RECORD) {
                readRecord(function);
            } else {
                readBlock(function);
            }
        }
        if (blocks.length == 0 || finishedBlocks != blocks.length || calls.hasUnusedBundles()) {
            throw Bits.malformed("the body of " + function + " is not complete");
        }
        flushRecords();
        values.truncate(moduleValues);
        metadata.truncate(moduleMetadata);
    }

    private void readBlock(Function function) {
        switch ((int) cursor.blockId) {
            case Blocks.CONSTANTS -> constants.read(cursor);
            case Blocks.METADATA -> metadata.read(cursor);
            case Blocks.ATTACHMENTS -> readAttachments(function);
            case Blocks.VALUE_NAMES -> readNames();
            default -> cursor.skip();
        }
    }

    private void readRecord(Function function) {
        switch (fields.code) {
            case DECLARE_BLOCKS -> {
                if (blocks.length > 0) {
                    throw Bits.malformed("a function's blocks are counted twice");
                }
                int count = Fields.index(
                        fields.take(), Math.min(cursor.bitsLeft() / BITS_PER_BLOCK, 1 << 30), "count of blocks");
                blocks = values.declareBlocks(function, count);
                operands.setBlocks(blocks);
            }
            case LOCATION -> {
                lastLocation = metadata.debugNodes().readLocation(fields);
                last().setLocation(lastLocation);
            }
            case SAME_LOCATION -> last().setLocation(lastLocation);
            case BUNDLE -> calls.readBundle();
            case USERS_OF_BLOCK_ADDRESSES -> {} // for readers that load functions on demand
            case VALUE_RECORD, SIMPLE_VALUE_RECORD -> readDebugRecord("value");
            case DECLARE_RECORD -> readDebugRecord("declare");
            case DECLARE_VALUE_RECORD -> readDebugRecord("declare_value");
            case ASSIGN_RECORD -> readDebugRecord("assign");
            case LABEL_RECORD -> readDebugRecord("label");
            default -> readInstruction();
        }
    }

    private Instruction last() {
        if (instructions.isEmpty()) {
            throw Bits.malformed("debug information stands before a function's first instruction");
        }
        return instructions.get(instructions.size() - 1);
    }

    private void readInstruction() {
        if (finishedBlocks == blocks.length) {
            throw Bits.malformed("an instruction stands in no block");
        }
        flushRecords();
        Instruction instruction = blocks[finishedBlocks].append(reader.read());
        if (instructions.size() % (1 << 14) == 0) {
            job.poll();
        }
        instructions.add(instruction);
        if (!instruction.type().isVoid()) {
            values.add(instruction);
        }
        if (instruction.isTerminator()) {
            finishedBlocks++;
        }
    }

    /** Debug records follow, in bitcode, the instruction that they stand before. */
    private void flushRecords() {
        if (!records.isEmpty()) {
            last().setDebugRecords(List.copyOf(records));
            records.clear();
        }
    }

    private void readDebugRecord(String kind) {
        MetadataNode location = metadata.node(fields.take());
        List<Metadata> parts = new ArrayList<>();
        parts.add(metadata.node(fields.take()));
        if (fields.code != LABEL_RECORD) {
            parts.add(metadata.node(fields.take()));
            parts.add(0, fields.code == SIMPLE_VALUE_RECORD ? takeWrapped() : metadata.get(fields.take()));
        }
        if (fields.code == ASSIGN_RECORD) {
            parts.add(metadata.node(fields.take()));
            MetadataNode addressExpression = metadata.node(fields.take());
            parts.add(metadata.get(fields.take()));
            parts.add(addressExpression);
        }
        parts.add(location);
        records.add(new DebugRecord(kind, parts));
    }

    private Metadata takeWrapped() {
        Value value = operands.value();
        if (value instanceof InlineAsm) {
            throw Bits.malformed("metadata holds inline assembly");
        }
        return new Metadata.Wrapped(value);
    }

    /** A record with an odd count of fields starts with an instruction's index; any other is the function's own. */
    private void readAttachments(Function function) {
        cursor.enter();
        while (cursor.nextRecord()) {
            if (fields.code == ATTACHMENT && fields.left() % 2 == 0) {
                function.setMetadata(metadata.takeAttachments(fields));
            } else if (fields.code == ATTACHMENT) {
                Instruction instruction = fields.takeFrom(instructions, "instruction");
                Attachments attachments = metadata.takeAttachments(fields);
                instruction.setMetadata(sharedAttachments.computeIfAbsent(attachments, same -> same.without("dbg")));
            }
        }
    }

    private void readNames() {
        cursor.enter();
        while (cursor.nextRecord()) {
            if (fields.code == BLOCK_NAME) {
                operands.block().setName(takeName());
            } else if (fields.code == VALUE_NAME && values.get(fields.take()) instanceof Local local) {
                local.setName(takeName());
            }
        }
    }

    private String takeName() {
        String name = fields.takeRestAsString();
        if (name.indexOf(0) >= 0) {
            throw Bits.malformed("a name holds a NUL byte");
        }
        return name;
    }
}
