package dev.irmill.ir.debug;

import static dev.irmill.ir.debug.Expression.ARGUMENT;
import static dev.irmill.ir.debug.Expression.CONSTS;
import static dev.irmill.ir.debug.Expression.CONSTU;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Expression.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has the debugger do the work of an instruction that is gone: a record of {@code x = a + 1} comes to name {@code a}.
 *
 * <p>A debugger computes in 64 bits. Only as many of them count as the value has, so whatever reads the upper ones
 * extends its operand first.
 */
public final class Salvage {
    private static final int MOST_VALUES = 4;
    private static final int MOST_OPERATIONS = 48;

    private final List<Value> values;
    private final List<Operation> steps = new ArrayList<>();

    private Salvage(List<Value> values) {
        this.values = new ArrayList<>(values);
    }

    /** The record with one of its values spelled out as this instruction; null if no expression does what that does. */
    public static @Nullable DebugRecord of(DebugRecord record, int index, Instruction instruction, DataLayout layout) {
        Expression former = Expression.of(record.expression());
        Salvage salvage = new Salvage(record.values());
        if (former == null || !isWord(instruction) || !salvage.describe(instruction, layout)) {
            return null;
        }
        List<Operation> operations = new ArrayList<>();
        for (Operation operation : former.operations()) {
            if (operation.code() == ARGUMENT && operation.first() == index) {
                operations.addAll(salvage.steps);
                // What follows takes the value to be extended with zeros, as one from a register is.
                operations.addAll(former.isPlain() ? List.of() : extension(instruction, false));
            } else {
                operations.add(operation);
            }
        }
        List<Value> used = new ArrayList<>();
        if (!salvage.renumber(operations, used) || used.size() > MOST_VALUES || operations.size() > MOST_OPERATIONS) {
            return null;
        }
        boolean computed = former.computed() || (former.isPlain() && !record.isDeclare() && operations.size() > 1);
        return record.isDeclare() && used.size() > 1
                ? null
                : new Expression(operations, computed, former.fragment()).applyTo(record, record.kind(), used);
    }

    private boolean renumber(List<Operation> operations, List<Value> used) {
        for (int i = 0; i < operations.size(); i++) {
            if (operations.get(i).code() == ARGUMENT) {
                if (Long.compareUnsigned(operations.get(i).first(), values.size()) >= 0) {
                    return false;
                }
                Value value = values.get((int) operations.get(i).first());
                if (!used.contains(value)) {
                    used.add(value);
                }
                operations.set(i, Operation.of(ARGUMENT, used.indexOf(value)));
            }
        }
        return true;
    }

    private static boolean isWord(Value value) {
        return value.type().isPointer() || (value.type().isInt() && value.type().scalarBits() <= Long.SIZE);
    }

    private boolean describe(Instruction instruction, DataLayout layout) {
        if (!instruction.opcode().isPure() || !isWord(instruction.operand(0))) {
            return false;
        }
        Value operand = instruction.operand(0);
        return switch (instruction.opcode()) {
            case GEP -> address(instruction, layout);
            case BITCAST, FREEZE -> push(operand, false);
            case ZEXT, INTTOPTR -> keepLowBits(operand, operand);
            case SEXT -> push(operand, true);
            case TRUNC, PTRTOINT -> keepLowBits(operand, instruction);
            case ADD -> binary(instruction, Expression.PLUS, false);
            case SUB -> binary(instruction, Expression.MINUS, false);
            case MUL -> binary(instruction, Expression.MUL, false);
            case AND -> binary(instruction, Expression.AND, false);
            case OR -> binary(instruction, Expression.OR, false);
            case XOR -> binary(instruction, Expression.XOR, false);
            case SHL -> binary(instruction, Expression.SHL, false);
            case LSHR -> binary(instruction, Expression.SHR, false);
            case ASHR -> binary(instruction, Expression.SHRA, true);
            case ICMP -> compare(instruction);
            default -> false;
        };
    }

    private boolean push(Value value, boolean signed) {
        values.add(value);
        steps.add(Operation.of(ARGUMENT, values.size() - 1L));
        steps.addAll(signed ? extension(value, true) : List.of());
        return isWord(value);
    }

    private boolean keepLowBits(Value value, Value asManyAs) {
        push(value, false);
        steps.addAll(extension(asManyAs, false));
        return true;
    }

    /** What fills the bits above a value's own. */
    public static List<Operation> extension(long bits, boolean signed) {
        if (bits >= Long.SIZE) {
            return List.of();
        }
        Operation distance = Operation.of(CONSTU, Long.SIZE - bits);
        return signed
                ? List.of(distance, Operation.of(Expression.SHL), distance, Operation.of(Expression.SHRA))
                : List.of(Operation.of(CONSTU, (1L << bits) - 1), Operation.of(Expression.AND));
    }

    private static List<Operation> extension(Value value, boolean signed) {
        return extension(value.type().isInt() ? value.type().scalarBits() : Long.SIZE, signed);
    }

    private boolean binary(Instruction instruction, int code, boolean signed) {
        push(instruction.operand(0), signed);
        if (instruction.operand(1) instanceof ConstantInt number) {
            steps.add(signed ? Operation.of(CONSTS, number.signed()) : Operation.of(CONSTU, number.unsigned()));
        } else {
            push(instruction.operand(1), signed);
        }
        steps.add(Operation.of(code));
        // The variable may be wider than the value, as a bool is.
        steps.addAll(instruction.type().isInt(1) && !instruction.is(Opcode.ICMP) ? extension(1, false) : List.of());
        return true;
    }

    /** A debugger compares with sign, which serves for unsigned values only if they leave its top bit clear. */
    private boolean compare(Instruction compare) {
        Predicate predicate = compare.predicate();
        int code = switch (predicate) {
            case EQ -> Expression.EQ;
            case NE -> Expression.NE;
            case SLT, ULT -> Expression.LT;
            case SLE, ULE -> Expression.LE;
            case SGT, UGT -> Expression.GT;
            default -> Expression.GE;
        };
        boolean fits =
                !predicate.isUnsigned() || !extension(compare.operand(0), false).isEmpty();
        return fits && binary(compare, code, predicate.isSigned());
    }

    private boolean address(Instruction gep, DataLayout layout) {
        GepOffset offset = GepOffset.of(gep, layout);
        if (offset == null) {
            return false;
        }
        push(gep.operand(0), false);
        for (GepOffset.Term term : offset.terms()) {
            if (!push(term.index(), true)) {
                return false;
            }
            if (term.scale() != 1) {
                steps.addAll(List.of(Operation.of(CONSTS, term.scale()), Operation.of(Expression.MUL)));
            }
            steps.add(Operation.of(Expression.PLUS));
        }
        if (offset.constant() > 0) {
            steps.add(Operation.of(Expression.PLUS_UCONST, offset.constant()));
        } else if (offset.constant() < 0) {
            steps.addAll(List.of(Operation.of(CONSTU, -offset.constant()), Operation.of(Expression.MINUS)));
        }
        return true;
    }
}
