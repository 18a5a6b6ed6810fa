package dev.irmill.opt.vector;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Machine;

/** What scalar and vector code costs on an x86-64 processor, in simple instructions. */
final class Costs {
    private static final int DIVISION = 8;
    private static final int INTEGER_DIVISION = 14;
    private static final int BY_RECIPROCAL = 3;
    private static final int CALL = 12;
    private static final int XMM_BITS = 128;

    /** An operation that the processor lacks for vectors, and does lane by lane. */
    private static final int NONE = -1;

    private final Machine machine;

    Costs(Machine machine) {
        this.machine = machine;
    }

    /** How many registers so many lanes take. Before AVX2 only floating point has the wide ones. */
    int registers(Type lane, int lanes) {
        return Math.max(1, Lanes.bits(lane) * lanes / bitsFor(lane));
    }

    int bitsFor(Type lane) {
        return lane.isFloat() || machine.has(Feature.AVX2) ? machine.vectorBits() : XMM_BITS;
    }

    boolean canMask(Type lane) {
        return machine.has(Lanes.bits(lane) >= Integer.SIZE ? Feature.AVX : Feature.AVX512BW);
    }

    /** To put so many scalars into vectors. */
    int insertion(Type lane, int count) {
        boolean direct = lane.isFloat() || lane.isInt(Short.SIZE) || machine.has(Feature.SSE4_1);
        return direct ? count : count * (lane.isInt(Byte.SIZE) ? 3 : 2);
    }

    /** To reorder the lanes within each register. */
    int permutation(Type lane, int lanes) {
        boolean single = Lanes.bits(lane) >= Integer.SIZE || machine.has(Feature.SSSE3);
        int steps = lane.isInt(Byte.SIZE) ? 7 : 3;
        return registers(lane, lanes) * (single ? 1 : steps);
    }

    /** To take one field out of so many that lie interleaved, or to put it there. */
    int interleaving(Type lane, int lanes, int fields) {
        int registers = registers(lane, lanes)
                * (Lanes.bits(lane) * lanes > XMM_BITS && machine.vectorBits() > XMM_BITS ? 2 : 1);
        if (Lanes.bits(lane) >= Integer.SIZE) {
            return registers * (Lanes.bits(lane) == Long.SIZE ? 1 : fields - 1);
        }
        return fields == 2 ? registers * 3 : permutation(lane, lanes) * 2 * fields;
    }

    /** To choose each lane of a register from one of two. */
    int selection() {
        return machine.has(Feature.SSE4_1) ? 1 : 3;
    }

    /** To combine the lanes into one. */
    int reduction(Type lane, int lanes) {
        int registers = registers(lane, lanes);
        return registers + 2 * Integer.numberOfTrailingZeros(lanes / registers);
    }

    int scalar(Instruction at) {
        return switch (at.opcode()) {
            case PHI, BR, GEP, TRUNC, BITCAST, FREEZE, PTRTOINT, INTTOPTR -> 0;
            case ZEXT, SEXT -> at.operand(0).is(Opcode.LOAD) ? 0 : 1;
            case UDIV, SDIV, UREM, SREM -> at.operand(1) instanceof Constant ? BY_RECIPROCAL + 1 : INTEGER_DIVISION;
            case FDIV -> DIVISION;
            case SELECT -> at.type().isFloat() ? 3 : 1;
            case CALL -> scalarCall(at.intrinsic());
            default -> 1;
        };
    }

