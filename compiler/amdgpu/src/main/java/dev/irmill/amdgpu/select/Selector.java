package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.flow.Divergence;
import dev.irmill.amdgpu.flow.ModeSwitches;
import dev.irmill.amdgpu.flow.WaveFlow;
import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.Map;
import java.util.Objects;

/** Selects the instructions of a legal, regular kernel, block by block in the order in which a wave passes them. */
public final class Selector {

    private final WaveFlow flow;
    private final Emitter emit;
    private final Integers ints;
    private final Longs longs;
    private final Conditions conditions;
    private final Values values;
    private final Division division;
    private final Floats floats;
    private final Conversions conversions;
    private final Addresses addresses;
    private final MemoryModel model;
    private final Transfers transfers;
    private final Atomics atomics;
    private final IntrinsicCalls calls;
    private final InlineAssembly assembly;
    private final FunctionCalls functions;
    private final Phis phis;
    private final ExecMasks masks;

    private Selector(KernelInterface kernel, WaveFlow flow, Units units, Refusals refusals) {

        this.flow = flow;
        emit = units.emit();
        ints = units.ints();
        longs = units.longs();
        conditions = units.conditions();
        values = new Values(units, kernel, flow.divergence(), refusals);
        division = new Division(units);
        floats = new Floats(units, values);
        conversions = new Conversions(units, values, floats);
        addresses = new Addresses(units, values);
        model = new MemoryModel(emit, values);
        transfers = new Transfers(units, values, addresses, model, flow);
        atomics = new Atomics(units, values, addresses, model);
        Inputs inputs = new Inputs(units, kernel);
        functions = new FunctionCalls(units, values, inputs, kernel);
        inputs.take();
        calls = new IntrinsicCalls(units, values, floats, conversions, inputs, kernel);
        assembly = new InlineAssembly(units, values);
        phis = new Phis(units, values, flow.divergence());
        masks = new ExecMasks(units, flow);
    }

    /** Goes on past what it must refuse. The code is of no use then. */
    public static WaveCode select(
            KernelInterface kernel, WaveFlow flow, Processor processor, Job job, Refusals refusals) {
        WaveCode wave = new WaveCode(kernel.kernel(), processor);
        MachineBlock entry = wave.code().newBlock();
        wave.code().blocks().add(entry);
        FloatMode mode = kernel.settings().mode();
        Selector selector = new Selector(kernel, flow, Units.on(new Emitter(wave, entry, mode)), refusals);
        Map<Block, Integer> denormals = ModeSwitches.atStarts(kernel.kernel(), mode.denormals());
        for (Block block : flow.order().blocks()) {
            job.poll();
            selector.selectBlock(block, Objects.requireNonNull(denormals.get(block)));
        }
        wave.code().recomputeEdges();
        return wave;
    }

    private void selectBlock(Block block, int firstDenormals) {
        masks.enter(block);
        values.enter(block);
        int denormals = firstDenormals;
        for (Instruction at : block) {
            denormals = ModeSwitches.after(at, denormals);
            emit.useDenormals(denormals);
            if (at.isTerminator()) {
                emit.restoreMode();
            }
            try {
                selectInstruction(at);
            } catch (CompileException refusal) {
                values.define(at, values.refused(refusal, at.is(Opcode.CMPXCHG) ? at.accessType() : at.type()));
            }
        }
        Instruction end = block.terminator();
        if (block.successorCount() == 0) {
            functions.leave();
            return;
        }
        masks.leave(block, end.is(Opcode.COND_BR) ? values.word(end.operand(0)) : Operands.NONE);
    }

    private void selectInstruction(Instruction at) {
        switch (at.opcode()) {
            case BR, COND_BR, RET -> phis.feed(at.block());
            case STORE -> transfers.store(at);
            case FENCE -> {
                model.before(at);
                model.after(at);
            }
            default -> {
                Words result = compute(at);
                values.define(at, prefersScalar(at) ? result.map(emit::scalar) : result);
            }
        }
    }

    /** Whether a uniform integer or pointer has a user that the scalar unit could run. */
    private boolean prefersScalar(Instruction value) {
        Divergence divergence = flow.divergence();
        if (divergence.isDivergent(value)
                || !(value.type().isInt() || value.type().isPointer())) {
            return false;
        }
        for (int i = 0; i < divergence.users().count(value); i++) {
            Instruction user = divergence.users().user(value, i);
            boolean scalarWork = user.type().isInt() || user.type().isPointer();
            if (value.type().isPointer() || (scalarWork && !divergence.isDivergent(user))) {
                return true;
            }
        }
        return false;
    }

