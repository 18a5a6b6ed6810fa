package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.isa.Signature;
import dev.irmill.x86.isa.Trait;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.plan.Source.Arithmetic;
import dev.irmill.x86.plan.Source.Bit;
import dev.irmill.x86.plan.Source.Choice;
import dev.irmill.x86.plan.Source.Count;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.Repeated;
import dev.irmill.x86.plan.Source.Sum;
import java.util.List;

/** Writes the instructions of a plan that are rows of {@link Op}, and folds loads and immediates into them. */
final class BaseEmitter {
    private final PlanEmitter plan;
    private final Values values;
    private final Accesses accesses;
    private final Conditions conditions;
    private final Emitter out;

    BaseEmitter(PlanEmitter plan, Selection selection, Values values, Accesses accesses, Conditions conditions) {
        this.plan = plan;
        this.values = values;
        this.accesses = accesses;
        this.conditions = conditions;
        out = selection.out;
    }

    int emit(Sum sum) {
        Value base = sum.base();
        int register = base == null ? -1 : values.register(base);
        return out.lea(
                sum.shape().ordinal(), register, values.register(sum.index()), sum.scaleLog2(), sum.displacement());
    }

    int emit(Choice choice) {
        int otherwise = values.register(choice.ifFalse());
        int chosen = values.register(choice.ifTrue());
        int size = choice.shape() == Shape.R64 ? Op.QUAD : Op.LONG;
        return out.choose(size, conditions.testSimply(choice.condition()), otherwise, chosen);
    }

    int emit(Arithmetic arithmetic) {
        int opcode = arithmetic.opcode();
        Op op = Op.of(opcode);
        int size = Op.size(opcode);
        List<Source> inputs = arithmetic.inputs();
        Source first = inputs.get(0);
        if (inputs.size() == 1) {
            return unary(opcode, first, arithmetic.shape() == Shape.XMM ? Registers.SCALAR : Registers.GENERAL);
        }
        Source second = inputs.get(1);
        if (op.form() == Form.DOUBLE_SHIFT) {
            return doubleShift(opcode, plan.register(first), plan.register(second), operand(inputs.get(2), opcode));
        }
        if (second instanceof Bit bit) {
            return addBit(plan.register(first), bit.condition(), size);
        }
        if (op == Op.CMOV) {
            return out.binary(opcode, plan.register(first), Rm.only(Operand.use(plan.register(second))));
        }
        // What the first input computes comes before the second's address, and an input that is only read after it.
        int early = first instanceof Given ? Values.NONE : plan.register(first);
        Rm right = operand(second, opcode);
        int left = early == Values.NONE ? plan.register(first) : early;
        if (op.form() != Form.SINGLE) {
            return out.binary(opcode, left, right);
        }
        int low = out.newGeneral();
        int high = out.newGeneral();
        out.wide(op, size, left, right, low, high);
        plan.leave(arithmetic, Registers.RAX, low);
        plan.leave(arithmetic, Registers.RDX, high);
        return low;
    }

    private int unary(int opcode, Source input, int registerClass) {
        Op op = Op.of(opcode);
        if (op.has(Trait.TWO_ADDRESS)) {
            return out.inPlace(op, Op.size(opcode), plan.register(input));
        }
        if (op.form() == Form.FROM_REGISTER) {
            long source = Operand.use(plan.register(input));
            int result = out.newGeneral();
            out.emit(opcode, source, Operand.def(result));
            return result;
        }
        // From memory, one that keeps the rest of its result would wait for whatever wrote that last.
        boolean merges = op.has(Trait.MERGES) && op.signature() == Signature.X_XM;
        return out.unary(
                opcode, registerClass, merges ? Rm.only(Operand.use(plan.register(input))) : operand(input, opcode));
    }

    private int doubleShift(int opcode, int shifted, int incoming, Rm count) {
        int result = out.newGeneral();
        out.emit(opcode, Operand.virtual(result, Operand.DEF | Operand.TIED), Operand.use(shifted))
                .with(Operand.use(incoming))
                .with(count);
        return result;
    }

    private int addBit(int input, Value bit, int size) {
        Condition condition = conditions.testSimply(bit);
        if (condition == Condition.B) {
            return out.binary(Op.ADC, size, input, 0);
        }
        return out.binary(Op.ADD, size, input, Rm.register(out.materialize(condition)));
    }

    /** An instruction's last input, as an immediate or in memory if it can be. */
    private Rm operand(Source source, int opcode) {
        Op op = Op.of(opcode);
        int size = Op.size(opcode);
        if (source instanceof Immediate number) {
            return Rm.immediate(size == Op.QUAD ? number.value() : Values.lowHalf(number.value()));
        }
        if (source instanceof Count count) {
            return Rm.only(count(count.value(), size));
        }
        if (source instanceof Repeated constant) {
            return values.data(plan.constantOf(constant), Shape.XMM.bytes());
        }
        if (!(source instanceof Given given)) {
            int register = plan.register(source);
            // A slot has too few bytes for an instruction on whole vectors.
            return source.shape().isGeneral() ? Rm.register(register) : Rm.only(Operand.use(register));
        }
        Value value = given.value();
        if (op.form() == Form.ARITHMETIC && Values.isImmediate(value)) {
            return Rm.immediate(Values.immediate(value));
        }
        boolean covers = value.type().isFloat() || Emitter.sizeOf(value.type()) >= op.sourceSize(size);
        return covers ? accesses.exact(value) : Rm.register(values.register(value));
    }

    /** A shift's count. The processor reads only its low five or six bits, so what merely clears others is dropped. */
    private long count(Value count, int size) {
        int mask = size == Op.QUAD ? Long.SIZE - 1 : Integer.SIZE - 1;
        if (count instanceof ConstantInt number) {
            return Operand.immediate(number.unsigned() & mask);
        }
        Value bare = count;
        for (int i = 0; i < 2; i++) {
            if (bare instanceof Instruction step && (step.opcode() == Opcode.ZEXT || keepsBits(step, mask))) {
                bare = step.operand(0);
            }
        }
        return Operand.fixed(Operand.use(values.fleeting(bare)), Registers.RCX);
    }

    private static boolean keepsBits(Instruction step, int mask) {
        return step.opcode() == Opcode.AND
                && step.operand(1) instanceof ConstantInt kept
                && (kept.signed() & mask) == mask;
    }
}
