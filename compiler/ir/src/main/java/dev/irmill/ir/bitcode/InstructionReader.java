package dev.irmill.ir.bitcode;

import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Makes an instruction from its record. Its types are left to the verifier. */
final class InstructionReader {
    private static final int BINARY = 2;
    private static final int CAST = 3;
    private static final int EXTRACT_ELEMENT = 6;
    private static final int INSERT_ELEMENT = 7;
    private static final int SHUFFLE = 8;
    private static final int RET = 10;
    private static final int BR = 11;
    private static final int SWITCH = 12;
    private static final int INVOKE = 13;
    private static final int UNREACHABLE = 15;
    private static final int PHI = 16;
    private static final int ALLOCA = 19;
    private static final int LOAD = 20;
    private static final int VA_ARG = 23;
    private static final int EXTRACT_VALUE = 26;
    private static final int INSERT_VALUE = 27;
    private static final int COMPARE = 28;
    private static final int SELECT = 29;
    private static final int INDIRECT_BR = 31;
    private static final int CALL = 34;
    private static final int FENCE = 36;
    private static final int RESUME = 39;
    private static final int ATOMIC_LOAD = 41;
    private static final int GEP = 43;
    private static final int STORE = 44;
    private static final int ATOMIC_STORE = 45;
    private static final int CMPXCHG = 46;
    private static final int LANDING_PAD = 47;
    private static final int CLEANUP_RET = 48;
    private static final int CATCH_RET = 49;
    private static final int CATCH_PAD = 50;
    private static final int CLEANUP_PAD = 51;
    private static final int CATCH_SWITCH = 52;
    private static final int UNARY = 56;
    private static final int CALL_BR = 57;
    private static final int FREEZE = 58;
    private static final int ATOMIC_RMW = 59;

    // An alloca's marks stand between the five low and the three high bits of its alignment.
    private static final int INALLOCA = 1 << 5;
    private static final int SWIFTERROR = 1 << 7;

    private static final List<Ordering> ORDERINGS = List.of(Ordering.values());
    private static final List<RmwOperation> OPERATIONS = List.of(RmwOperation.values());
    private static final Value[] NO_VALUES = {};
    private static final Block[] NO_BLOCKS = {};

    private final Fields fields;
    private final Tables tables;
    private final Types types;
    private final Operands operands;
    private final CallReader calls;

    // The operands and targets of the instruction that is being read, where their number varies.
    private final List<Value> values = new ArrayList<>();
    private final List<Block> targets = new ArrayList<>();

    InstructionReader(Fields fields, Tables tables, Operands operands, CallReader calls) {
        this.fields = fields;
        this.tables = tables;
        this.types = tables.module().types();
        this.operands = operands;
        this.calls = calls;
    }

    Instruction read() {
        values.clear();
        targets.clear();
        return switch (fields.code) {
            case LOAD, ATOMIC_LOAD -> {
                Value pointer = operands.value();
                yield finishAccess(Instructions.load(operands.type(), pointer, 1));
            }
            case STORE, ATOMIC_STORE -> {
                Value pointer = operands.value();
                yield finishAccess(Instructions.store(operands.value(), pointer, 1));
            }
            case GEP -> {
                int flags = Operators.flags(Opcode.GEP, fields.take());
                Type source = operands.type();
                do {
                    values.add(operands.value());
                } while (fields.hasMore());
                yield Instructions.gep(source, flags, values.toArray(NO_VALUES));
            }
            case BINARY -> {
                Value left = operands.value();
                Value right = operands.value(left.type());
                yield withFlags(Instructions.binary(Operators.takeBinary(fields, left.type()), left, right, 0));
            }
            case COMPARE -> {
                Value left = operands.value();
                Value right = operands.value(left.type());
                yield withFlags(Instructions.compare(Operators.takePredicate(fields), left, right));
            }
            case CAST -> {
                Value operand = operands.value();
                Type type = operands.type();
                yield withFlags(Instructions.cast(fields.takeFrom(Operators.CASTS, "cast"), operand, type));
            }
            case BR -> readBranch();
            case PHI -> readPhi();
            case ALLOCA -> readAlloca();
            case CALL -> calls.readCall();
            case INVOKE -> calls.readInvoke();
            case CALL_BR -> calls.readCallBr();
            case RET -> fields.hasMore() ? Instructions.ret(operands.value()) : Instructions.retVoid(types);
            default -> readRarer();
        };
    }

