package dev.irmill.codegen.legalize;

import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Leaves only loads and stores of whole bytes, and only the atomic accesses that the hardware does in one step. */
final class MemoryAccesses {
    private static final int PAIR_BYTES = 16;

    private MemoryAccesses() {}

    static @Nullable Value expandPlain(Emitter emit, Instruction at) {
        Type type = at.accessType();
        boolean atomic = at.atomicity().ordering() != Ordering.NOT_ATOMIC;
        if (type.isInt(1)) {
            return asType(emit, at, emit.types.i8());
        }
        if (atomic && isPair(emit, at)) {
            return expandPair(emit, at);
        }
        if (atomic && !isLockFree(emit, at)) {
            return inLibrary(emit, at);
        }
        boolean packed = type.isVector() && type.scalarBits() % Byte.SIZE != 0;
        return packed || (atomic && !isWord(type)) ? asType(emit, at, integerOf(emit, type)) : null;
    }

    private static boolean isWord(Type type) {
        return type.isInt() || type.isPointer();
    }

    private static Type integerOf(Emitter emit, Type type) {
        return emit.types.integer((int) emit.layout.sizeInBits(type));
    }

    private static boolean isLockFree(Emitter emit, Instruction at) {
        long size = emit.layout.storeSize(at.accessType());
        return size <= Long.BYTES && size <= at.alignment() && Long.bitCount(size) == 1;
    }

    private static boolean isPair(Emitter emit, Instruction at) {
        return emit.target.hasAtomicPairs()
                && emit.layout.sizeInBits(at.accessType()) == PAIR_BYTES * Byte.SIZE
                && at.alignment() >= PAIR_BYTES;
    }

    /** A store is an exchange, which becomes a loop. */
    private static Value expandPair(Emitter emit, Instruction at) {
        if (!at.accessType().isInt()) {
            return asType(emit, at, integerOf(emit, at.accessType()));
        }
        if (at.is(Opcode.LOAD)) {
            return emit.target.accessPair(emit.builder, at);
        }
        Atomicity exchange = new Atomicity(
                Ordering.SEQ_CST, Ordering.NOT_ATOMIC, at.atomicity().scope(), RmwOperation.XCHG);
        return emit.builder.insert(Instructions.atomicRmw(at.pointer(), at.operand(0), at.alignment(), exchange));
    }

    private static Value asType(Emitter emit, Instruction at, Type type) {
        if (at.is(Opcode.LOAD)) {
            return convert(emit, emit.loadPart(at, type, 0), at.type());
        }
        emit.storePart(at, convert(emit, at.operand(0), type), 0);
        return at.pointer();
    }

    private static Value convert(Emitter emit, Value value, Type type) {
        return value.type().isInt() && type.isInt() ? emit.unsigned(value, type) : emit.reinterpret(value, type);
    }

    // The generic functions of libatomic take the size first, and every value by its address.

    private static Value inLibrary(Emitter emit, Instruction at) {
        Type type = at.accessType();
        Value slot = emit.scratch(type);
        boolean loads = at.is(Opcode.LOAD);
        if (!loads) {
            emit.store(at.operand(0), slot);
        }
        String name = loads ? "__atomic_load" : "__atomic_store";
        Value order = order(emit, at.atomicity().ordering());
        emit.library(purpose(at), name, emit.types.voidType(), size(emit, type), at.pointer(), slot, order);
        return loads ? emit.load(type, slot) : slot;
    }

    static @Nullable Value expandCompareExchange(Emitter emit, Instruction at) {
        if (isLockFree(emit, at)) {
            return null;
        }
        if (isPair(emit, at)) {
            Value former = emit.target.accessPair(emit.builder, at);
            return emit.pair(at.type(), former, emit.compare(Predicate.EQ, former, at.operand(1)));
        }
        Type type = at.accessType();
        Value expected = emit.slot(type);
        Value desired = emit.scratch(type);
        emit.store(at.operand(1), expected);
        emit.store(at.operand(2), desired);
        Value succeeded = emit.library(
                purpose(at),
                "__atomic_compare_exchange",
                emit.types.i8(),
                size(emit, type),
                at.pointer(),
                expected,
                desired,
                order(emit, at.atomicity().ordering()),
                order(emit, at.atomicity().failureOrdering()));
        return emit.pair(at.type(), emit.load(type, expected), emit.compare(Predicate.NE, succeeded, 0));
    }

