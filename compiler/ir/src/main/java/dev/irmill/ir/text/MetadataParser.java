package dev.irmill.ir.text;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.FieldNames;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Type;
import dev.irmill.ir.schema.DebugSchema;
import dev.irmill.ir.schema.NumberLiterals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Parses metadata. A specialized node such as {@code !DILocation(...)} is kept as its fields are written: numbers and
 * keywords stay text until someone asks for them.
 */
final class MetadataParser {

    /** Each new one is compared with the others, to replace one of its kind. */
    private static final int MOST_ATTACHMENTS = 256;

    /** The names of a node's first fields. Nodes that are written alike share one, and so one list of names. */
    private static final class Shape {
        final List<String> names;
        final Map<Word, Shape> longer = new HashMap<>();

        final DebugSchema schema;

        /** The most bits of a number in the last field, or 0. */
        final int unsignedBits;

        final @Nullable String missing;

        Shape(DebugSchema schema, List<String> names) {
            this.schema = schema;
            this.unsignedBits = names.isEmpty() ? 0 : DebugSchema.unsignedBits(names.get(names.size() - 1));
            this.names = names;
            this.missing = schema.firstMissing(names);
        }
    }

    /** A numbered node, and where it was first used; -1 once it is defined. */
    private static final class Slot {
        final MetadataNode node = new MetadataNode();
        final int number;
        int firstUse;

        @Nullable
        Attachments alone;

        Slot(int number, int firstUse) {
            this.number = number;
            this.firstUse = firstUse;
        }
    }

    private final Lexer lexer;
    private final IrModule module;
    private final TypeParser types;
    private final ValueParser values;
    private final NumberTable<Slot> numbered;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Word, Shape> shapes = new HashMap<>();
    private final Map<Word, Metadata> keywords = new HashMap<>();
    private final NumberLiterals numbers = new NumberLiterals();
    private final MetadataNode emptyExpression = new MetadataNode().define("DIExpression", false, List.of(), List.of());

    private boolean hasLocations;

    MetadataParser(Lexer lexer, IrModule module, TypeParser types, ValueParser values) {
        this.lexer = lexer;
        this.module = module;
        this.types = types;
        this.values = values;
        this.numbered = new NumberTable<>(lexer.fileSize());
    }

    /** Parses {@code !0 = ...}. */
    void parseDefinition() {
        int start = lexer.start;
        Slot slot = takeSlot();
        if (slot.firstUse < 0) {
            throw lexer.error(start, "!" + slot.number + " is defined twice");
        }
        slot.firstUse = -1;
        lexer.expect(Token.EQUALS);
        if (lexer.at("metadata")) {
            String message = "a type before a metadata node is syntax from before LLVM 3.7";
            throw lexer.located(lexer.start, CompileException.unsupported(message));
        }
        boolean distinct = lexer.accept("distinct");
        if (lexer.at(Token.METADATA_NAME)) {
            parseSpecialized(slot.node, lexer.take(Token.METADATA_NAME), distinct);
        } else {
            lexer.expect(Token.BANG);
            slot.node.define("", distinct, List.of(), parseTuple());
        }
    }

    /** Parses {@code !name = !{...}}. */
    void parseNamed() {
        String name = lexer.take(Token.METADATA_NAME).text;
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.BANG);
        lexer.expect(Token.OPEN_BRACE);
        List<MetadataNode> nodes = module.namedMetadata().computeIfAbsent(name, unused -> new ArrayList<>());
        if (!lexer.at(Token.CLOSE_BRACE)) {
            do {
                nodes.add(parseNode());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACE);
    }

    /** Parses {@code !kind !node} after a global. */
    Attachments.Entry parseAttachment() {
        return new Attachments.Entry(lexer.take(Token.METADATA_NAME).text, parseNode());
    }

