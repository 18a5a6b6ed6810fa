package dev.irmill.ir.codec;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Constants;
import dev.irmill.ir.FieldNames;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.ForwardReference;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Local;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decodes what {@link ValueEncoder} wrote. */
final class ValueDecoder {
    private static final Opcode[] OPCODES = Opcode.values();

    private final Source source;
    private final TypeDecoder types;
    private final List<Constant> constants = new ArrayList<>();
    private final List<MetadataNode> nodes = new ArrayList<>();
    private final List<List<String>> fieldNames = new ArrayList<>();
    private final List<Attachments> attachments = new ArrayList<>();
    private final Map<String, Metadata> literals = new HashMap<>(Map.of("null", Metadata.NULL));
    private final IdentityHashMap<Symbol, Block[]> blocks = new IdentityHashMap<>();
    private int flushedNodes;

    /** The current function's values. Past those that are defined, some are forward references. */
    private @Nullable Local[] locals = {};

    private int defined;

    ValueDecoder(Source source, TypeDecoder types) {
        this.source = source;
        this.types = types;
    }

    void addSymbol(Symbol symbol) {
        constants.add(symbol);
    }

    /** Makes a function's blocks, whose addresses may be taken before its body is read. */
    void addBlocks(Symbol function, int count) {
        Block[] made = new Block[count];
        Arrays.setAll(made, unused -> new Block(null));
        blocks.put(function, made);
    }

    Block[] blocksOf(Symbol function) {
        return Objects.requireNonNull(blocks.get(function));
    }

    void enter(Function function, int instructionCount) {
        locals = new Local[function.arguments().size() + instructionCount];
        defined = 0;
        function.arguments().forEach(this::define);
    }

    void define(Local value) {
        Local reference = locals[defined];
        if (reference != null) {
            reference.replaceWith(value);
        }
        locals[defined++] = value;
    }

    Value value() {
        long number = source.number();
        int payload = (int) (number >>> Tags.OPERAND_BITS);
        return switch ((int) number & ((1 << Tags.OPERAND_BITS) - 1)) {
            case Tags.EARLIER -> Objects.requireNonNull(locals[defined - payload]);
            case Tags.KNOWN -> constants.get(payload);
            case Tags.LATER -> later(payload, types.type());
            default -> spelled(payload, types.type());
        };
    }

    Constant constant() {
        return (Constant) value();
    }

    @Nullable
    Constant optionalConstant() {
        return source.flag() ? constant() : null;
    }

    private Local later(int place, Type type) {
        Local reference = locals[place];
        if (reference == null) {
            reference = new ForwardReference(type);
            locals[place] = reference;
        }
        return reference;
    }

    private Value spelled(int form, Type type) {
        if (form == Tags.METADATA) {
            return new MetadataValue(type.types(), metadata());
        }
        if (form == Tags.ASM) {
            return asm((PointerType) type);
        }
        Constant constant = switch (form) {
            case Tags.INTEGER -> ((IntType) type).constant(source.signed());
            case Tags.BIG_INTEGER -> ((IntType) type).constant(new BigInteger(source.blob()));
            case Tags.FLOAT -> ((FloatType) type).fromBits(source.number(), source.number());
            case Tags.UNDEF -> type.undef();
            case Tags.POISON -> type.poison();
            case Tags.BYTES -> Constants.bytes(type.types(), source.blob());
            case Tags.AGGREGATE -> Constants.aggregate(type, source.list(this::constant));
            case Tags.SPLAT -> Constants.splat(type, source.list(this::constant).get(0));
            case Tags.EXPRESSION -> expression(type);
            case Tags.BLOCK_ADDRESS -> {
                Symbol function = (Symbol) constant();
                yield blocksOf(function)[source.count()].address(function);
            }
            default -> type.zero();
        };
        constants.add(constant);
        return constant;
    }

    private InlineAsm asm(PointerType type) {
        String text = source.string();
        String constraints = source.string();
        Set<InlineAsm.Option> options = EnumSet.noneOf(InlineAsm.Option.class);
        for (InlineAsm.Option option : InlineAsm.Option.values()) {
            if (source.flag()) {
                options.add(option);
            }
        }
        return new InlineAsm(type, text, constraints, options);
    }

    private Constant expression(Type type) {
        Opcode opcode = source.choice(OPCODES);
        int flags = source.count();
        List<Constant> operands = source.list(this::constant);
        if (opcode != Opcode.GEP) {
            return Constants.expression(opcode, type, flags, operands);
        }
        Type sourceType = types.type();
        ConstantExpr.InRange inRange =
                source.flag() ? new ConstantExpr.InRange(source.signed(), source.signed()) : null;
        return Constants.gep(sourceType, flags, operands, inRange);
    }

    Metadata metadata() {
        int tag = source.count();
        if (tag - Tags.FIRST_NODE == nodes.size()) {
            nodes.add(new MetadataNode());
        }
        return switch (tag) {
            case Tags.TEXT -> new Metadata.Text(source.string());
            case Tags.LITERAL -> literals.computeIfAbsent(source.string(), Metadata.Literal::new);
            case Tags.WRAPPED -> new Metadata.Wrapped(value());
            default -> nodes.get(tag - Tags.FIRST_NODE);
        };
    }

    MetadataNode node() {
        return (MetadataNode) metadata();
    }

    List<Metadata> metadataList() {
        Metadata[] list = new Metadata[source.count()];
        for (int i = 0; i < list.length; i++) {
            list[i] = metadata();
        }
        return List.of(list);
    }

    Attachments attachments() {
        return source.shared(attachments, this::spelledAttachments);
    }

    private Attachments spelledAttachments() {
        return new Attachments(source.list(() -> new Attachments.Entry(source.string(), node())));
    }

    void flushNodes() {
        while (flushedNodes < nodes.size()) {
            MetadataNode node = nodes.get(flushedNodes++);
            String kind = source.string();
            boolean distinct = source.flag();
            List<String> names = source.shared(fieldNames, () -> FieldNames.of(source.list(source::string)));
            node.define(kind, distinct, names, metadataList());
        }
    }
}