    private static String purpose(Instruction at) {
        return "an atomic access to " + at.accessType() + " with alignment " + at.alignment();
    }

    private static Value size(Emitter emit, Type type) {
        return emit.types.i64().constant(emit.layout.storeSize(type));
    }

    /** C's {@code memory_order}. */
    private static Value order(Emitter emit, Ordering ordering) {
        int number = switch (ordering) {
            case NOT_ATOMIC, UNORDERED, MONOTONIC -> 0;
            case ACQUIRE -> 2;
            case RELEASE -> 3;
            case ACQ_REL -> 4;
            case SEQ_CST -> 5;
        };
        return emit.types.i32().constant(number);
    }

    /** Guesses the old value, and tries to exchange it for the new one until the guess is right. */
    static @Nullable Value expandReadModifyWrite(Emitter emit, Instruction at) {
        Type type = at.type();
        if (emit.isLegal(type) && isLockFree(emit, at) && emit.target.selects(at)) {
            return null;
        }
        Type word = isWord(type) ? type : integerOf(emit, type);
        Atomicity how = at.atomicity();
        Value guess = emit.builder.load(word, at.pointer(), at.alignment());
        LoopBuilder loop = new LoopBuilder(emit, at);
        Instruction expected = loop.variable(guess);
        Value old = emit.reinterpret(expected, type);
        Value desired = emit.reinterpret(apply(emit, how.operation(), old, at.operand(1)), word);

        Ordering onFailure = how.ordering().acquires() ? Ordering.ACQUIRE : Ordering.MONOTONIC;
        Atomicity exchange = new Atomicity(how.ordering(), onFailure, how.scope(), RmwOperation.XCHG);
        Instruction attempt = Instructions.cmpxchg(at.pointer(), expected, desired, at.alignment(), exchange);
        attempt.setFlags(at.flags() & Flags.VOLATILE);
        emit.builder.insert(attempt);
        loop.update(expected, emit.builder.extractValue(attempt, 0));
        loop.repeatWhile(emit.not(emit.builder.extractValue(attempt, 1)));
        return old;
    }

    private static Value apply(Emitter emit, RmwOperation operation, Value old, Value operand) {
        return switch (operation) {
            case XCHG -> operand;
            case ADD -> emit.add(old, operand);
            case SUB -> emit.sub(old, operand);
            case AND -> emit.and(old, operand);
            case NAND -> emit.not(emit.and(old, operand));
            case OR -> emit.or(old, operand);
            case XOR -> emit.xor(old, operand);
            case MAX -> emit.intrinsic(Intrinsic.SMAX, old, operand);
            case MIN -> emit.intrinsic(Intrinsic.SMIN, old, operand);
            case UMAX -> emit.intrinsic(Intrinsic.UMAX, old, operand);
            case UMIN -> emit.intrinsic(Intrinsic.UMIN, old, operand);
            case FADD -> emit.builder.binary(Opcode.FADD, old, operand);
            case FSUB -> emit.builder.binary(Opcode.FSUB, old, operand);
            case FMAX -> emit.intrinsic(Intrinsic.MAXNUM, old, operand);
            case FMIN -> emit.intrinsic(Intrinsic.MINNUM, old, operand);
            case FMAXIMUM -> emit.intrinsic(Intrinsic.MAXIMUM, old, operand);
            case FMINIMUM -> emit.intrinsic(Intrinsic.MINIMUM, old, operand);
            case UINC_WRAP ->
                emit.select(
                        emit.compare(Predicate.UGE, old, operand), old.type().zero(), emit.add(old, 1));
            case UDEC_WRAP -> {
                Value lower = emit.add(old, -1);
                yield emit.select(emit.compare(Predicate.UGE, lower, operand), operand, lower);
            }
            case USUB_COND -> emit.select(emit.compare(Predicate.UGE, old, operand), emit.sub(old, operand), old);
            case USUB_SAT -> emit.intrinsic(Intrinsic.USUB_SAT, old, operand);
        };
    }
}
