package dev.irmill.x86.select;

import static dev.irmill.x86.isa.Registers.GENERAL;
import static dev.irmill.x86.isa.Registers.SCALAR;

import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Trait;

/** Selects SSE arithmetic on floats and doubles. Each method returns the register of the result. */
final class FloatSelector {
    private static final int SSE_BYTES = 16;

    private final Selection selection;
    private final Values values;
    private final Extensions extensions;
    private final Accesses accesses;
    private final Conditions conditions;
    private final Emitter out;

    FloatSelector(Selection selection, Values values, Extensions extensions, Accesses accesses, Conditions conditions) {
        this.selection = selection;
        this.values = values;
        this.extensions = extensions;
        this.accesses = accesses;
        this.conditions = conditions;
        out = selection.out;
    }

    private static Op pick(Type type, Op forFloat, Op forDouble) {
        return type.scalarBits() == Float.SIZE ? forFloat : forDouble;
    }

    private static int sizeOf(Type type) {
        return type.scalarBits() == Float.SIZE ? Op.LONG : Op.QUAD;
    }

    int binary(Instruction instruction) {
        Type type = instruction.type();
        Op op = switch (instruction.opcode()) {
            case FADD -> pick(type, Op.ADDSS, Op.ADDSD);
            case FSUB -> pick(type, Op.SUBSS, Op.SUBSD);
            case FMUL -> pick(type, Op.MULSS, Op.MULSD);
            case FDIV -> pick(type, Op.DIVSS, Op.DIVSD);
            default -> throw selection.unsupported(instruction.opcode().keyword());
        };
        boolean swap = op.has(Trait.COMMUTES) && selection.matchLoad(instruction.operand(0)) != null;
        Rm right = accesses.exact(instruction.operand(swap ? 0 : 1));
        return out.binary(op.code(), values.register(instruction.operand(swap ? 1 : 0)), right);
    }

    int negate(Value input) {
        return out.binary(Op.XORPS.code(), values.register(input), signMask(input.type(), true));
    }

    int absolute(Value input) {
        return out.binary(Op.ANDPS.code(), values.register(input), signMask(input.type(), false));
    }

    int copySign(Value magnitude, Value sign) {
        int onlySign = out.binary(Op.ANDPS.code(), values.register(sign), signMask(sign.type(), true));
        return out.binary(Op.ORPS.code(), absolute(magnitude), Rm.only(Operand.use(onlySign)));
    }

    /** The sign bits, or all others. */
    private Rm signMask(Type type, boolean sign) {
        int bits = type.scalarBits();
        long signBit = 1L << (bits - 1);
        Types types = type.types();
        Type lanes = types.vector(types.integer(bits), SSE_BYTES * Byte.SIZE / bits);
        return values.data(Constants.integer(lanes, sign ? signBit : signBit - 1), SSE_BYTES);
    }

    int squareRoot(Value input) {
        return out.unary(pick(input.type(), Op.SQRTSS, Op.SQRTSD).code(), SCALAR, Rm.only(values.use(input)));
    }

    int cast(Instruction cast) {
        Value input = cast.operand(0);
        Type from = input.type();
        Type to = cast.type();
        return switch (cast.opcode()) {
            case FPEXT -> out.unary(Op.CVTSS2SD.code(), SCALAR, Rm.only(values.use(input)));
            case FPTRUNC -> out.unary(Op.CVTSD2SS.code(), SCALAR, Rm.only(values.use(input)));
            case SITOFP ->
                out.unary(pick(to, Op.CVTSI2SS, Op.CVTSI2SD).code(Emitter.sizeOf(from)), SCALAR, accesses.exact(input));
            case UITOFP -> {
                Rm wide = Rm.register(extensions.zeroExtended(input, Op.QUAD));
                yield out.unary(pick(to, Op.CVTSI2SS, Op.CVTSI2SD).code(Op.QUAD), SCALAR, wide);
            }
            case FPTOSI -> out.unary(pick(from, Op.CVTTSS2SI, Op.CVTTSD2SI), Emitter.sizeOf(to), accesses.exact(input));
            case FPTOUI -> out.unary(pick(from, Op.CVTTSS2SI, Op.CVTTSD2SI), Op.QUAD, accesses.exact(input));
            case BITCAST -> bitcast(input, to);
            default -> throw selection.unsupported(cast.opcode().keyword() + " from " + from + " to " + to);
        };
    }

    private int bitcast(Value input, Type to) {
        Instruction load = selection.matchLoad(input);
        if (load != null) {
            return out.unary(Accesses.loadOpcode(to), Emitter.classOf(to), accesses.exact(load));
        }
        if (to.isFloat()) {
            return out.unary(Op.MOV_TO_SSE.code(sizeOf(to)), SCALAR, Rm.register(values.register(input)));
        }
        long source = values.use(input);
        int result = out.newRegister(GENERAL);
        out.emit(Op.MOV_FROM_SSE.code(sizeOf(input.type())), source, Operand.def(result));
        return result;
    }

    /** A select of anything that lives in SSE registers, by one {@code i1}. */
    int select(Instruction select) {
        Value ifTrue = select.operand(1);
        Value ifFalse = select.operand(2);
        Type type = select.type();
        if (select.operand(0) instanceof Instruction compare
                && compare.opcode() == Opcode.FCMP
                && Emitter.classOf(type) == SCALAR
                && !StrictFloat.isStrict(compare)) {
            boolean straight = compare.operand(0) == ifTrue && compare.operand(1) == ifFalse;
            boolean crossed = compare.operand(0) == ifFalse && compare.operand(1) == ifTrue;
            Predicate predicate = crossed ? compare.predicate().swapped() : compare.predicate();
            // These give their second input unless the first is strictly less, or greater: just as the select does.
            if ((straight || crossed) && (predicate == Predicate.F_OLT || predicate == Predicate.F_OGT)) {
                Op op = predicate == Predicate.F_OLT ? pick(type, Op.MINSS, Op.MINSD) : pick(type, Op.MAXSS, Op.MAXSD);
                Rm right = Rm.register(values.register(ifFalse));
                return out.binary(op.code(), values.register(ifTrue), right);
            }
        }
        int otherwise = values.register(ifFalse);
        int chosen = values.register(ifTrue);
        return out.choose(Op.LONG, conditions.testSimply(select.operand(0)), otherwise, chosen);
    }
}
