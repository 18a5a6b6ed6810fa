package dev.irmill.x86.select;

import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Trait;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Selects SSE2 for the lane-wise operations on 128-bit vectors that it has instructions for. */
final class VectorSelector {
    private static final int VECTOR_BYTES = 16;

    /** By lane size, from bytes to quadwords; {@link Op#NOP} where SSE2 has nothing. */
    private static final List<Op> ADDS = List.of(Op.PADDB, Op.PADDW, Op.PADDD, Op.PADDQ);

    private static final List<Op> SUBTRACTS = List.of(Op.PSUBB, Op.PSUBW, Op.PSUBD, Op.PSUBQ);
    private static final List<Op> LEFT_SHIFTS = List.of(Op.NOP, Op.PSLLW, Op.PSLLD, Op.PSLLQ);
    private static final List<Op> RIGHT_SHIFTS = List.of(Op.NOP, Op.PSRLW, Op.PSRLD, Op.PSRLQ);
    private static final List<Op> SIGNED_SHIFTS = List.of(Op.NOP, Op.PSRAW, Op.PSRAD, Op.NOP);
    private static final List<Op> EQUALS = List.of(Op.PCMPEQB, Op.PCMPEQW, Op.PCMPEQD, Op.NOP);
    private static final List<Op> GREATERS = List.of(Op.PCMPGTB, Op.PCMPGTW, Op.PCMPGTD, Op.NOP);

    /** The predicates of {@code cmpps}, in the order of their encodings. */
    private static final List<Predicate> FLOAT_PREDICATES = List.of(
            Predicate.F_OEQ,
            Predicate.F_OLT,
            Predicate.F_OLE,
            Predicate.F_UNO,
            Predicate.F_UNE,
            Predicate.F_UGE,
            Predicate.F_UGT,
            Predicate.F_ORD);

    private static final Map<String, Op> SIGN_BITS = Map.of(
            "llvm.x86.sse2.pmovmskb.128", Op.PMOVMSKB,
            "llvm.x86.sse.movmsk.ps", Op.MOVMSKPS,
            "llvm.x86.sse2.movmsk.pd", Op.MOVMSKPD);

    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final FloatSelector floats;
    private final LaneSelector lanes;
    private final Emitter out;

