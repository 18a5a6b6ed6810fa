package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.plan.Source;
import org.jspecify.annotations.Nullable;

/** Selects loads, stores and atomic instructions, and folds loads into their users. */
final class Accesses {
    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Emitter out;

    Accesses(Selection selection, Values values, Addresses addresses) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        out = selection.out;
    }

    /** Narrow integers are zero-extended as they are loaded, which breaks any dependence on the register's past. */
    static int loadOpcode(Type type) {
        return switch (Emitter.classOf(type)) {
            case Registers.GENERAL ->
                switch (Emitter.sizeOf(type)) {
                    case Op.BYTE -> Op.MOVZB.code();
                    case Op.WORD -> Op.MOVZW.code();
                    default -> Op.LOAD.code(Emitter.sizeOf(type));
                };
            case Registers.SCALAR, Registers.VECTOR -> bySize(type, Op.MOVSS, Op.MOVSD, Op.MOVUPS);
            default -> Registers.loadOpcode(Emitter.classOf(type));
        };
    }

    static int storeOpcode(Type type) {
        return switch (Emitter.classOf(type)) {
            case Registers.GENERAL -> Op.STORE.code(Emitter.sizeOf(type));
            case Registers.SCALAR, Registers.VECTOR -> bySize(type, Op.STORE_SS, Op.STORE_SD, Op.STORE_UPS);
            default -> Registers.storeOpcode(Emitter.classOf(type));
        };
    }

    private static int bySize(Type type, Op forFour, Op forEight, Op forSixteen) {
        int bytes = Source.bytesOf(type);
        return (bytes == Float.BYTES ? forFour : bytes == Double.BYTES ? forEight : forSixteen).code();
    }

    /** An input of which exactly its type's bytes are read: from memory if it is a load that can be folded. */
    Rm exact(Value value) {
        Instruction load = selection.matchLoad(value);
        if (load != null) {
            return addresses.of(load);
        }
        if (value instanceof ConstantFloat number && !number.isZero()) {
            return values.data(number, 0);
        }
        return Rm.register(values.register(value));
    }

    /** An integer input to an instruction of its {@linkplain Emitter#workingSizeOf working size}. */
    Rm working(Value value) {
        return Emitter.sizeOf(value.type()) >= Op.LONG ? exact(value) : Rm.register(values.register(value));
    }

    int load(Instruction load) {
        return out.unary(loadOpcode(load.type()), Emitter.classOf(load.type()), addresses.of(load));
    }

    void store(Instruction store) {
        Value value = store.operand(0);
        if (store.atomicity().ordering() == Ordering.SEQ_CST) {
            exchange(Op.XCHG.code(Emitter.sizeOf(value.type())), values.register(value), store);
        } else if (!modifyInPlace(store)) {
            store(value, addresses.of(store));
        }
    }

    void store(Value value, Rm address) {
        Type type = value.type();
        if (Values.isImmediate(value)) {
            out.emit(
                    Op.STORE_IMMEDIATE.code(Emitter.sizeOf(type)), Operand.immediate(Values.immediate(value)), address);
        } else if (value instanceof ConstantFloat number && type.scalarBits() == Float.SIZE) {
            out.emit(Op.STORE_IMMEDIATE.code(Op.LONG), Operand.immediate(Values.lowHalf(number.lowBits())), address);
        } else if (value instanceof ConstantFloat number && type.scalarBits() == Double.SIZE && number.isZero()) {
            out.emit(Op.STORE_IMMEDIATE.code(Op.QUAD), Operand.immediate(0), address);
        } else {
            out.emit(storeOpcode(type), values.use(value), address);
        }
    }

    /** Selects a load, an operation and a store to the same address as one instruction. */
    private boolean modifyInPlace(Instruction store) {
        if (!(store.operand(0) instanceof Instruction operation)
                || !operation.type().isInt()) {
            return false;
        }
        Op op = arithmeticOp(operation.opcode());
        if (op == null || !store.isSimpleAccess() || selection.match(operation, operation.opcode()) == null) {
            return false;
        }
        for (int side = 0; side < (op == Op.SUB ? 1 : 2); side++) {
            Instruction load = selection.matchLoad(operation.operand(side));
            if (load != null && load.pointer() == store.pointer()) {
                long source = source(operation.operand(1 - side));
                out.emit(op.code(Emitter.sizeOf(operation.type())), source, addresses.of(store));
                return true;
            }
        }
        return false;
    }

    /** The instruction that can do this operation on memory too; null if there is none. */
    private static @Nullable Op arithmeticOp(Opcode opcode) {
        return switch (opcode) {
            case ADD -> Op.ADD;
            case SUB -> Op.SUB;
            case AND -> Op.AND;
            case OR -> Op.OR;
            case XOR -> Op.XOR;
            default -> null;
        };
    }

    /** An immediate or a register. */
    long source(Value value) {
        return Values.isImmediate(value) ? Operand.immediate(Values.immediate(value)) : values.use(value);
    }

    private int exchange(int opcode, int input, Instruction access) {
        return out.binary(opcode, input, addresses.of(access));
    }

    /** The instruction for an {@code atomicrmw} whose result is not used; null if there is none. */
    static @Nullable Op lockedOp(RmwOperation operation) {
        return switch (operation) {
            case ADD -> Op.ADD;
            case SUB -> Op.SUB;
            case AND -> Op.AND;
            case OR -> Op.OR;
            case XOR -> Op.XOR;
            default -> null;
        };
    }

    int readModifyWrite(Instruction atomic) {
        RmwOperation operation = atomic.atomicity().operation();
        int size = Emitter.sizeOf(atomic.type());
        Op op = lockedOp(operation);
        if (op != null && values.requested(atomic) == Values.NONE) {
            long source = source(atomic.operand(1));
            out.emit(op.code(size) | Op.LOCKED, source, addresses.of(atomic));
            return Values.NONE;
        }
        int input = values.register(atomic.operand(1));
        return switch (operation) {
            case XCHG -> exchange(Op.XCHG.code(size), input, atomic);
            case ADD -> exchange(Op.XADD.code(size) | Op.LOCKED, input, atomic);
            case SUB -> exchange(Op.XADD.code(size) | Op.LOCKED, out.inPlace(Op.NEG, Op.QUAD, input), atomic);
            default -> throw selection.unsupported("atomicrmw " + operation);
        };
    }

    /** Returns the former value, and leaves the zero flag set on success. */
    int compareAndExchange(Instruction atomic) {
        Rm address = addresses.of(atomic);
        long expected = Operand.fixed(values.use(atomic.operand(1)), Registers.RAX);
        long desired = values.use(atomic.operand(2));
        int former = out.newGeneral();
        out.emit(Op.CMPXCHG.code(Emitter.sizeOf(atomic.accessType())) | Op.LOCKED, desired, expected)
                .with(Operand.fixed(Operand.def(former), Registers.RAX))
                .with(address);
        return former;
    }

    /** Only sequential consistency between threads takes an instruction: the processor keeps every other order. */
    void fence(Instruction fence) {
        boolean full = fence.atomicity().ordering() == Ordering.SEQ_CST
                && !fence.atomicity().scope().equals("singlethread");
        out.emit(full ? Op.MFENCE.code() : Op.BARRIER.code());
    }
}
