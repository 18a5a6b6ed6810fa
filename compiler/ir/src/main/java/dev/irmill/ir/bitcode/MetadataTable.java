package dev.irmill.ir.bitcode;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Local;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The numbered metadata: the module's, and then the current function's. It reads the blocks that define it. */
final class MetadataTable {
    private static final int VALUE = 2;
    private static final int TUPLE = 3;
    private static final int NAME = 4;
    private static final int DISTINCT_TUPLE = 5;
    private static final int KIND = 6;
    private static final int NAMED = 10;
    private static final int STRINGS = 35;
    private static final int GLOBAL_ATTACHMENTS = 36;
    private static final int INDEX_OFFSET = 38;
    private static final int INDEX = 39;
    private static final int ARGUMENT_LIST = 46;

    private final IrModule module;
    private final TypeTable types;
    private final ValueTable values;
    private final DebugNodeReader debugNodes = new DebugNodeReader(this);
    private final List<Metadata> table = new ArrayList<>();

    /** Only a node can be named before its record. */
    private final Map<Long, MetadataNode> promised = new HashMap<>();

    private final Map<Long, String> kinds = new HashMap<>();
    private String nextName = "";

    MetadataTable(IrModule module, TypeTable types, ValueTable values) {
        this.module = module;
        this.types = types;
        this.values = values;
    }

    int size() {
        return table.size();
    }

    /** Forgets a function's metadata. */
    void truncate(int size) {
        table.subList(size, table.size()).clear();
    }

    DebugNodeReader debugNodes() {
        return debugNodes;
    }

    /** Metadata that has been defined. */
    Metadata get(long id) {
        return table.get(Fields.index(id, table.size(), "metadata"));
    }

    MetadataNode node(long id) {
        if (get(id) instanceof MetadataNode node) {
            return node;
        }
        throw Bits.malformed("metadata " + id + " is not a node");
    }

    /** An operand of a node, by a number that counts from 1, where 0 is null. It may be a node that comes later. */
    Metadata operand(long number) {
        if (number == 0) {
            return Metadata.NULL;
        }
        if (number > table.size()) {
            return promised.computeIfAbsent(number - 1, unused -> new MetadataNode());
        }
        Metadata known = get(number - 1);
        if (known instanceof Metadata.Wrapped wrapped ? wrapped.value() instanceof Local : isArgumentList(known)) {
            throw Bits.malformed("a node holds a function's own value");
        }
        return known;
    }

    private static boolean isArgumentList(Metadata metadata) {
        return metadata instanceof MetadataNode node && node.kind().equals("DIArgList");
    }

    List<Metadata> takeOperands(Fields fields) {
        Metadata[] operands = new Metadata[fields.left()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = operand(fields.take());
        }
        return List.of(operands);
    }

    /** Takes a kind's number and a node's. */
    Attachments.Entry takeAttachment(Fields fields) {
        String kind = kinds.get(fields.take());
        if (kind == null || kind.isEmpty()) {
            throw Bits.malformed("an attachment is of a kind that has no name");
        }
        return new Attachments.Entry(kind, node(fields.take()));
    }

    Attachments takeAttachments(Fields fields) {
        Attachments.Entry[] entries = new Attachments.Entry[fields.left() / 2];
        Arrays.setAll(entries, unused -> takeAttachment(fields));
        return new Attachments(List.of(entries));
    }

    /** Reads a block of metadata, or of the names of attachments' kinds. */
    void read(Cursor cursor) {
        Fields fields = cursor.fields;
        cursor.enter();
        while (cursor.nextRecord()) {
            switch (fields.code) {
                case STRINGS -> readStrings(fields);
                case VALUE -> readValue(fields);
                case KIND -> kinds.put(fields.take(), fields.takeRestAsString());
                case NAME -> nextName = fields.takeRestAsString();
                case NAMED -> readNamed(fields);
                case GLOBAL_ATTACHMENTS -> {
                    if (!(values.constant(fields.take()) instanceof Symbol symbol)) {
                        throw Bits.malformed("metadata is attached to a constant");
                    }
                    symbol.global().setMetadata(takeAttachments(fields));
                }
                case INDEX_OFFSET, INDEX -> {} // for readers that load nodes on demand
                default -> readNode(fields);
            }
        }
        if (!promised.isEmpty()) {
            throw Bits.malformed("a metadata node is used and never defined");
        }
    }

    /** The blob holds the strings' lengths, as a stream of bits, and then their bytes. */
    private void readStrings(Fields fields) {
        byte[] blob = fields.blob;
        long count = fields.take();
        int at = Fields.index(fields.take(), blob.length + 1L, "offset of strings");
        Bits lengths = new Bits(blob, 0, at);
        for (long i = 0; i < count; i++) {
            int length = Fields.index(lengths.variable(6), blob.length - at + 1L, "length of a string");
            table.add(new Metadata.Text(new String(blob, at, length, StandardCharsets.ISO_8859_1)));
            at += length;
        }
    }

    private void readValue(Fields fields) {
        Type type = types.take(fields);
        Value value = values.get(fields.take(), type);
        if (value instanceof InlineAsm) {
            throw Bits.malformed("metadata holds inline assembly");
        }
        table.add(new Metadata.Wrapped(value));
    }

    private void readNamed(Fields fields) {
        if (nextName.isEmpty()) {
            throw Bits.malformed("named metadata has no name");
        }
        List<MetadataNode> nodes = module.namedMetadata().computeIfAbsent(nextName, unused -> new ArrayList<>());
        while (fields.hasMore()) {
            nodes.add(node(fields.take()));
        }
    }

    private void readNode(Fields fields) {
        MetadataNode earlier = promised.isEmpty() ? null : promised.remove((long) table.size());
        MetadataNode node = earlier != null ? earlier : new MetadataNode();
        table.add(node);
        if (fields.code == TUPLE || fields.code == DISTINCT_TUPLE) {
            node.define("", fields.code == DISTINCT_TUPLE, List.of(), takeOperands(fields));
        } else if (fields.code != ARGUMENT_LIST) {
            debugNodes.read(node, fields);
        } else {
            List<Metadata> arguments = new ArrayList<>();
            while (fields.hasMore()) {
                if (earlier != null || !(get(fields.take()) instanceof Metadata.Wrapped argument)) {
                    throw Bits.malformed("a DIArgList holds values, and no node holds it");
                }
                arguments.add(argument);
            }
            node.define("DIArgList", false, List.of(), arguments);
        }
    }
}
