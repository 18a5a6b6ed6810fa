package dev.irmill.x86.select;

import static dev.irmill.x86.isa.Registers.RAX;
import static dev.irmill.x86.isa.Registers.RCX;
import static dev.irmill.x86.isa.Registers.RDX;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Selects integer arithmetic, casts and selects. Each method returns the register of the result. */
final class IntegerSelector {
    private static final int LARGEST_SCALE_LOG2 = 3;
    private static final int TWIN_DISTANCE = 16;

    private final Selection selection;
    private final Values values;
    private final Extensions extensions;
    private final Accesses accesses;
    private final Conditions conditions;
    private final Emitter out;

    /** For a division that is yet to be selected: the later one whose result it is to compute too. */
    private final Map<Instruction, Instruction> waitingDivisions = new HashMap<>();

    IntegerSelector(
            Selection selection, Values values, Extensions extensions, Accesses accesses, Conditions conditions) {
        this.selection = selection;
        this.values = values;
        this.extensions = extensions;
        this.accesses = accesses;
        this.conditions = conditions;
        out = selection.out;
    }

    /** The instruction that can do this operation on memory too; null if there is none. */
    static @Nullable Op arithmeticOp(Opcode opcode) {
        return switch (opcode) {
            case ADD -> Op.ADD;
            case SUB -> Op.SUB;
            case AND -> Op.AND;
            case OR -> Op.OR;
            case XOR -> Op.XOR;
            default -> null;
        };
    }

    int binary(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        Value left = instruction.operand(0);
        Value right = instruction.operand(1);
        if (opcode.isCommutative() && !(right instanceof Constant) && belongsRight(left, right)) {
            left = right;
            right = instruction.operand(0);
        }
        int size = Emitter.workingSizeOf(instruction.type());
        return switch (opcode) {
            case ADD -> add(left, right, size);
            case SUB -> subtract(left, right, size);
            case MUL -> multiply(left, right, size);
            case AND -> and(left, right, size);
            case OR -> logic(Op.OR, left, right, size);
            case XOR -> xor(left, right, size);
            case SHL -> shift(Op.SHL, values.register(left), right, size);
            case LSHR -> shift(Op.SHR, extensions.zeroExtended(left, size), right, size);
            case ASHR -> shift(Op.SAR, extensions.signExtended(left, size), right, size);
            default -> divide(instruction, size);
        };
    }

    private boolean belongsRight(Value left, Value right) {
        return left instanceof Constant || (selection.matchLoad(left) != null && selection.matchLoad(right) == null);
    }

    private int general(Op op, Value left, Value right, int size) {
        Rm source = Values.isImmediate(right) ? Rm.immediate(Values.immediate(right)) : accesses.working(right);
        return out.binary(op, size, values.register(left), source);
    }

    private int add(Value left, Value right, int size) {
        if (Values.isImmediate(right)) {
            Instruction inner = selection.match(left, Opcode.ADD);
            int displacement = (int) Values.immediate(right);
            if (inner != null && isPlainRegister(inner.operand(0)) && isPlainRegister(inner.operand(1))) {
                return sum(inner.operand(0), inner.operand(1), displacement, size);
            }
            if (scaleOf(left) > 0) {
                return out.lea(size, -1, values.register(((Instruction) left).operand(0)), scaleOf(left), displacement);
            }
        } else if (scaleOf(left) > 0 || scaleOf(right) > 0) {
            return sum(left, right, 0, size);
        } else if (isCarry(right) || isCarry(left)) {
            return addBit(isCarry(right) ? left : right, isCarry(right) ? right : left, size);
        }
        return general(Op.ADD, left, right, size);
    }

    private boolean isPlainRegister(Value value) {
        return !(value instanceof Constant) && selection.matchLoad(value) == null;
    }

