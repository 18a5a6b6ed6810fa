package dev.irmill.ir.bitcode;

import dev.irmill.ir.Block;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.List;

/** Takes an instruction's operands from its record. A value is mostly named by how far back it is. */
final class Operands {
    private static final long LOW_HALF = 0xFFFF_FFFFL;

    private final Fields fields;
    private final Tables tables;
    private final ValueTable values;
    private Block[] blocks = {};

    Operands(Fields fields, Tables tables) {
        this.fields = fields;
        this.tables = tables;
        this.values = tables.values();
    }

    void setBlocks(Block[] blocks) {
        this.blocks = blocks;
    }

    private long takeId() {
        return (values.size() - fields.take()) & LOW_HALF;
    }

    /** Takes a value, whose type follows it if it comes later. */
    Value value() {
        long id = takeId();
        return id < values.size() ? values.get(id) : values.get(id, type());
    }

    /** Takes a value whose type is known. */
    Value value(Type type) {
        if (type.kind() == Type.Kind.METADATA) {
            return new MetadataValue(type.types(), tables.metadata().get(takeId()));
        }
        return values.get(takeId(), type);
    }

    /** For a phi, whose values often come later: the distance has a sign. */
    Value signedValue(Type type) {
        return values.get(values.size() - fields.takeSigned(), type);
    }

    /** Takes a value by its number itself. */
    Value absoluteValue(Type type) {
        return values.get(fields.take(), type);
    }

    Type type() {
        return tables.types().take(fields);
    }

    Block block() {
        return blocks[Fields.index(fields.take(), blocks.length, "block")];
    }

    /** Takes this many blocks, and adds them. */
    void blocks(List<Block> list, long count) {
        for (long i = 0; i < count; i++) {
            list.add(block());
        }
    }
}
