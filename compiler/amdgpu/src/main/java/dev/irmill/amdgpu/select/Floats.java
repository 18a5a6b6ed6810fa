package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ABSOLUTE;
import static dev.irmill.amdgpu.isa.Operands.NEGATED;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Attr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Arrays;

/** Floating-point arithmetic. It works on sources: one operand for a whole number, with its modifiers. */
final class Floats {
    private static final int ZERO_OR_POSITIVE_INFINITY = 0x260;
    private static final float ROUGH_QUOTIENT = 2.5f;
    private static final int HALF_MASK = 0xffff;

    private final Emitter emit;
    private final Integers ints;
    private final Conditions conditions;
    private final Values values;

    Floats(Units units, Values values) {
        this.emit = units.emit();
        this.ints = units.ints();
        this.conditions = units.conditions();
        this.values = values;
    }

    /** A value as a source. A negation or absolute value costs nothing there. */
    long source(Value value) {
        Precision precision = Precision.of(value.type());
        boolean negated = value.is(Opcode.FNEG);
        Value inner = negated ? ((Instruction) value).operand(0) : value;
        boolean absolute = inner instanceof Instruction call && call.intrinsic() == Intrinsic.FABS;
        long plain = source(values.of(absolute ? ((Instruction) inner).operand(0) : inner), precision);
        long magnitude = absolute ? absolute(plain, precision) : plain;
        return negated ? negate(magnitude, precision) : magnitude;
    }

    long source(Words value, Precision precision) {
        if (!value.isWide()) {
            boolean half = precision == Precision.HALF && value.isConstant();
            return half ? word(Operands.value(value.low()) & HALF_MASK) : value.low();
        }
        // A literal gives only the high word, and the assembler would take a tiny one for an inline integer.
        boolean encodable = value.isConstant()
                && value.low() == ZERO
                && (value.high() == ZERO || Math.abs(Operand.value(value.high())) > HALF_MASK);
        return encodable ? value.high() : emit.register(value, emit.isVector(value));
    }

    long negate(long source, Precision precision) {
        if (!Operand.isImmediate(source)) {
            return source ^ NEGATED;
        }
        return word(Operands.value(source) ^ precision.signBit());
    }

    long absolute(long source, Precision precision) {
        if (!Operand.isImmediate(source)) {
            return (source & ~NEGATED) | ABSOLUTE;
        }
        return word(Operands.value(source) & ~precision.signBit());
    }

    /** A value as a source of a single- or double-precision instruction. */
    long widened(Value value) {
        return Precision.of(value.type()) == Precision.HALF ? emit.op(Op.V_CVT_F32_F16, source(value)) : source(value);
    }

    /** The result of an instruction on {@link #widened} sources, in the type of those values. */
    Words narrowed(long result, Type type) {
        return Words.split(Precision.of(type) == Precision.HALF ? emit.op(Op.V_CVT_F16_F32, result) : result);
    }

    /** An instruction whose sources are the first operands of an IR instruction. */
    Words apply(Op op, Instruction instruction) {
        long[] sources = new long[op.sources().length()];
        Arrays.setAll(sources, i -> source(instruction.operand(i)));
        if (op.commutes() && !emit.isVector(sources[1])) {
            return Words.split(emit.op(op, sources[1], sources[0]));
        }
        return Words.split(emit.op(op, sources));
    }

    Words arithmetic(Instruction instruction) {
        Precision precision = Precision.of(instruction.type());
        Value first = instruction.operand(0);
        boolean adds = instruction.is(Opcode.FADD) || instruction.is(Opcode.FSUB);
        for (int side = 0; adds && side < 2; side++) {
            if (contracts(instruction, instruction.operand(side))) {
                return fused(instruction, side, precision);
            }
        }
        return switch (instruction.opcode()) {
            case FNEG -> values.of(first).withTop(ints.xor(values.of(first).top(), word(precision.signBit())));
            case FADD -> apply(precision.add, instruction);
            case FMUL -> apply(precision.multiply, instruction);
            case FSUB ->
                precision == Precision.DOUBLE
                        ? Words.split(emit.op(
                                precision.add, source(first), negate(source(instruction.operand(1)), precision)))
                        : apply(precision == Precision.HALF ? Op.V_SUB_F16 : Op.V_SUB_F32, instruction);
            default -> divide(instruction);
        };
    }