    /** By how much a value is shifted left, if an address's scale can do that; else 0. */
    private int scaleOf(Value value) {
        Instruction shift = selection.match(value, Opcode.SHL);
        if (shift != null && shift.operand(1) instanceof ConstantInt count) {
            return count.signed() > 0 && count.signed() <= LARGEST_SCALE_LOG2 ? (int) count.signed() : 0;
        }
        return 0;
    }

    private int sum(Value first, Value second, int displacement, int size) {
        Value scaled = scaleOf(first) > 0 ? first : second;
        int base = values.register(scaled == first ? second : first);
        int scale = scaleOf(scaled);
        return out.lea(
                size,
                base,
                values.register(scale > 0 ? ((Instruction) scaled).operand(0) : scaled),
                scale,
                displacement);
    }

    private boolean isCarry(Value value) {
        Instruction extension = selection.match(value, Opcode.ZEXT);
        Instruction compare = extension == null ? null : selection.match(extension.operand(0), Opcode.ICMP);
        return compare != null && compare.predicate() == Predicate.ULT;
    }

    private int addBit(Value addend, Value bit, int size) {
        int input = values.register(addend);
        Condition condition = conditions.testSimply(((Instruction) bit).operand(0));
        if (condition == Condition.B) {
            return out.binary(Op.ADC, size, input, 0);
        }
        return out.binary(Op.ADD, size, input, Rm.register(out.materialize(condition)));
    }

    private int subtract(Value left, Value right, int size) {
        if (left instanceof Constant constant && constant.isZero()) {
            return out.inPlace(Op.NEG, size, values.register(right));
        }
        if (Values.isImmediate(right) && Values.immediate(right) != Integer.MIN_VALUE) {
            return out.binary(Op.ADD, size, values.register(left), -Values.immediate(right));
        }
        return general(Op.SUB, left, right, size);
    }

    private int multiply(Value left, Value right, int size) {
        if (right instanceof ConstantInt factor && !factor.isOne()) {
            return Multiplication.byConstant(out, values, size, values.register(left), factor.signed());
        }
        Rm source = accesses.working(right);
        return out.binary(Op.IMUL, size, values.register(left), source);
    }

    private int and(Value left, Value right, int size) {
        if (!(right instanceof ConstantInt constant)) {
            return logic(Op.AND, left, right, size);
        }
        long mask = constant.unsigned();
        if (mask == 0xff || mask == 0xffff || mask == 0xffff_ffffL) {
            int kept = Integer.numberOfTrailingZeros(Long.bitCount(mask) / Byte.SIZE);
            return extensions.zeroExtend(kept, accesses.exact(left));
        }
        if (mask >>> Integer.SIZE == 0) {
            return out.binary(Op.AND, Op.LONG, values.register(left), Values.lowHalf(mask));
        }
        return general(Op.AND, left, right, size);
    }

    private int xor(Value left, Value right, int size) {
        if (right instanceof ConstantInt constant && constant.isAllOnes() && constant.width() >= Integer.SIZE) {
            return out.inPlace(Op.NOT, size, values.register(left));
        }
        return logic(Op.XOR, left, right, size);
    }

    /** A narrow constant is zero-extended, so that clear upper bits stay so. */
    private int logic(Op op, Value left, Value right, int size) {
        if (right instanceof ConstantInt constant && constant.width() < Integer.SIZE) {
            return out.binary(op, size, values.register(left), constant.unsigned());
        }
        return general(op, left, right, size);
    }

    int shift(Op op, int input, Value count, int size) {
        return out.binary(op, size, input, Rm.only(count(count, size)));
    }

    /** A shift's count. The processor reads only its low five or six bits, so what merely clears others is dropped. */
    long count(Value count, int size) {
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
        return Operand.fixed(Operand.use(values.fleeting(bare)), RCX);
    }

    private static boolean keepsBits(Instruction step, int mask) {
        return step.opcode() == Opcode.AND
                && step.operand(1) instanceof ConstantInt kept
                && (kept.signed() & mask) == mask;
    }