    private int scalarCall(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case ABS, SMAX, SMIN, UMAX, UMIN, UADD_SAT, USUB_SAT -> 2;
            case SADD_SAT, SSUB_SAT, MINNUM, MAXNUM -> 5;
            case COPYSIGN, CTLZ -> 3;
            case SQRT -> DIVISION;
            case FMULADD -> machine.has(Feature.FMA) ? 1 : 2;
            case FMA -> machine.has(Feature.FMA) ? 1 : CALL;
            case CTPOP -> machine.has(Feature.POPCNT) ? 1 : CALL;
            case FLOOR, CEIL, TRUNC, RINT, NEARBYINT, ROUNDEVEN -> machine.has(Feature.SSE4_1) ? 1 : CALL;
            default -> 1;
        };
    }

    /**
     * @param lane the type that it computes in, which for a compare is that of its operands
     * @param sameCounts whether the second operand is the same in all lanes
     */
    int vector(Instruction at, Type lane, int lanes, boolean sameCounts) {
        if (at.opcode().isCast()) {
            int whole = cast(at.opcode(), at.operand(0).type(), lane, lanes);
            return whole == NONE ? laneByLane(at, lane, lanes) : whole;
        }
        int each = at.is(Opcode.CALL) ? call(at, lane) : operation(at, lane, sameCounts);
        return each == NONE ? laneByLane(at, lane, lanes) : each * registers(lane, lanes);
    }

    private int laneByLane(Instruction at, Type lane, int lanes) {
        return lanes * (scalar(at) + Lanes.inputs(at)) + insertion(lane, lanes);
    }

    private int operation(Instruction at, Type lane, boolean sameCounts) {
        int bits = Lanes.bits(lane);
        return switch (at.opcode()) {
            case FREEZE -> 0;
            case MUL -> product(at, bits);
            case SHL, LSHR, ASHR -> shift(at.opcode(), bits, sameCounts);
            case UDIV, SDIV, UREM, SREM ->
                sameCounts && at.operand(1) instanceof Constant && bits < Long.SIZE ? quotient(at) : NONE;
            case FDIV -> DIVISION;
            case ICMP ->
                (bits == Long.SIZE && !machine.has(Feature.SSE4_2) ? 6 : 1)
                        + (at.predicate().isUnsigned() ? 1 : 0);
            case SELECT -> selection();
            default -> 1;
        };
    }

    private static int quotient(Instruction division) {
        boolean shifts = division.operand(1) instanceof ConstantInt divisor && Long.bitCount(divisor.signed()) == 1;
        return (shifts ? 4 : 10) + (division.is(Opcode.UREM) || division.is(Opcode.SREM) ? 4 : 0);
    }

    private int product(Instruction at, int bits) {
        if (bits == Long.SIZE) {
            Opcode widening = machine.has(Feature.SSE4_1) && at.operand(0).is(Opcode.SEXT) ? Opcode.SEXT : Opcode.ZEXT;
            boolean ofHalves = at.operand(0).is(widening) && at.operand(1).is(widening);
            if (ofHalves) {
                return 1;
            }
            return machine.has(Feature.AVX512DQ) ? 3 : 8;
        }
        if (bits == Integer.SIZE) {
            return machine.has(Feature.SSE4_1) || (isWord(at.operand(0)) && isWord(at.operand(1))) ? 2 : 6;
        }
        return bits == Short.SIZE ? 1 : 7;
    }

    private static boolean isWord(Value value) {
        if (value instanceof ConstantInt number) {
            return number.signed() == (short) number.signed();
        }
        int most = value.is(Opcode.SEXT) ? Short.SIZE : Byte.SIZE;
        return (value.is(Opcode.SEXT) || value.is(Opcode.ZEXT))
                && ((Instruction) value).operand(0).type().scalarBits() <= most;
    }

    private int shift(Opcode opcode, int bits, boolean sameCounts) {
        int extra = bits == Byte.SIZE || (bits == Long.SIZE && opcode == Opcode.ASHR && !machine.has(Feature.AVX512VL))
                ? 2
                : 0;
        boolean eachOwn = machine.has(bits >= Integer.SIZE ? Feature.AVX2 : Feature.AVX512BW) && bits > Byte.SIZE;
        return sameCounts || eachOwn ? 1 + extra : NONE;
    }

    private int call(Instruction at, Type lane) {
        int bits = Lanes.bits(lane);
        return switch (at.intrinsic()) {
            case SMAX, SMIN -> extreme(bits, true);
            case UMAX, UMIN -> extreme(bits, false);
            case ABS -> magnitude(bits);
            case SADD_SAT, SSUB_SAT, UADD_SAT, USUB_SAT -> bits <= Short.SIZE ? 1 : 8;
            case BSWAP -> machine.has(Feature.SSSE3) ? 1 : 7;
            case FSHL, FSHR -> at.operand(2) instanceof Constant ? 3 : NONE;
            case CTPOP -> machine.has(Feature.AVX512VPOPCNTDQ) ? 1 : CALL;
            case CTLZ -> machine.has(Feature.AVX512CD) && bits >= Integer.SIZE ? 1 : NONE;
            default -> scalarCall(at.intrinsic()) == CALL ? NONE : scalarCall(at.intrinsic());
        };
    }

    /** SSE2 has the minimum and maximum only of signed words and of unsigned bytes. */
    private int extreme(int bits, boolean signed) {
        if (bits == Long.SIZE) {
            return choiceOfQuads() + (signed ? 0 : 1);
        }
        if (machine.has(Feature.SSE4_1) || bits == (signed ? Short.SIZE : Byte.SIZE)) {
            return 1;
        }
        if (signed) {
            return 4;
        }
        return bits == Short.SIZE ? 2 : 6;
    }

    private int magnitude(int bits) {
        if (bits == Long.SIZE) {
            return choiceOfQuads();
        }
        return machine.has(Feature.SSSE3) ? 1 : 3;
    }

    /** To compare lanes of 64 bits, and choose by the result. */
    private int choiceOfQuads() {
        if (machine.has(Feature.AVX512VL)) {
            return 1;
        }
        return machine.has(Feature.SSE4_2) ? 3 : 9;
    }

    private int cast(Opcode opcode, Type from, Type to, int lanes) {
        return switch (opcode) {
            case BITCAST -> 0;
            case ZEXT, SEXT, TRUNC, FPEXT, FPTRUNC -> resizing(from, to, lanes, opcode == Opcode.SEXT);
            default -> {
                Type integer = from.isInt() ? from : to;
                Type real = from.isInt() ? to : from;
                boolean unsigned = opcode == Opcode.UITOFP || opcode == Opcode.FPTOUI;
                if (integer.isInt(Long.SIZE) || (opcode == Opcode.FPTOUI && integer.isInt(Integer.SIZE))) {
                    yield machine.has(Feature.AVX512DQ) ? registers(integer, lanes) : NONE;
                }
                int each = unsigned && integer.isInt(Integer.SIZE) ? 5 : real.scalarBits() / Integer.SIZE;
                yield each * registers(real, lanes)
                        + resizing(integer, integer.types().i32(), lanes, !unsigned);
            }
        };
    }

    /** To make each lane wider or narrower. */
    int resizing(Type from, Type to, int lanes, boolean signed) {
        if (from == to) {
            return 0;
        }
        boolean widens = to.scalarBits() > from.scalarBits();
        int registers = registers(widens ? to : from, lanes);
        if (!widens) {
            return 2 * registers;
        }
        boolean single = machine.has(Feature.SSE4_1) || from.isInt(1);
        int steps = single ? 1 : Integer.numberOfTrailingZeros(to.scalarBits() / from.scalarBits());
        return registers * (signed && !single ? 2 : 1) + (steps - 1) * Math.max(1, registers / 2);
    }
}
