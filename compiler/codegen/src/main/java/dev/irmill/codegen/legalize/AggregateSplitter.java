package dev.irmill.codegen.legalize;

import dev.irmill.ir.Argument;
import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Replaces structs and arrays by their leaves: the elements, at any depth, that are no aggregates. */
final class AggregateSplitter extends Splitter {
    private static final long MAX_LEAVES = 1 << 16;

    private record Leaf(Type type, long offset, List<Integer> path) {}

    private final Map<Type, List<Leaf>> leavesByType = new HashMap<>();

    AggregateSplitter(Emitter emit) {
        super(emit);
        for (Block block : emit.function.blocks()) {
            if (block.terminator().type().isAggregate()) {
                Emitter.after(block.terminator());
            }
        }
    }

    /** Whether an instruction's dealings with an aggregate of this type can stay as they are. */
    static boolean isFlatResultOrRead(Instruction at, Type type) {
        if (at.is(Opcode.EXTRACT_VALUE)) {
            return !at.type().isAggregate() && at.operand(0) instanceof Instruction source && staysWhole(source);
        }
        if (at.is(Opcode.RET)) {
            return at.operand(0) instanceof Instruction call && call.has(Flags.MUST_TAIL);
        }
        return at.is(Opcode.LANDING_PAD) || (staysWhole(at) && type == at.type());
    }

    private static boolean staysWhole(Instruction at) {
        return at.opcode().isCall() || at.is(Opcode.LANDING_PAD) || at.is(Opcode.CMPXCHG);
    }

    static void checkSize(Emitter emit, Type type) {
        if (leafCount(type) > MAX_LEAVES) {
            throw CompileException.limit(
                    "a value has more than " + MAX_LEAVES + " elements, in function " + emit.function);
        }
    }

    private static long leafCount(Type type) {
        if (type instanceof ArrayType array) {
            return Math.min(array.length(), MAX_LEAVES + 1) * Math.min(leafCount(array.element()), MAX_LEAVES + 1);
        }
        long count = type.isAggregate() ? 0 : 1;
        for (int i = 0; type.isAggregate() && i < type.elementCount() && count <= MAX_LEAVES; i++) {
            count += leafCount(type.elementAt(i));
        }
        return count;
    }

    private List<Leaf> leaves(Type type) {
        List<Leaf> leaves = leavesByType.get(type);
        if (leaves == null) {
            checkSize(emit, type);
            leaves = new ArrayList<>();
            addLeaves(type, 0, List.of(), leaves);
            leavesByType.put(type, leaves);
        }
        return leaves;
    }

    private void addLeaves(Type type, long offset, List<Integer> path, List<Leaf> leaves) {
        if (!type.isAggregate()) {
            leaves.add(new Leaf(type, offset, path));
            return;
        }
        long count = leafCount(type) == 0 ? 0 : type.elementCount();
        for (int i = 0; i < count; i++) {
            List<Integer> longer = new ArrayList<>(path);
            longer.add(i);
            addLeaves(type.elementAt(i), offset + emit.layout.offsetOf(type, i), longer, leaves);
        }
    }

    @Override
    boolean splits(Type type) {
        return type.isAggregate();
    }

    @Override
    List<Type> partTypes(Type type) {
        return leaves(type).stream().map(Leaf::type).toList();
    }

    @Override
    Value[] partsOfConstant(Constant constant) {
        List<Leaf> leaves = leaves(constant.type());
        Value[] parts = new Value[leaves.size()];
        for (int i = 0; i < parts.length; i++) {
            Constant element = constant;
            for (int index : leaves.get(i).path()) {
                element = Objects.requireNonNull(element.element(index));
            }
            parts[i] = element;
        }
        return parts;
    }

    @Override
    Value[] partsOfArgument(Argument argument) {
        return extractLeaves(argument);
    }

    private Value[] extractLeaves(Value whole) {
        return leaves(whole.type()).stream()
                .map(leaf -> emit.builder.insert(Instructions.extractValue(whole, leaf.path())))
                .toArray(Value[]::new);
    }

    @Override
    void rewrite(Instruction at) {
        switch (at.opcode()) {
            case EXTRACT_VALUE -> {
                int first = firstLeaf(at);
                define(at, Arrays.copyOfRange(parts(at.operand(0)), first, first + (int) leafCount(at.type())));
            }
            case INSERT_VALUE -> rewriteInsert(at);
            case LOAD ->
                define(
                        at,
                        leaves(at.type()).stream()
                                .map(leaf -> emit.loadPart(at, leaf.type(), leaf.offset()))
                                .toArray(Value[]::new));
            case STORE -> rewriteStore(at);
            case SELECT, FREEZE -> rewriteEach(at);
            case RET -> rewriteReturn(at);
            default -> keepWhole(at);
        }
    }

    /** The position, among its operand's leaves, of the first that an extraction or insertion concerns. */
    private static int firstLeaf(Instruction at) {
        Type type = at.operand(0).type();
        long first = 0;
        for (int index : at.indices()) {
            if (type instanceof ArrayType array) {
                first += index * leafCount(array.element());
            } else {
                for (int field = 0; field < index; field++) {
                    first += leafCount(type.elementAt(field));
                }
            }
            type = type.elementAt(index);
        }
        return (int) first;
    }

    private void rewriteInsert(Instruction at) {
        // A chain of insertions shares one array, which keeps building a large value linear.
        Value base = at.operand(0);
        boolean inPlace = base instanceof Instruction link && link.is(Opcode.INSERT_VALUE) && link.hasOneUse();
        Value[] parts = inPlace ? parts(base) : parts(base).clone();
        Value[] inserted = parts(at.operand(1));
        System.arraycopy(inserted, 0, parts, firstLeaf(at), inserted.length);
        define(at, parts);
    }

    private void rewriteStore(Instruction store) {
        Value[] parts = parts(store.operand(0));
        List<Leaf> leaves = leaves(store.accessType());
        for (int i = 0; i < parts.length; i++) {
            emit.storePart(store, parts[i], leaves.get(i).offset());
        }
        define(store, NO_PARTS);
    }

    private void rewriteEach(Instruction at) {
        Value[] last = parts(at.operand(at.operandCount() - 1));
        Value[] ifTrue = at.is(Opcode.SELECT) ? parts(at.operand(1)) : last;
        Value[] parts = new Value[last.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = at.is(Opcode.SELECT)
                    ? emit.select(at.operand(0), ifTrue[i], last[i])
                    : emit.builder.unary(Opcode.FREEZE, last[i]);
        }
        define(at, parts);
    }

    private void rewriteReturn(Instruction ret) {
        if (isFlatResultOrRead(ret, ret.operand(0).type())) {
            return;
        }
        Value[] parts = parts(ret.operand(0));
        Value flat = ret.operand(0).type().poison();
        for (int i = 0; i < parts.length; i++) {
            flat = emit.builder.insertValue(flat, parts[i], i);
        }
        ret.setOperand(0, flat);
    }

    private void keepWhole(Instruction at) {
        if (!staysWhole(at) || !at.type().isAggregate()) {
            throw cannotSplit(at);
        }
        if (!at.has(Flags.MUST_TAIL)) {
            emit.before(Emitter.after(at));
            keep(at, extractLeaves(at));
        }
    }
}