    private Instruction withFlags(Instruction instruction) {
        instruction.setFlags(Operators.flags(instruction.opcode(), fields.takeOrZero()));
        return instruction;
    }

    private Instruction fromLists(Opcode opcode, Type type) {
        return Instructions.of(opcode, type, values.toArray(NO_VALUES), targets.toArray(NO_BLOCKS));
    }

    private Instruction readBranch() {
        Block first = operands.block();
        if (!fields.hasMore()) {
            return Instructions.br(types, first);
        }
        Block second = operands.block();
        return Instructions.condBr(operands.value(types.i1()), first, second);
    }

    private Instruction readPhi() {
        Type type = operands.type();
        while (fields.left() >= 2) {
            values.add(operands.signedValue(type));
            targets.add(operands.block());
        }
        return withFlags(values.isEmpty() ? Instructions.phi(type) : fromLists(Opcode.PHI, type));
    }

    private Instruction readAlloca() {
        Type held = operands.type();
        Value count = operands.absoluteValue(operands.type());
        long marks = fields.take();
        long alignment = required(Fields.alignment((marks & 0x1F) | (marks >>> 8 & 7) << 5));
        long space = fields.hasMore() ? fields.take() : tables.module().layout().allocaAddressSpace();
        Instruction alloca = Instructions.alloca(
                held, count, alignment, tables.types().rules().pointer(space).addressSpace());
        alloca.setFlags(
                ((marks & INALLOCA) != 0 ? Flags.INALLOCA : 0) | ((marks & SWIFTERROR) != 0 ? Flags.SWIFTERROR : 0));
        return alloca;
    }

    private static long required(long alignment) {
        if (alignment == 0) {
            throw CompileException.unsupported(
                    "the bitcode has an access with no alignment, which LLVM 14 to 22 do not write");
        }
        return alignment;
    }

    private int takeFlag(int flag) {
        return fields.take() != 0 ? flag : 0;
    }

    private Instruction finishAccess(Instruction access) {
        access.setAlignment(required(fields.takeAlignment()));
        access.setFlags(takeFlag(Flags.VOLATILE));
        if (fields.code == ATOMIC_LOAD || fields.code == ATOMIC_STORE) {
            access.setAtomicity(takeAtomicity());
        }
        return access;
    }

    private Atomicity takeAtomicity() {
        return Atomicity.of(fields.takeFrom(ORDERINGS, "ordering"), fields.takeFrom(tables.syncScopes(), "syncscope"));
    }

    private Instruction readCmpxchg() {
        Value pointer = operands.value();
        Value expected = operands.value();
        Value desired = operands.value(expected.type());
        int flags = takeFlag(Flags.VOLATILE);
        Atomicity success = takeAtomicity();
        Ordering failure = fields.takeFrom(ORDERINGS, "ordering");
        flags |= takeFlag(Flags.WEAK);
        Atomicity how = new Atomicity(success.ordering(), failure, success.scope(), RmwOperation.XCHG);
        Instruction exchange = Instructions.cmpxchg(pointer, expected, desired, required(fields.takeAlignment()), how);
        exchange.setFlags(flags);
        return exchange;
    }

    private Instruction readAtomicRmw() {
        Value pointer = operands.value();
        Value value = operands.value();
        RmwOperation operation = fields.takeFrom(OPERATIONS, "operation of atomicrmw");
        int flags = takeFlag(Flags.VOLATILE);
        Atomicity plain = takeAtomicity();
        Atomicity how = new Atomicity(plain.ordering(), Ordering.NOT_ATOMIC, plain.scope(), operation);
        Instruction update = Instructions.atomicRmw(pointer, value, required(fields.takeAlignment()), how);
        update.setFlags(flags);
        return update;
    }

