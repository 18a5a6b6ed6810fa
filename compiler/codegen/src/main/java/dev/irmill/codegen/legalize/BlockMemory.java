package dev.irmill.codegen.legalize;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Builtins;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Expands memcpy, memmove, memset and memcmp: to loads and stores if they are short, else to calls or loops. */
final class BlockMemory {
    private static final int VECTOR_BYTES = 16;
    private static final int MOST_ACCESSES = 8;
    private static final int MOST_ACCESSES_WITHOUT_LIBRARY = 32;
    private static final int LONGEST_COMPARE = 32;

    private record Chunk(long offset, int size) {}

    private final Emitter emit;
    private final Instruction call;
    private final Value destination;
    private final Value source;
    private final boolean sets;
    private final int flags;

    private BlockMemory(Emitter emit, Instruction call) {
        this.emit = emit;
        this.call = call;
        this.destination = call.operand(0);
        this.source = call.operand(1);
        this.sets = call.intrinsic().isMemorySet();
        this.flags = Effects.isVolatileMemoryIntrinsic(call) ? Flags.VOLATILE : 0;
    }

    static Value expand(Emitter emit, Instruction call) {
        new BlockMemory(emit, call).expand();
        return call.callee();
    }

    private void expand() {
        Intrinsic intrinsic = call.intrinsic();
        boolean inline = intrinsic == Intrinsic.MEMCPY_INLINE || intrinsic == Intrinsic.MEMSET_INLINE;
        boolean plain = emit.isReachableByLibrary(destination) && emit.isReachableByLibrary(source);
        boolean mayCall = emit.target.hasRuntimeLibrary() && !inline && plain;
        int widest = widestAccess();
        Value length = call.operand(2);
        long most = (long) widest * (mayCall ? MOST_ACCESSES : MOST_ACCESSES_WITHOUT_LIBRARY);
        if (length instanceof ConstantInt known && Long.compareUnsigned(known.unsigned(), most) <= 0) {
            unroll(chunks(known.unsigned(), widest, emit.target.allowsMisalignedAccess() && flags == 0));
        } else if (mayCall) {
            String name = sets ? "memset" : intrinsic == Intrinsic.MEMMOVE ? "memmove" : "memcpy";
            Value second = sets ? emit.resize(source, Integer.SIZE, false) : source;
            emit.library(name, name, destination.type(), destination, second, emit.resize(length, Long.SIZE, false));
        } else if (intrinsic == Intrinsic.MEMMOVE && !plain && source.type() != destination.type()) {
            // Nothing tells which of the two lies lower.
            throw emit.refuse("memmove from " + source.type() + " to " + destination.type());
        } else {
            long divisor = length instanceof ConstantInt known ? Long.lowestOneBit(known.unsigned()) : 1;
            loop(emit.unsigned(length, emit.layout.indexType(destination.type())), (int) Math.min(widest, divisor));
        }
    }

    private long alignment(int operand) {
        return Math.max(1, call.callSite().attributes().parameter(operand).number(Attr.ALIGN));
    }

    private int widestAccess() {
        boolean vectors =
                emit.target.mayUseVectorsForBytes() && emit.target.isRegister(emit.types.vector(emit.types.i64(), 2));
        int widest = vectors && (!sets || source instanceof ConstantInt) ? VECTOR_BYTES : Long.BYTES;
        if (emit.target.allowsMisalignedAccess()) {
            return widest;
        }
        return (int) Math.min(widest, sets ? alignment(0) : Math.min(alignment(0), alignment(1)));
    }

    /** With overlap, 7 bytes take two accesses of 4 and not three. */
    private static List<Chunk> chunks(long length, int widest, boolean overlap) {
        List<Chunk> chunks = new ArrayList<>();
        long offset = 0;
        while (offset < length) {
            long rest = length - offset;
            int size = (int) Math.min(widest, Long.highestOneBit(rest));
            if (overlap && offset > 0 && rest < widest && size < rest) {
                size *= 2;
                offset = length - size;
            }
            chunks.add(new Chunk(offset, size));
            offset += size;
        }
        return chunks;
    }

    private Type typeOf(int size) {
        return size == VECTOR_BYTES ? emit.types.vector(emit.types.i64(), 2) : emit.types.integer(size * Byte.SIZE);
    }

    private void unroll(List<Chunk> chunks) {
        boolean loadsFirst = call.intrinsic() == Intrinsic.MEMMOVE;
        Value[] values = new Value[chunks.size()];
        for (int i = 0; i < values.length; i++) {
            Chunk chunk = chunks.get(i);
            if (sets) {
                values[i] = i > 0 && chunks.get(i - 1).size() == chunk.size() ? values[i - 1] : pattern(chunk.size());
            } else {
                values[i] = read(emit.builder.offset(source, chunk.offset(), 0), chunk.size(), chunk.offset());
            }
            if (!loadsFirst) {
                write(values[i], emit.builder.offset(destination, chunk.offset(), 0), chunk.offset());
            }
        }
        for (int i = 0; loadsFirst && i < values.length; i++) {
            long offset = chunks.get(i).offset();
            write(values[i], emit.builder.offset(destination, offset, 0), offset);
        }
    }

