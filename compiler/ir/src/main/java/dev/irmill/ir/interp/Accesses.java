package dev.irmill.ir.interp;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatOperation;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Loads, stores and the atomic updates, as one thread sees them. Each volatile one is an event. */
final class Accesses {
    private Accesses() {}

    static Datum execute(Run run, Instruction access, Datum[] operands) {
        Opcode opcode = access.opcode();
        Type type = access.accessType();
        Scalar pointer = (Scalar) operands[opcode == Opcode.STORE ? 1 : 0];
        Memory memory = run.memory();
        if (access.has(Flags.VOLATILE)) {
            List<Type> types = new ArrayList<>();
            for (int i = 0; i < operands.length; i++) {
                types.add(access.operand(i).type());
            }
            run.record(Event.of("a volatile " + opcode.keyword(), List.of(operands), types));
        }
        if (opcode == Opcode.STORE) {
            memory.store(pointer, operands[0], type, access.alignment());
            return Scalar.ZERO;
        }
        Datum old = memory.load(pointer, type, access.alignment());
        if (opcode == Opcode.LOAD) {
            return run.promises.apply(access.metadata(), old, type);
        }
        if (opcode == Opcode.ATOMIC_RMW) {
            RmwOperation operation = access.atomicity().operation();
            Datum updated = Aggregate.lanes(type, lane -> {
                Scalar before = run.operations.use(old, lane, type);
                return update(run, operation, type.scalar(), before, run.operations.use(operands[1], lane, type));
            });
            memory.store(pointer, updated, type, access.alignment());
            return old;
        }
        int width = run.operations.widthOf(type);
        Scalar equal = IntegerSemantics.compare(Predicate.EQ, 0, width, (Scalar) old, (Scalar) operands[1]);
        if (equal.decide("the outcome of a cmpxchg") != 0) {
            memory.store(pointer, operands[2], type, access.alignment());
        }
        return new Aggregate(old, equal);
    }

    private static Scalar update(Run run, RmwOperation operation, Type type, Scalar old, Scalar value) {
        int width = run.operations.widthOf(type);
        Scalar ones = Scalar.wrap(BigInteger.ONE.negate(), width);
        return switch (operation) {
            case XCHG -> value;
            case ADD, SUB, AND, OR, XOR ->
                IntegerSemantics.binary(Opcode.valueOf(operation.name()), 0, width, old, value);
            case NAND ->
                IntegerSemantics.binary(
                        Opcode.XOR, 0, width, IntegerSemantics.binary(Opcode.AND, 0, width, old, value), ones);
            case MAX -> IntegerCalls.evaluate(Intrinsic.SMAX, width, width, false, old, value);
            case MIN -> IntegerCalls.evaluate(Intrinsic.SMIN, width, width, false, old, value);
            case UMAX, UMIN, USUB_SAT ->
                IntegerCalls.evaluate(Intrinsic.valueOf(operation.name()), width, width, false, old, value);
            case FADD -> FloatCalls.binary(run, FloatOperation.FADD, 0, type, old, value);
            case FSUB -> FloatCalls.binary(run, FloatOperation.FSUB, 0, type, old, value);
            case FMAX -> FloatCalls.binary(run, FloatOperation.MAXNUM, 0, type, old, value);
            case FMIN -> FloatCalls.binary(run, FloatOperation.MINNUM, 0, type, old, value);
            case FMAXIMUM -> FloatCalls.binary(run, FloatOperation.MAXIMUM, 0, type, old, value);
            case FMINIMUM -> FloatCalls.binary(run, FloatOperation.MINIMUM, 0, type, old, value);
            default -> throw Halt.unsupported("atomicrmw " + operation.name().toLowerCase(Locale.ROOT));
        };
    }
}