    /** One instruction gives quotient and remainder. If both are wanted, the earlier of the two computes them. */
    private int divide(Instruction division, int fullSize) {
        Opcode opcode = division.opcode();
        Value left = division.operand(0);
        Value right = division.operand(1);
        Instruction twin = waitingDivisions.remove(division);
        Instruction earlier = twin == null ? earlierTwin(division) : null;
        if (earlier != null && waitingDivisions.putIfAbsent(earlier, division) == null) {
            values.use(earlier);
            return Values.NONE;
        }
        boolean signed = opcode == Opcode.SDIV || opcode == Opcode.SREM;
        int dividend = signed ? extensions.signExtended(left, fullSize) : extensions.zeroExtended(left, fullSize);
        int divisor = signed ? extensions.signExtended(right, fullSize) : extensions.zeroExtended(right, fullSize);
        int widest = Math.max(selection.upperBits.of(left), selection.upperBits.of(right));
        int size = !signed && widest <= Integer.SIZE ? Op.LONG : fullSize;
        boolean remainder = opcode == Opcode.SREM || opcode == Opcode.UREM;
        int other = twin == null ? out.newGeneral() : values.requested(twin);
        int result = out.newGeneral();
        wide(
                signed ? Op.IDIV : Op.DIV,
                size,
                dividend,
                Rm.register(divisor),
                remainder ? other : result,
                remainder ? result : other);
        return result;
    }

    private static @Nullable Instruction earlierTwin(Instruction division) {
        Opcode wanted = switch (division.opcode()) {
            case SDIV -> Opcode.SREM;
            case SREM -> Opcode.SDIV;
            case UDIV -> Opcode.UREM;
            default -> Opcode.UDIV;
        };
        Instruction at = division.previous();
        for (int step = 0; step < TWIN_DISTANCE && at != null; step++, at = at.previous()) {
            if (at.opcode() == wanted && at.operand(0) == division.operand(0) && at.operand(1) == division.operand(1)) {
                return at;
            }
        }
        return null;
    }

    /** One half of a product that is twice as wide as its factors. */
    int multiplyWide(Op op, int size, int left, Rm right, boolean high) {
        int inRax = out.newGeneral();
        int inRdx = out.newGeneral();
        wide(op, size, left, right, inRax, inRdx);
        return high ? inRdx : inRax;
    }

    private void wide(Op op, int size, int left, Rm right, int inRax, int inRdx) {
        out.emit(op.code(size), Operand.fixed(Operand.def(inRax), RAX), Operand.fixed(Operand.def(inRdx), RDX))
                .with(Operand.fixed(Operand.use(left), RAX))
                .with(right);
    }

    /** A cast between integers and pointers that is more than another name for its input. */
    int cast(Instruction cast) {
        Value input = cast.operand(0);
        int from = Emitter.sizeOf(input.type());
        if (cast.type().isInt(1)) {
            return out.binary(Op.AND, Op.LONG, values.register(input), 1);
        }
        if (cast.opcode() != Opcode.SEXT) {
            return extensions.zeroExtend(from, Rm.register(values.register(input)));
        }
        int to = Emitter.workingSizeOf(cast.type());
        if (input.type().isInt(1)) {
            return out.inPlace(Op.NEG, to, values.register(input));
        }
        return extensions.signExtend(from, to, accesses.exact(input));
    }

    int select(Instruction select) {
        Value ifTrue = select.operand(1);
        Value ifFalse = select.operand(2);
        if (select.type().isInt(1)) {
            if (ifTrue instanceof ConstantInt one && one.isOne()) {
                return logic(Op.OR, select.operand(0), ifFalse, Op.LONG);
            }
            if (ifFalse instanceof ConstantInt zero && zero.isZero()) {
                return logic(Op.AND, select.operand(0), ifTrue, Op.LONG);
            }
        }
        int otherwise = values.register(ifFalse);
        int chosen = values.register(ifTrue);
        return out.choose(
                Emitter.workingSizeOf(select.type()), conditions.testSimply(select.operand(0)), otherwise, chosen);
    }
}