    /** Parses {@code !kind !node} after an instruction. */
    void parseAttachment(Instruction instruction) {
        if (instruction.metadata().entries().size() == MOST_ATTACHMENTS) {
            throw CompileException.limit("an instruction has more attachments than the limit of " + MOST_ATTACHMENTS);
        }
        String kind = lexer.take(Token.METADATA_NAME).text;
        if (kind.equals("dbg")) {
            instruction.setLocation(parseNode());
            hasLocations = true;
        } else if (lexer.at(Token.METADATA_NUMBER) && instruction.metadata().isEmpty()) {
            Slot slot = takeSlot();
            if (slot.alone == null || !slot.alone.has(kind)) {
                slot.alone = new Attachments(List.of(new Attachments.Entry(kind, slot.node)));
            }
            instruction.setMetadata(slot.alone);
        } else {
            instruction.setMetadata(instruction.metadata().with(kind, parseNode()));
        }
    }

    /** Parses a record such as {@code #dbg_value(...)}. */
    DebugRecord parseRecord() {
        int start = lexer.start;
        Word word = lexer.take(Token.DEBUG_RECORD);
        String kind = switch (word.text) {
            case "dbg_value" -> "value";
            case "dbg_declare" -> "declare";
            case "dbg_declare_value" -> "declare_value";
            case "dbg_assign" -> "assign";
            case "dbg_label" -> "label";
            default -> throw lexer.error(start, "unknown debug record #" + word);
        };
        lexer.expect(Token.OPEN_PAREN);
        List<Metadata> operands = new ArrayList<>(4);
        do {
            operands.add(parseOperand());
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE_PAREN);
        return new DebugRecord(kind, operands);
    }

    private Slot takeSlot() {
        int number = (int) lexer.number;
        Slot slot = numbered.get(number);
        if (slot == null) {
            slot = new Slot(number, lexer.start);
            numbered.put(number, slot);
            slots.add(slot);
        }
        lexer.advance();
        return slot;
    }

    private MetadataNode parseNode() {
        if (lexer.at(Token.METADATA_NUMBER)) {
            return takeSlot().node;
        }
        int start = lexer.start;
        if (parseOperand() instanceof MetadataNode node) {
            return node;
        }
        throw lexer.error(start, "expected a metadata node");
    }

    /** Parses a node, a string or a value with its type. In a function, the value may be one of its own. */
    Metadata parseOperand() {
        return parseOperand(true);
    }

    private Metadata parseOperand(boolean localsAllowed) {
        if (lexer.at(Token.METADATA_NUMBER)) {
            return takeSlot().node;
        }
        if (lexer.at(Token.METADATA_NAME)) {
            Word kind = lexer.take(Token.METADATA_NAME);
            if (!localsAllowed && kind.text.equals("DIArgList")) {
                throw lexer.error(lexer.start, "a DIArgList can only be an operand in a function");
            }
            MetadataNode node = parseSpecialized(new MetadataNode(), kind, false);
            return node.operands().isEmpty() && kind.text.equals(emptyExpression.kind()) ? emptyExpression : node;
        }
        if (lexer.accept(Token.BANG)) {
            return lexer.at(Token.STRING) ? new Metadata.Text(lexer.takeString()) : MetadataNode.tuple(parseTuple());
        }
        Type type = types.parse();
        return new Metadata.Wrapped(localsAllowed ? values.parse(type) : values.parseConstant(type));
    }