    private Instruction readRarer() {
        return switch (fields.code) {
            case UNREACHABLE -> Instructions.unreachable(types);
            case SWITCH, INDIRECT_BR -> readMultiway();
            case FREEZE -> Instructions.unary(Opcode.FREEZE, operands.value());
            case UNARY -> {
                Value operand = operands.value();
                yield withFlags(Instructions.unary(fields.takeFrom(List.of(Opcode.FNEG), "unary operator"), operand));
            }
            case SELECT -> {
                Value ifTrue = operands.value();
                Value ifFalse = operands.value(ifTrue.type());
                yield withFlags(Instructions.select(operands.value(), ifTrue, ifFalse));
            }
            case EXTRACT_ELEMENT -> Instructions.extractElement(operands.value(), operands.value());
            case INSERT_ELEMENT -> {
                Value vector = operands.value();
                yield Instructions.insertElement(
                        vector, operands.value(vector.type().scalar()), operands.value());
            }
            case SHUFFLE -> {
                Value first = operands.value();
                Value second = operands.value(first.type());
                if (!(operands.value() instanceof Constant mask)) {
                    throw Bits.malformed("a shuffle's mask is not a constant");
                }
                yield Instructions.shuffle(first, second, mask);
            }
            case EXTRACT_VALUE -> {
                Value aggregate = operands.value();
                yield Instructions.extractValue(aggregate, takeIndices(aggregate.type()));
            }
            case INSERT_VALUE -> {
                Value aggregate = operands.value();
                yield Instructions.insertValue(aggregate, operands.value(), takeIndices(aggregate.type()));
            }
            case VA_ARG -> {
                values.add(operands.value(operands.type()));
                yield fromLists(Opcode.VA_ARG, operands.type());
            }
            case FENCE -> Instructions.fence(types, takeAtomicity());
            case CMPXCHG -> readCmpxchg();
            case ATOMIC_RMW -> readAtomicRmw();
            default -> readExceptionHandling();
        };
    }

    private Instruction readMultiway() {
        Type type = operands.type();
        values.add(operands.value(type));
        if (fields.code == INDIRECT_BR) {
            operands.blocks(targets, fields.left());
            return fromLists(Opcode.INDIRECT_BR, types.voidType());
        }
        targets.add(operands.block());
        while (fields.hasMore()) {
            values.add(operands.absoluteValue(type));
            targets.add(operands.block());
        }
        return fromLists(Opcode.SWITCH, types.voidType());
    }

    private List<Integer> takeIndices(Type aggregate) {
        List<Integer> indices = new ArrayList<>();
        Type type = aggregate;
        while (fields.hasMore()) {
            int index = Fields.index(
                    fields.take(), Math.min(type.elementCount(), Integer.MAX_VALUE), "index of an element");
            type = type.elementAt(index);
            indices.add(index);
        }
        return indices;
    }

    private Instruction readExceptionHandling() {
        switch (fields.code) {
            case RESUME -> {
                values.add(operands.value());
                return fromLists(Opcode.RESUME, types.voidType());
            }
            case LANDING_PAD -> {
                return readLandingPad();
            }
            case CATCH_RET, CLEANUP_RET -> {
                values.add(operands.value(types.token()));
                operands.blocks(targets, fields.code == CATCH_RET || fields.hasMore() ? 1 : 0);
                return fromLists(fields.code == CATCH_RET ? Opcode.CATCH_RET : Opcode.CLEANUP_RET, types.voidType());
            }
            case CATCH_PAD, CLEANUP_PAD -> {
                values.add(operands.value(types.token()));
                for (long left = fields.take(); left > 0; left--) {
                    values.add(operands.value());
                }
                return fromLists(fields.code == CATCH_PAD ? Opcode.CATCH_PAD : Opcode.CLEANUP_PAD, types.token());
            }
            case CATCH_SWITCH -> {
                values.add(operands.value(types.token()));
                operands.blocks(targets, fields.take());
                boolean unwindsToBlock = fields.hasMore();
                operands.blocks(targets, unwindsToBlock ? 1 : 0);
                Instruction dispatch = fromLists(Opcode.CATCH_SWITCH, types.token());
                dispatch.setFlags(unwindsToBlock ? Flags.HAS_UNWIND_BLOCK : 0);
                return dispatch;
            }
            default -> throw fields.unknown("an instruction");
        }
    }

    /** Each clause says whether it is a filter, which its type says too. */
    private Instruction readLandingPad() {
        Type type = operands.type();
        int flags = takeFlag(Flags.CLEANUP);
        for (long left = fields.take(); left > 0; left--) {
            fields.take();
            values.add(operands.value());
        }
        Instruction pad = fromLists(Opcode.LANDING_PAD, type);
        pad.setFlags(flags);
        return pad;
    }
}