    /** An {@code optnone} kernel may switch its mode between the two. */
    private static boolean contracts(Instruction sum, Value term) {
        return sum.has(Flags.CONTRACT)
                && term instanceof Instruction product
                && product.is(Opcode.FMUL)
                && product.has(Flags.CONTRACT)
                && product.block() == sum.block()
                && !sum.function().has(Attr.OPTNONE);
    }

    /** A product that has other users is computed for them too, which costs no more than the sum would. */
    private Words fused(Instruction sum, int side, Precision precision) {
        Instruction product = (Instruction) sum.operand(side);
        long factor = source(product.operand(0));
        long addend = source(sum.operand(1 - side));
        if (sum.is(Opcode.FSUB) && side == 0) {
            addend = negate(addend, precision);
        } else if (sum.is(Opcode.FSUB)) {
            factor = negate(factor, precision);
        }
        return Words.split(emit.op(precision.fma, factor, source(product.operand(1)), addend));
    }

    /** The error that {@code !fpmath} allows a float, in units in the last place. */
    private static float allowedError(Instruction operation) {
        MetadataNode node = operation.metadata().get("fpmath");
        if (node != null
                && Precision.of(operation.type()) == Precision.SINGLE
                && !node.operands().isEmpty()
                && node.operands().get(0) instanceof Metadata.Wrapped wrapped
                && wrapped.value() instanceof ConstantFloat units) {
            return Float.intBitsToFloat((int) units.lowBits());
        }
        return 0;
    }

    /** Good to 2.5 units. Only the fractions are divided, so that the reciprocal is a normal number. */
    private long roughQuotient(long numerator, long denominator) {
        long inverse = emit.op(Op.V_RCP_F32, emit.op(Op.V_FREXP_MANT_F32, denominator));
        long below = emit.op(Op.V_FREXP_EXP_I32_F32, denominator);
        if (numerator == Precision.SINGLE.constant(1)) {
            return emit.op(Op.V_LDEXP_F32, inverse, ints.subtract(ZERO, below));
        }
        long fraction = emit.op(Op.V_MUL_F32, emit.op(Op.V_FREXP_MANT_F32, numerator), inverse);
        return emit.op(Op.V_LDEXP_F32, fraction, ints.subtract(emit.op(Op.V_FREXP_EXP_I32_F32, numerator), below));
    }

    long compare(Instruction compare) {
        Predicate predicate = compare.predicate();
        if (predicate == Predicate.F_FALSE || predicate == Predicate.F_TRUE) {
            return predicate == Predicate.F_TRUE ? Operands.ALL_ONES : ZERO;
        }
        Op op = Precision.of(compare.operand(0).type()).compare;
        return conditions.vectorCompare(
                op, Relation.of(predicate), source(compare.operand(0)), source(compare.operand(1)));
    }

    /** Single precision has more than twice a half's digits, so rounding a quotient or root twice does no harm. */
    private Words divide(Instruction division) {
        Type type = division.type();
        if (Precision.of(type) != Precision.DOUBLE && division.has(Flags.AFN)) {
            long reciprocal = emit.op(Op.V_RCP_F32, widened(division.operand(1)));
            return narrowed(emit.op(Op.V_MUL_F32, widened(division.operand(0)), reciprocal), type);
        }
        if (allowedError(division) >= ROUGH_QUOTIENT) {
            return Words.of(roughQuotient(source(division.operand(0)), source(division.operand(1))));
        }
        Precision precision = Precision.of(type) == Precision.DOUBLE ? Precision.DOUBLE : Precision.SINGLE;
        return narrowed(quotient(inVgprs(division.operand(0)), inVgprs(division.operand(1)), precision), type);
    }

    /** Like {@link #widened}, in VGPRs and without modifiers. */
    long inVgprs(Value value) {
        return Precision.of(value.type()) == Precision.HALF ? widened(value) : emit.register(values.of(value), true);
    }