    private Words compute(Instruction at) {
        if (at.opcode().isCast()) {
            return conversions.cast(at);
        }
        if (at.opcode().isIntBinary()) {
            return at.type().isInt(1) ? Words.of(logic(at)) : arithmetic(at);
        }
        return switch (at.opcode()) {
            case FADD, FSUB, FMUL, FDIV, FNEG -> floats.arithmetic(at);
            case ICMP -> Words.of(compare(at));
            case FCMP -> Words.of(floats.compare(at));
            case SELECT -> select(at);
            case FREEZE -> values.of(at.operand(0));
            case PHI -> phis.read(at);
            case GEP -> addresses.select(at);
            case ALLOCA -> Words.of(at.isUnused() ? Operands.ZERO : functions.addressOf(at));
            case LOAD -> transfers.load(at);
            case ATOMIC_RMW -> atomics.update(at);
            case CMPXCHG -> atomics.compareAndSwap(at);
            case EXTRACT_VALUE -> extract(at);
            case CALL -> call(at);
            default -> throw values.unsupported("'" + at.opcode().keyword() + "'");
        };
    }

    private Words call(Instruction call) {
        if (call.callee() instanceof InlineAsm text) {
            return assembly.select(call, text);
        }
        return FunctionCalls.handles(call) ? functions.select(call) : calls.select(call);
    }

    private long logic(Instruction at) {
        long a = values.word(at.operand(0));
        long b = values.word(at.operand(1));
        return switch (at.opcode()) {
            case AND -> conditions.and(a, b);
            case OR -> conditions.or(a, b);
            case XOR -> conditions.xor(a, b);
            default -> throw values.unsupported(at.opcode().keyword() + " on i1");
        };
    }

    private Words arithmetic(Instruction at) {
        Words a = values.of(at.operand(0));
        Words b = values.of(at.operand(1));
        boolean signed = at.is(Opcode.ASHR) || at.is(Opcode.SDIV) || at.is(Opcode.SREM);
        return switch (at.opcode()) {
            case ADD -> longs.add(a, b);
            case SUB -> longs.subtract(a, b);
            case MUL -> longs.multiply(a, b);
            case AND -> a.zip(b, ints::and);
            case OR -> a.zip(b, ints::or);
            case XOR -> a.zip(b, ints::xor);
            case SHL -> longs.shiftLeft(a, shiftAmount(at));
            case LSHR, ASHR -> longs.shiftRight(values.extended(at.operand(0), signed), shiftAmount(at), signed);
            case UDIV, SDIV -> divide(at, signed).quotient();
            default -> divide(at, signed).remainder();
        };
    }

    /** The instructions read only the low bits of the amount, so a mask that keeps those can go. */
    private long shiftAmount(Instruction shift) {
        int bits = shift.type().scalarBits();
        Value amount = shift.operand(1);
        if (bits % Integer.SIZE == 0
                && amount instanceof Instruction masked
                && masked.is(Opcode.AND)
                && masked.operand(1) instanceof ConstantInt mask
                && mask.unsigned() == bits - 1) {
            amount = masked.operand(0);
        }
        long word = values.word(amount);
        if (Operand.isImmediate(word)) {
            return Operands.word(Operands.value(word) & (bits > Integer.SIZE ? Long.SIZE - 1 : Integer.SIZE - 1));
        }
        return word;
    }

    private Division.Result divide(Instruction at, boolean signed) {
        return division.divide(values.extended(at.operand(0), signed), values.extended(at.operand(1), signed), signed);
    }

    private long compare(Instruction at) {
        boolean signed = at.predicate().isSigned();
        Words a = values.extended(at.operand(0), signed);
        return conditions.compare(Relation.of(at.predicate()), signed, a, values.extended(at.operand(1), signed));
    }

    private Words select(Instruction at) {
        long condition = values.word(at.operand(0));
        Words ifTrue = values.of(at.operand(1));
        Words ifFalse = values.of(at.operand(2));
        if (!at.type().isInt(1)) {
            return conditions.select(condition, ifTrue, ifFalse);
        }
        long otherwise = ifTrue.low() == Operands.ALL_ONES || ifFalse.low() == Operands.ZERO
                ? ifFalse.low()
                : conditions.andNot(ifFalse.low(), condition);
        return Words.of(conditions.or(conditions.and(condition, ifTrue.low()), otherwise));
    }

    /**
     * The only aggregates left are the results of {@code cmpxchg}, whose words are the old value, and of {@code frexp}.
     */
    private Words extract(Instruction at) {
        int index = at.indices().get(0);
        if (at.operand(0) instanceof Instruction swap && swap.is(Opcode.CMPXCHG)) {
            Words old = values.of(swap);
            return index == 0
                    ? old
                    : Words.of(conditions.compare(Relation.EQUAL, false, old, values.of(swap.operand(1))));
        }
        if (at.operand(0) instanceof Instruction call && call.intrinsic() == Intrinsic.FREXP) {
            return calls.frexpPart(call, index, at.type());
        }
        if (at.operand(0) instanceof Instruction call && call.is(Opcode.CALL) && call.callee() instanceof InlineAsm) {
            return assembly.output(call, index);
        }
        if (at.operand(0) instanceof Instruction call && Callees.isCall(call)) {
            return functions.resultOf(call, index);
        }
        throw values.unsupported("a value of type " + at.operand(0).type());
    }
}