    VectorSelector(Selection selection, Values values, Addresses addresses, FloatSelector floats) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        this.floats = floats;
        lanes = new LaneSelector(selection, values);
        out = selection.out;
    }

    static boolean involvesVectors(Instruction instruction) {
        return instruction.type().isVector()
                || (instruction.operandCount() > 0
                        && instruction.operand(0).type().isVector());
    }

    static boolean isRegister(Type type) {
        return type.isVector() && type.elementCount() * type.scalarBits() == VECTOR_BYTES * Byte.SIZE;
    }

    static int laneSize(Type vector) {
        return Integer.numberOfTrailingZeros(vector.scalarBits() / Byte.SIZE);
    }

    /** The intrinsic that gathers the top bits of this vector's lanes, if it takes that type. */
    static @Nullable String signBitsIntrinsic(Type vector) {
        return switch (vector.scalarBits()) {
            case Byte.SIZE -> "llvm.x86.sse2.pmovmskb.128";
            case Integer.SIZE -> "llvm.x86.sse.movmsk.ps";
            case Long.SIZE -> "llvm.x86.sse2.movmsk.pd";
            default -> null;
        };
    }

    static boolean selects(Instruction candidate) {
        Type input = candidate.operand(0).type();
        return switch (candidate.opcode()) {
            case EXTRACT_ELEMENT, INSERT_ELEMENT, SHUFFLE_VECTOR ->
                isRegister(input) && LaneSelector.selects(candidate);
            case SELECT -> input.isInt(1) && isRegister(candidate.type());
            case ICMP -> isRegister(input) && laneSize(input) < Op.QUAD;
            case FCMP -> isRegister(input) && !StrictFloat.isStrict(candidate) && floatPredicate(candidate) >= 0;
            case FNEG -> isRegister(input);
            case MUL -> isRegister(input) && (laneSize(input) == Op.WORD || laneSize(input) == Op.LONG);
            case SHL, LSHR, ASHR -> isRegister(input) && shiftCount(candidate) >= 0 && opFor(candidate) != Op.NOP;
            default -> isRegister(input) && (candidate.intrinsic() == Intrinsic.FABS || opFor(candidate) != Op.NOP);
        };
    }

    private static int floatPredicate(Instruction compare) {
        int straight = FLOAT_PREDICATES.indexOf(compare.predicate());
        return straight >= 0
                ? straight
                : FLOAT_PREDICATES.indexOf(compare.predicate().swapped());
    }

    private static int shiftCount(Instruction shift) {
        return shift.operand(1) instanceof Constant counts && counts.splatValue() instanceof ConstantInt count
                ? (int) (count.unsigned() & (Long.SIZE - 1))
                : -1;
    }

    /** The one instruction for an operation, or {@link Op#NOP}. */
    private static Op opFor(Instruction instruction) {
        int size = laneSize(instruction.operand(0).type());
        boolean single = size == Op.LONG;
        boolean sameShape = single && instruction.type().scalarBits() == Integer.SIZE;
        return switch (instruction.opcode()) {
            case ADD -> ADDS.get(size);
            case SUB -> SUBTRACTS.get(size);
            case MUL -> size == Op.WORD ? Op.PMULLW : Op.NOP;
            case AND -> Op.PAND;
            case OR -> Op.POR;
            case XOR -> Op.PXOR;
            case SHL -> LEFT_SHIFTS.get(size);
            case LSHR -> RIGHT_SHIFTS.get(size);
            case ASHR -> SIGNED_SHIFTS.get(size);
            case FADD -> single ? Op.ADDPS : Op.ADDPD;
            case FSUB -> single ? Op.SUBPS : Op.SUBPD;
            case FMUL -> single ? Op.MULPS : Op.MULPD;
            case FDIV -> single ? Op.DIVPS : Op.DIVPD;
            case SITOFP -> sameShape ? Op.CVTDQ2PS : Op.NOP;
            case FPTOSI -> sameShape ? Op.CVTTPS2DQ : Op.NOP;
            case CALL -> opForIntrinsic(instruction, size);
            default -> Op.NOP;
        };
    }

    private static Op opForIntrinsic(Instruction call, int size) {
        return switch (call.intrinsic()) {
            case SQRT -> size == Op.LONG ? Op.SQRTPS : Op.SQRTPD;
            case SADD_SAT -> narrow(size, Op.PADDSB, Op.PADDSW);
            case UADD_SAT -> narrow(size, Op.PADDUSB, Op.PADDUSW);
            case SSUB_SAT -> narrow(size, Op.PSUBSB, Op.PSUBSW);
            case USUB_SAT -> narrow(size, Op.PSUBUSB, Op.PSUBUSW);
            case UMIN -> narrow(size, Op.PMINUB, Op.NOP);
            case UMAX -> narrow(size, Op.PMAXUB, Op.NOP);
            case SMIN -> narrow(size, Op.NOP, Op.PMINSW);
            case SMAX -> narrow(size, Op.NOP, Op.PMAXSW);
            case OTHER -> SIGN_BITS.getOrDefault(((Symbol) call.callee()).name(), Op.NOP);
            default -> Op.NOP;
        };
    }

    private static Op narrow(int size, Op forBytes, Op forWords) {
        return size == Op.BYTE ? forBytes : size == Op.WORD ? forWords : Op.NOP;
    }

    int select(Instruction instruction) {
        Value first = instruction.operand(0);
        return switch (instruction.opcode()) {
            case EXTRACT_ELEMENT, INSERT_ELEMENT, SHUFFLE_VECTOR -> lanes.select(instruction);
            case SEXT -> compare((Instruction) first);
            case FNEG -> floats.negate(first);
            case SHL, LSHR, ASHR ->
                out.binary(opFor(instruction).code(), values.register(first), Rm.immediate(shiftCount(instruction)));
            default -> {
                if (instruction.intrinsic() == Intrinsic.FABS) {
                    yield floats.absolute(first);
                }
                yield instruction.opcode() == Opcode.MUL && opFor(instruction) == Op.NOP
                        ? multiply(instruction)
                        : simple(instruction);
            }
        };
    }

    private int simple(Instruction instruction) {
        Op op = opFor(instruction);
        if (op == Op.NOP) {
            throw selection.unsupported(instruction.opcode().keyword() + " of "
                    + instruction.operand(0).type());
        }
        if (!op.has(Trait.TWO_ADDRESS)) {
            return out.unary(
                    op.code(), Emitter.classOf(instruction.type()), Rm.only(values.use(instruction.operand(0))));
        }
        return apply(op, instruction.operand(0), instruction.operand(1));
    }

    private int apply(Op op, Value left, Value right) {
        Rm source = aligned(right);
        return out.binary(op.code(), values.register(left), source);
    }

    /** SSE reads an operand from memory only at a multiple of 16. */
    private Rm aligned(Value value) {
        Instruction load = selection.matchLoad(value);
        return load != null && load.alignment() >= VECTOR_BYTES
                ? addresses.of(load)
                : Rm.register(values.register(value));
    }

    /** SSE2 multiplies only the even 32-bit lanes, so the odd ones take a second turn. */
    private int multiply(Instruction instruction) {
        int left = values.register(instruction.operand(0));
        int right = values.register(instruction.operand(1));
        int even = out.binary(Op.PMULUDQ.code(), left, Rm.register(right));
        int odd = out.binary(
                Op.PMULUDQ.code(), lanes.permute(left, 1, 1, 3, 3), Rm.register(lanes.permute(right, 1, 1, 3, 3)));
        return out.binary(
                Op.PUNPCKLDQ.code(), lanes.permute(even, 0, 2, 2, 3), Rm.register(lanes.permute(odd, 0, 2, 2, 3)));
    }

    /** A mask of the lanes in which a compare holds. */
    private int compare(Instruction compare) {
        Predicate predicate = compare.predicate();
        Type type = compare.operand(0).type();
        int size = laneSize(type);
        if (predicate.isFloat()) {
            boolean swap = !FLOAT_PREDICATES.contains(predicate);
            Rm right = aligned(compare.operand(swap ? 0 : 1));
            int left = values.register(compare.operand(swap ? 1 : 0));
            return out.binaryWithControl(size == Op.LONG ? Op.CMPPS : Op.CMPPD, left, floatPredicate(compare), right);
        }
        boolean inverted =
                predicate == Predicate.NE || (!predicate.isEquality() && (predicate.outcomes() & Predicate.EQUAL) != 0);
        Predicate strict = inverted ? predicate.inverse() : predicate;
        boolean swap = strict.outcomes() == Predicate.LESS;
        int left = values.register(compare.operand(swap ? 1 : 0));
        int right = values.register(compare.operand(swap ? 0 : 1));
        if (strict.isUnsigned()) {
            Rm signs = Rm.register(values.register(Constants.integer(type, 1L << (type.scalarBits() - 1))));
            left = out.binary(Op.PXOR.code(), left, signs);
            right = out.binary(Op.PXOR.code(), right, signs);
        }
        int mask = out.binary(
                (strict == Predicate.EQ ? EQUALS : GREATERS).get(size).code(), left, Rm.register(right));
        return inverted
                ? out.binary(Op.PXOR.code(), mask, Rm.register(values.register(Constants.integer(type, -1))))
                : mask;
    }
}
