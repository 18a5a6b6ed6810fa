package dev.irmill.ir.text;

import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ForwardReference;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Local;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The names of the current function's values and blocks, and the blocks whose addresses other places take. */
final class LocalScope {
    private record Label(Block block, int offset) {}

    private final Lexer lexer;

    /** The words that stand for something in this function, and where each was first seen. */
    private Word[] names = new Word[256];

    private int[] offsets = new int[256];
    private int nameCount;
    private int nextNumber;
    private @Nullable Function function;

    /** Blocks named by a {@code blockaddress} that stands before their function. */
    private final Map<Symbol, Map<Word, Label>> promised = new LinkedHashMap<>();

    /** The named blocks of earlier functions, for a {@code blockaddress} that stands after them. */
    private final Map<Symbol, Map<String, Block>> finished = new HashMap<>();

    LocalScope(Lexer lexer) {
        this.lexer = lexer;
    }

    void open(Function opened) {
        function = opened;
        nextNumber = 0;
        Map<Word, Label> labels = promised.remove(opened.symbol());
        if (labels != null) {
            labels.forEach((name, label) -> bind(name, label.block(), label.offset()));
        }
    }

    void close() {
        for (int i = 0; i < nameCount; i++) {
            Object meaning = names[i].local;
            if (meaning instanceof ForwardReference || (meaning instanceof Block block && !block.isPlaced())) {
                throw lexer.error(offsets[i], "%" + names[i] + " is not defined");
            }
            names[i].local = null;
        }
        nameCount = 0;
        function = null;
    }

    private void bind(Word name, Object meaning, int offset) {
        if (nameCount == names.length) {
            names = Arrays.copyOf(names, nameCount * 2);
            offsets = Arrays.copyOf(offsets, nameCount * 2);
        }
        names[nameCount] = name;
        offsets[nameCount++] = offset;
        name.local = meaning;
    }

    Value use(Word name, Type type, int offset) {
        if (name.local instanceof Local known && known.type() == type) {
            return known;
        }
        if (function == null) {
            throw lexer.error(offset, "%" + name + " is used outside a function");
        }
        if (name.local != null) {
            throw mismatch(name, type.toString(), offset);
        }
        if (type.kind() == Type.Kind.LABEL || type instanceof FunctionType) {
            throw lexer.error(offset, "an operand cannot be of type " + type);
        }
        ForwardReference reference = new ForwardReference(type);
        bind(name, reference, offset);
        return reference;
    }

    Block useBlock(Word name, int offset) {
        if (name.local instanceof Block known) {
            return known;
        }
        if (name.local != null) {
            throw mismatch(name, "a label", offset);
        }
        Block block = new Block(name.name());
        bind(name, block, offset);
        return block;
    }

    private CompileException mismatch(Word name, String use, int offset) {
        String actual = name.local instanceof Local value ? "has type " + value.type() : "is a label";
        return lexer.error(offset, "%" + name + " " + actual + ", but is used as " + use);
    }

    /** Names a value. With {@link Word#NONE} it takes the next number. */
    void define(Word written, Local value, int offset) {
        Word name = numbered(written, offset);
        value.setName(name.name());
        if (name.local == null) {
            bind(name, value, offset);
        } else if (name.local instanceof ForwardReference reference) {
            if (reference.type() != value.type()) {
                throw lexer.error(
                        offset, "%" + name + " has type " + value.type() + ", but is used as " + reference.type());
            }
            reference.replaceWith(value);
            name.local = value;
        } else {
            boolean promisedLabel = name.local instanceof Block block && !block.isPlaced();
            throw lexer.error(offset, "%" + name + (promisedLabel ? " is used as a label" : " is defined twice"));
        }
    }

    /** Starts a block at the end of the function. */
    Block defineBlock(Word written, int offset) {
        Word name = numbered(written, offset);
        Block block = useBlock(name, offset);
        if (block.isPlaced()) {
            throw lexer.error(offset, "the label %" + name + " is defined twice");
        }
        block.appendTo(Objects.requireNonNull(function));
        return block;
    }

    private Word numbered(Word name, int offset) {
        if (name.number < 0) {
            return name.text.isEmpty() ? lexer.numbered(nextNumber++) : name;
        }
        if (name.number < nextNumber) {
            throw lexer.error(offset, "%" + name + " is out of order: expected %" + nextNumber + " or higher");
        }
        nextNumber = name.number + 1;
        return name;
    }

    BlockAddress address(Symbol owner, Word name, int offset) {
        if (function != null && function.symbol() == owner) {
            return useBlock(name, offset).address(owner);
        }
        Function earlier = owner.asFunction();
        if (earlier == null || earlier.isDeclaration()) {
            Map<Word, Label> labels = promised.computeIfAbsent(owner, unused -> new LinkedHashMap<>());
            Label label = labels.computeIfAbsent(name, unused -> new Label(new Block(name.name()), offset));
            return label.block().address(owner);
        }
        Block block =
                finished.computeIfAbsent(owner, unused -> labelsOf(earlier)).get(name.toString());
        if (block == null) {
            throw lexer.error(offset, owner + " has no label %" + name);
        }
        return block.address(owner);
    }

    private static Map<String, Block> labelsOf(Function function) {
        LocalNames names = new LocalNames(function);
        Map<String, Block> labels = new HashMap<>();
        for (Block block : function.blocks()) {
            labels.put(names.describe(block), block);
        }
        return labels;
    }

    void finish() {
        promised.forEach((owner, labels) -> {
            int offset = labels.values().iterator().next().offset();
            throw lexer.error(offset, "blockaddress needs a function with a body, and " + owner + " is none");
        });
    }
}