    private Value pattern(int size) {
        Type type = typeOf(size);
        long ones = 0x0101010101010101L;
        if (source instanceof ConstantInt known) {
            return Emitter.number(type, known.unsigned() * ones);
        }
        return emit.mul(emit.unsigned(source, type), Emitter.number(type, ones));
    }

    /** The address lies a multiple of {@code step} from the source's start. */
    private Value read(Value address, int size, long step) {
        Instruction load = emit.builder.load(typeOf(size), address, DataLayout.alignmentAt(alignment(1), step));
        load.addFlags(flags);
        return load;
    }

    private void write(Value value, Value address, long step) {
        emit.builder
                .store(value, address, DataLayout.alignmentAt(alignment(0), step))
                .addFlags(flags);
    }

    private void loop(Value length, int size) {
        Value backward = call.intrinsic() == Intrinsic.MEMMOVE ? sourceIsBelow() : emit.types.bool(false);
        Value nonEmpty = emit.compare(Predicate.NE, length, 0);
        LoopBuilder loop = new LoopBuilder(emit, call);
        if (!(length instanceof ConstantInt)) {
            loop.enterOnlyIf(nonEmpty);
        }
        Instruction done = loop.variable(length.type().zero());
        Value next = emit.add(done, size);
        Value offset = emit.select(backward, emit.sub(length, next), done);
        Type i8 = emit.types.i8();
        Value value = sets ? pattern(size) : read(emit.builder.gep(i8, 0, source, offset), size, size);
        write(value, emit.builder.gep(i8, 0, destination, offset), size);
        loop.update(done, next);
        loop.repeatWhile(emit.compare(Predicate.NE, next, length));
    }

    /** Pointers into different address spaces are compared in the default one, which covers them all. */
    private Value sourceIsBelow() {
        Type common = source.type() == destination.type() ? source.type() : emit.types.ptr();
        return emit.compare(
                Predicate.ULT,
                emit.cast(Opcode.ADDRSPACECAST, source, common),
                emit.cast(Opcode.ADDRSPACECAST, destination, common));
    }

    /** Null unless the call is of the C library's {@code memcmp} or {@code bcmp}, with a small constant length. */
    static @Nullable Value expandCompare(Emitter emit, Instruction call) {
        if (call.operandCount() != 4 || !(call.operand(2) instanceof ConstantInt known) || !isCompare(emit, call)) {
            return null;
        }
        long length = known.unsigned();
        if (Long.compareUnsigned(length, LONGEST_COMPARE) <= 0 && isOnlyTestedForZero(call)) {
            Value difference = emit.types.i64().zero();
            for (Chunk chunk : chunks(length, Long.BYTES, true)) {
                Value bits = emit.xor(loadChunk(emit, call.operand(0), chunk), loadChunk(emit, call.operand(1), chunk));
                difference = emit.or(difference, emit.resize(bits, Long.SIZE, false));
            }
            return emit.unsigned(emit.compare(Predicate.NE, difference, 0), call.type());
        }
        if (length != Short.BYTES && length != Integer.BYTES && length != Long.BYTES) {
            return null;
        }
        Chunk whole = new Chunk(0, (int) length);
        Value left = emit.intrinsic(Intrinsic.BSWAP, loadChunk(emit, call.operand(0), whole));
        Value right = emit.intrinsic(Intrinsic.BSWAP, loadChunk(emit, call.operand(1), whole));
        return IntegerIntrinsics.threeWay(emit, Predicate.UGT, left, right, call.type());
    }

    private static boolean isCompare(Emitter emit, Instruction call) {
        Function callee = call.calledFunction();
        if (callee == null || !(callee.name().equals("memcmp") || callee.name().equals("bcmp"))) {
            return false;
        }
        boolean builtin = !Builtins.nameOf(call).isEmpty() && !emit.function.has(Attr.OPTNONE);
        boolean standard = call.type().isInt(Integer.SIZE)
                && call.operand(0).type().isPointer()
                && call.operand(1).type().isPointer();
        return builtin
                && standard
                && call.is(Opcode.CALL)
                && !call.has(Flags.MUST_TAIL)
                && emit.target.hasRuntimeLibrary();
    }

    private static boolean isOnlyTestedForZero(Instruction call) {
        Instruction test = Objects.requireNonNull(call.next());
        return call.hasOneUse()
                && test.is(Opcode.ICMP)
                && test.predicate().isEquality()
                && test.operand(0) == call
                && Identities.isZero(test.operand(1));
    }

    private static Value loadChunk(Emitter emit, Value base, Chunk chunk) {
        Type type = emit.types.integer(chunk.size() * Byte.SIZE);
        if (base instanceof Constant constant) {
            Constant address = Constants.gep(
                    emit.types.i8(), 0, List.of(constant, emit.types.i64().constant(chunk.offset())), null);
            if (ConstantMemory.loadThrough(address, type, emit.layout) instanceof ConstantInt known) {
                return known;
            }
        }
        return emit.builder.load(type, emit.builder.offset(base, chunk.offset(), 0), 1);
    }
}