    /**
     * The correctly rounded quotient. {@code v_div_scale} moves the operands away from the ends of the exponent's
     * range, Newton steps refine reciprocal and quotient, {@code v_div_fmas} takes the last step and scales back, and
     * {@code v_div_fixup} sees to zeros, infinities and NaNs.
     */
    private long quotient(long numerator, long denominator, Precision precision) {
        Op scale = precision.pick(Op.V_DIV_SCALE_F32, Op.V_DIV_SCALE_F64);
        long divisor = emit.op(scale, denominator, denominator, numerator);
        long negated = negate(divisor, precision);
        long inverse = emit.op(precision.pick(Op.V_RCP_F32, Op.V_RCP_F64), divisor);
        Words dividend = emit.withCarry(scale, numerator, denominator, numerator);

        int around = emit.keepSubnormals(precision);
        for (int step = precision == Precision.DOUBLE ? 2 : 1; step > 0; step--) {
            long error = emit.op(precision.fma, negated, inverse, precision.constant(1));
            inverse = emit.op(precision.fma, error, inverse, inverse);
        }
        long estimate = emit.op(precision.multiply, dividend.low(), inverse);
        long residue = emit.op(precision.fma, negated, estimate, dividend.low());
        if (precision == Precision.SINGLE) {
            estimate = emit.op(precision.fma, residue, inverse, estimate);
            residue = emit.op(precision.fma, negated, estimate, dividend.low());
        }
        emit.useDenormals(around);

        long vcc = emit.wave().newPinned(Operands.VCC, emit.wave().maskWords());
        emit.copyMask(vcc, dividend.high());
        long rounded = emit.op(precision.pick(Op.V_DIV_FMAS_F32, Op.V_DIV_FMAS_F64), residue, inverse, estimate, vcc);
        return emit.op(precision.pick(Op.V_DIV_FIXUP_F32, Op.V_DIV_FIXUP_F64), rounded, denominator, numerator);
    }

    /** The correctly rounded root. A tiny operand is scaled up first, as the estimates take subnormals for zero. */
    Words squareRoot(Instruction call) {
        Precision precision = Precision.of(call.type());
        long operand = widened(call.operand(0));
        if (precision == Precision.HALF || (precision == Precision.SINGLE && call.has(Flags.AFN))) {
            return narrowed(emit.op(Op.V_SQRT_F32, operand), call.type());
        }
        boolean wide = precision == Precision.DOUBLE;
        int shift = wide ? 256 : 32;
        Op scale = precision.pick(Op.V_LDEXP_F32, Op.V_LDEXP_F64);
        long tiny = conditions.vectorCompare(
                precision.compare, Relation.LESS, operand, precision.constant(wide ? 0x1p-767 : 0x1p-96));
        long scaled = emit.op(scale, operand, conditions.select(tiny, word(shift), ZERO));
        long back = conditions.select(tiny, word(-shift / 2), ZERO);
        if (allowedError(call) >= 1) {
            return Words.of(emit.op(scale, emit.op(Op.V_SQRT_F32, scaled), back));
        }
        long root = emit.op(scale, wide ? doubleRoot(scaled) : singleRoot(scaled), back);
        long itself = emit.op(precision.classify, scaled, word(ZERO_OR_POSITIVE_INFINITY));
        return conditions.select(itself, Words.split(scaled), Words.split(root));
    }

    /** The estimate is within one unit in the last place; exact residues tell whether a neighbour is nearer. */
    private long singleRoot(long square) {
        long estimate = emit.op(Op.V_SQRT_F32, square);
        long below = ints.add(estimate, word(-1));
        long above = ints.add(estimate, word(1));
        int around = emit.keepSubnormals(Precision.SINGLE);
        long pastBelow = emit.op(Op.V_FMA_F32, below ^ NEGATED, estimate, square);
        long pastAbove = emit.op(Op.V_FMA_F32, above ^ NEGATED, estimate, square);
        long tooLarge = conditions.vectorCompare(Op.V_CMP_F32, Relation.LESS | Relation.EQUAL, pastBelow, ZERO);
        long tooSmall = conditions.vectorCompare(Op.V_CMP_F32, Relation.GREATER, pastAbove, ZERO);
        emit.useDenormals(around);
        return conditions.select(tooSmall, above, conditions.select(tooLarge, below, estimate));
    }

    /** One step of Goldschmidt's iteration on the root and half its reciprocal, then two of Newton's on the root. */
    private long doubleRoot(long square) {
        long half = Precision.DOUBLE.constant(0.5);
        long estimate = emit.op(Op.V_RSQ_F64, square);
        long root = emit.op(Op.V_MUL_F64, square, estimate);
        long halfInverse = emit.op(Op.V_MUL_F64, estimate, half);
        long error = emit.op(Op.V_FMA_F64, halfInverse ^ NEGATED, root, half);
        root = emit.op(Op.V_FMA_F64, root, error, root);
        halfInverse = emit.op(Op.V_FMA_F64, halfInverse, error, halfInverse);
        for (int step = 0; step < 2; step++) {
            long residue = emit.op(Op.V_FMA_F64, root ^ NEGATED, root, square);
            root = emit.op(Op.V_FMA_F64, residue, halfInverse, root);
        }
        return root;
    }
}
