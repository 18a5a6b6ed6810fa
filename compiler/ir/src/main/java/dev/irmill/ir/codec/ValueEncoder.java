package dev.irmill.ir.codec;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantSplat;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Encodes operands and metadata. A node's contents wait for {@link #flushNodes}, so that chains need no recursion. */
final class ValueEncoder {
    private final Sink sink;
    private final TypeEncoder types;
    private final IdentityHashMap<Constant, Integer> constants = new IdentityHashMap<>();
    private final Map<MetadataNode, Integer> nodeNumbers = new HashMap<>();
    private final List<MetadataNode> nodes = new ArrayList<>();
    private final Map<List<String>, Integer> fieldNames = new HashMap<>();
    private final Map<Attachments, Integer> attachments = new HashMap<>();
    private final IdentityHashMap<Block, Integer> addressedBlocks = new IdentityHashMap<>();
    private int flushedNodes;

    private @Nullable Function function;

    /** By id: each value's place in the function. */
    private int[] places = {};

    private int defined;

    ValueEncoder(Sink sink, TypeEncoder types) {
        this.sink = sink;
        this.types = types;
    }

    void addSymbol(Symbol symbol) {
        constants.put(symbol, constants.size());
    }

    void enter(Function entered) {
        function = entered;
        places = new int[entered.valueCount()];
        defined = entered.arguments().size();
        Arrays.setAll(places, id -> id);
        int place = defined;
        for (Block block = entered.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                places[at.id()] = place++;
            }
        }
    }

    /** Notes that one more instruction has been written. */
    void advance() {
        defined++;
    }

    void value(Value value) {
        if (value instanceof Local local) {
            int place = places[local.id()];
            if (place < defined) {
                tag(Tags.EARLIER, defined - place);
            } else {
                tag(Tags.LATER, place);
                types.type(local.type());
            }
        } else if (value instanceof Constant constant) {
            constant(constant);
        } else if (value instanceof InlineAsm asm) {
            tag(Tags.SPELLED, Tags.ASM);
            types.type(asm.type());
            sink.string(asm.text());
            sink.string(asm.constraints());
            for (InlineAsm.Option option : InlineAsm.Option.values()) {
                sink.flag(asm.has(option));
            }
        } else {
            tag(Tags.SPELLED, Tags.METADATA);
            types.type(value.type());
            metadata(((MetadataValue) value).metadata());
        }
    }

    private void tag(int tag, long payload) {
        sink.number(payload << Tags.OPERAND_BITS | tag);
    }

    void optionalConstant(@Nullable Constant constant) {
        sink.flag(constant != null);
        if (constant != null) {
            constant(constant);
        }
    }

    private void constant(Constant constant) {
        Integer index = constants.get(constant);
        if (index != null) {
            tag(Tags.KNOWN, index);
        } else {
            spell(constant);
            constants.put(constant, constants.size());
        }
    }

    private void start(int form, Constant constant) {
        tag(Tags.SPELLED, form);
        types.type(constant.type());
    }

    private void spell(Constant constant) {
        if (constant instanceof ConstantInt number && number.fitsLong()) {
            start(Tags.INTEGER, constant);
            sink.signed(number.signed());
        } else if (constant instanceof ConstantInt number) {
            start(Tags.BIG_INTEGER, constant);
            sink.blob(number.bigSigned().toByteArray());
        } else if (constant instanceof ConstantFloat number) {
            start(Tags.FLOAT, constant);
            sink.number(number.lowBits());
            sink.number(number.highBits());
        } else if (constant instanceof ConstantBytes bytes) {
            start(Tags.BYTES, constant);
            sink.blob(bytes.bytes());
        } else if (constant instanceof ConstantAggregate || constant instanceof ConstantSplat) {
            start(constant instanceof ConstantSplat ? Tags.SPLAT : Tags.AGGREGATE, constant);
            operands(constant);
        } else if (constant instanceof ConstantExpr expression) {
            spellExpression(expression);
        } else if (constant instanceof BlockAddress address) {
            start(Tags.BLOCK_ADDRESS, constant);
            constant(address.function());
            sink.number(placeOf(address.block()));
        } else if (constant instanceof Symbol) {
            throw new IllegalStateException(constant + " is not in the module");
        } else {
            start(
                    constant instanceof Undef ? Tags.UNDEF : constant instanceof Poison ? Tags.POISON : Tags.ZERO,
                    constant);
        }
    }

    private void operands(Constant constant) {
        sink.number(constant.operands().size());
        constant.operands().forEach(this::constant);
    }

    private void spellExpression(ConstantExpr expression) {
        start(Tags.EXPRESSION, expression);
        sink.choice(expression.opcode());
        sink.number(expression.flags());
        operands(expression);
        if (expression.opcode() == Opcode.GEP) {
            ConstantExpr.InRange inRange = expression.inRange();
            types.type(expression.sourceType());
            sink.flag(inRange != null);
            if (inRange != null) {
                sink.signed(inRange.start());
                sink.signed(inRange.end());
            }
        }
    }

    private int placeOf(Block block) {
        if (!addressedBlocks.containsKey(block)) {
            List<Block> blocks = block.function().blocks();
            for (int place = 0; place < blocks.size(); place++) {
                addressedBlocks.put(blocks.get(place), place);
            }
        }
        return Objects.requireNonNull(addressedBlocks.get(block));
    }

    void metadata(Metadata metadata) {
        if (metadata instanceof MetadataNode node) {
            Integer number = nodeNumbers.putIfAbsent(node, nodes.size());
            sink.number(Tags.FIRST_NODE + (number == null ? nodes.size() : number));
            if (number == null) {
                nodes.add(node);
            }
        } else if (metadata instanceof Metadata.Text text) {
            sink.number(Tags.TEXT);
            sink.string(text.text());
        } else if (metadata instanceof Metadata.Literal literal) {
            sink.number(Tags.LITERAL);
            sink.string(literal.spelling());
        } else {
            sink.number(Tags.WRAPPED);
            value(((Metadata.Wrapped) metadata).valueIn(function));
        }
    }

    void metadataList(List<? extends Metadata> list) {
        sink.number(list.size());
        for (int i = 0; i < list.size(); i++) {
            metadata(list.get(i));
        }
    }

    void attachments(Attachments attached) {
        if (sink.isNew(attachments, attached)) {
            sink.number(attached.entries().size());
            for (Attachments.Entry entry : attached.entries()) {
                sink.string(entry.kind());
                metadata(entry.node());
            }
            attachments.put(attached, attachments.size());
        }
    }

    /** Writes the contents of the nodes that have been mentioned, and of those that they mention. */
    void flushNodes() {
        while (flushedNodes < nodes.size()) {
            MetadataNode node = nodes.get(flushedNodes++);
            sink.string(node.kind());
            sink.flag(node.isDistinct());
            if (sink.isNew(fieldNames, node.fieldNames())) {
                sink.number(node.fieldNames().size());
                node.fieldNames().forEach(sink::string);
                fieldNames.put(node.fieldNames(), fieldNames.size());
            }
            metadataList(node.survivingOperands());
        }
    }
}