    private List<Metadata> parseTuple() {
        lexer.enter("metadata");
        lexer.expect(Token.OPEN_BRACE);
        List<Metadata> operands = new ArrayList<>();
        if (!lexer.at(Token.CLOSE_BRACE)) {
            do {
                operands.add(lexer.accept("null") ? Metadata.NULL : parseOperand(false));
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACE);
        lexer.leave();
        return operands;
    }

    private MetadataNode parseSpecialized(MetadataNode node, Word kind, boolean distinct) {
        int start = lexer.start;
        lexer.enter("metadata");
        lexer.expect(Token.OPEN_PAREN);
        Shape shape = firstShape(kind, start);
        List<Metadata> operands = new ArrayList<>();
        if (!lexer.at(Token.CLOSE_PAREN)) {
            do {
                switch (kind.text) {
                    case "DIExpression" ->
                        operands.add(
                                lexer.at(Token.INTEGER) ? numbers.of(lexer.takeUnsigned(Long.SIZE)) : parseLiteral());
                    case "DIArgList" -> operands.add(new Metadata.Wrapped(values.parseTyped()));
                    default -> {
                        shape = parseFieldName(kind, shape);
                        operands.add(parseFieldValue(shape.unsignedBits));
                    }
                }
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        lexer.leave();
        if (shape.missing != null) {
            throw lexer.error(start, kind + " needs the field '" + shape.missing + "'");
        }
        if (!distinct && DebugSchema.mustBeDistinct(kind.text)) {
            throw lexer.error(start, "a " + kind + " must be distinct");
        }
        return node.define(kind.text, distinct, shape.names, operands);
    }

    private Shape firstShape(Word kind, int start) {
        Shape shape = shapes.get(kind);
        if (shape == null) {
            DebugSchema schema = DebugSchema.of(kind.text);
            if (schema == null) {
                throw lexer.unknown(start, "a kind of metadata", "!" + kind);
            }
            shape = new Shape(schema, List.of());
            shapes.put(kind, shape);
        }
        return shape;
    }

    private Shape parseFieldName(Word kind, Shape before) {
        int start = lexer.start;
        Word name = lexer.take(Token.LABEL);
        Shape shape = before.longer.get(name);
        if (shape == null) {
            if (!before.schema.has(name.text)) {
                throw lexer.unknown(start, "a field of " + kind, name.toString());
            }
            if (before.names.contains(name.text)) {
                throw lexer.error(start, "the field '" + name + "' of " + kind + " is given twice");
            }
            List<String> names = new ArrayList<>(before.names);
            names.add(name.text);
            shape = new Shape(before.schema, FieldNames.of(names));
            before.longer.put(name, shape);
        }
        return shape;
    }

    private Metadata parseFieldValue(int unsignedBits) {
        if (unsignedBits > 0 && lexer.at(Token.INTEGER)) {
            return numbers.of(lexer.takeUnsigned(unsignedBits));
        }
        if (lexer.at(Token.STRING)) {
            return new Metadata.Text(lexer.takeString());
        }
        if (lexer.at(Token.OPEN_BRACE)) {
            return MetadataNode.tuple(parseTuple());
        }
        if (!lexer.at(Token.INTEGER)
                && (!lexer.at(Token.WORD) || (!keywords.containsKey(lexer.word) && types.atBuiltin()))) {
            return parseOperand(false);
        }
        Metadata.Literal first = parseLiteral();
        if (!lexer.at(Token.BAR)) {
            return first;
        }
        StringJoiner flags = new StringJoiner(" | ").add(first.spelling());
        while (lexer.accept(Token.BAR)) {
            flags.add(parseLiteral().spelling());
        }
        return new Metadata.Literal(flags.toString());
    }

    private Metadata.Literal parseLiteral() {
        if (lexer.at(Token.INTEGER) && lexer.fitsLong && lexer.number >= 0) {
            return numbers.of(lexer.takeUnsigned(Long.SIZE));
        }
        if (lexer.atInteger()) {
            return new Metadata.Literal(lexer.takeBigInteger().toString());
        }
        Word word = lexer.take(Token.WORD);
        return (Metadata.Literal)
                (word.text.equals("null")
                        ? Metadata.NULL
                        : keywords.computeIfAbsent(word, unused -> new Metadata.Literal(word.text)));
    }

    void finish() {
        for (Slot slot : slots) {
            if (slot.firstUse >= 0) {
                throw lexer.error(slot.firstUse, "!" + slot.number + " is not defined");
            }
        }
    }

    /** Whether any instruction so far had a {@code !dbg}. */
    boolean hasLocations() {
        return hasLocations;
    }
}
