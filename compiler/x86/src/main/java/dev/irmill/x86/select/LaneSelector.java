package dev.irmill.x86.select;

import static dev.irmill.x86.isa.Registers.GENERAL;
import static dev.irmill.x86.isa.Registers.VECTOR;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import java.util.Arrays;
import java.util.List;

/** Selects the instructions that move lanes: out of a vector, into one, and about. */
final class LaneSelector {
    private static final int ANY = -1;
    private static final int WORDS_IN_HALF = 4;
    private static final List<Op> LOW_UNPACKS = List.of(Op.PUNPCKLBW, Op.PUNPCKLWD, Op.PUNPCKLDQ, Op.PUNPCKLQDQ);
    private static final List<Op> HIGH_UNPACKS = List.of(Op.PUNPCKHBW, Op.PUNPCKHWD, Op.PUNPCKHDQ, Op.PUNPCKHQDQ);

    private final Values values;
    private final Emitter out;

    LaneSelector(Selection selection, Values values) {
        this.values = values;
        out = selection.out;
    }

    static boolean selects(Instruction candidate) {
        Type vector = candidate.operand(0).type();
        if (candidate.opcode() != Opcode.SHUFFLE_VECTOR) {
            return candidate.operand(candidate.operandCount() - 1) instanceof ConstantInt lane
                    && lane.signed() >= 0
                    && lane.signed() < vector.elementCount();
        }
        if (candidate.type() != vector) {
            return false;
        }
        int[] mask = maskOf(candidate);
        return mask.length <= WORDS_IN_HALF
                || isSplatOfFirst(mask)
                || isUnpack(mask, 0)
                || isUnpack(mask, mask.length / 2);
    }

    private static int[] maskOf(Instruction shuffle) {
        Constant lanes = (Constant) shuffle.operand(2);
        int[] mask = new int[(int) lanes.type().elementCount()];
        Arrays.setAll(mask, i -> lanes.element(i) instanceof ConstantInt lane ? (int) lane.signed() : ANY);
        return mask;
    }

    private static boolean isSplatOfFirst(int[] mask) {
        return Arrays.stream(mask).allMatch(lane -> lane <= 0);
    }

    /** Whether the mask interleaves both inputs, from this lane on. */
    private static boolean isUnpack(int[] mask, int first) {
        for (int i = 0; i < mask.length; i++) {
            if (mask[i] != ANY && mask[i] != first + i / 2 + i % 2 * mask.length) {
                return false;
            }
        }
        return true;
    }

    int select(Instruction instruction) {
        int vector = values.register(instruction.operand(0));
        int size = VectorSelector.laneSize(instruction.operand(0).type());
        return switch (instruction.opcode()) {
            case EXTRACT_ELEMENT ->
                extract(vector, size, (int) Values.immediate(instruction.operand(1)), instruction.type());
            case INSERT_ELEMENT ->
                insert(vector, size, (int) Values.immediate(instruction.operand(2)), instruction.operand(1));
            default -> shuffle(vector, values.register(instruction.operand(1)), size, maskOf(instruction));
        };
    }

    private static int control(int first, int second, int third, int fourth) {
        return (first & 3) | (second & 3) << 2 | (third & 3) << 4 | (fourth & 3) << 6;
    }

    /** The 32-bit lanes of one vector in another order. */
    int permute(int vector, int first, int second, int third, int fourth) {
        return out.unaryWithControl(
                Op.PSHUFD.code(), VECTOR, control(first, second, third, fourth), Rm.register(vector));
    }

    private int extract(int vector, int size, int lane, Type type) {
        if (size < Op.LONG) {
            int word = extractWord(vector, size == Op.BYTE ? lane / 2 : lane);
            return size == Op.BYTE && lane % 2 != 0 ? out.binary(Op.SHR, Op.LONG, word, Byte.SIZE) : word;
        }
        int first = size == Op.QUAD ? 2 * lane : lane;
        int moved = lane == 0 ? vector : permute(vector, first, first + 1, first, first + 1);
        if (type.isFloat()) {
            return moved;
        }
        int result = out.newGeneral();
        out.emit(Op.MOV_FROM_SSE.code(size), Operand.use(moved), Operand.def(result));
        return result;
    }

    private int extractWord(int vector, int word) {
        return out.unaryWithControl(Op.PEXTRW.code(), GENERAL, word, Rm.only(Operand.use(vector)));
    }

    private int insert(int vector, int size, int lane, Value element) {
        int scalar = values.register(element);
        if (size == Op.WORD) {
            return out.binaryWithControl(Op.PINSRW, vector, lane, Rm.register(scalar));
        }
        if (size == Op.BYTE) {
            int shift = lane % 2 * Byte.SIZE;
            int other = out.binary(Op.AND, Op.LONG, extractWord(vector, lane / 2), 0xff00 >> shift);
            int placed = out.unary(Op.MOVZB, Op.LONG, Rm.register(scalar));
            placed = shift == 0 ? placed : out.binary(Op.SHL, Op.LONG, placed, shift);
            return out.binaryWithControl(
                    Op.PINSRW, vector, lane / 2, Rm.register(out.binary(Op.OR, Op.LONG, other, Rm.register(placed))));
        }
        int source = element.type().isFloat()
                ? out.unary(Op.MOVAPS.code(), VECTOR, Rm.only(Operand.use(scalar)))
                : out.unary(Op.MOV_TO_SSE.code(size), VECTOR, Rm.register(scalar));
        int[] mask = new int[size == Op.QUAD ? 2 : 4];
        Arrays.setAll(mask, i -> i == lane ? mask.length : i);
        return shuffle(vector, source, size, mask);
    }

    private int shuffle(int first, int second, int size, int[] mask) {
        if (isUnpack(mask, 0) || isUnpack(mask, mask.length / 2)) {
            return out.binary(
                    (isUnpack(mask, 0) ? LOW_UNPACKS : HIGH_UNPACKS).get(size).code(), first, Rm.register(second));
        }
        if (size == Op.QUAD) {
            int low = Math.max(0, mask[0]);
            int high = Math.max(0, mask[1]);
            Rm right = Rm.register(high < 2 ? first : second);
            return out.binaryWithControl(Op.SHUFPD, low < 2 ? first : second, (low & 1) | (high & 1) << 1, right);
        }
        if (size == Op.LONG) {
            return shuffleFour(first, second, mask);
        }
        int words = size == Op.BYTE ? out.binary(Op.PUNPCKLBW.code(), first, Rm.only(Operand.use(first))) : first;
        return permute(out.unaryWithControl(Op.PSHUFLW.code(), VECTOR, 0, Rm.register(words)), 0, 0, 0, 0);
    }

    /**
     * {@code shufps} takes its low half from one vector and its high half from another, so three of them do anything.
     */
    private int shuffleFour(int first, int second, int[] mask) {
        int[] picks = mask.clone();
        int[] halves = new int[2];
        for (int half = 0; half < 2; half++) {
            int a = picks[2 * half] == ANY ? Math.max(0, picks[2 * half + 1]) : picks[2 * half];
            int b = picks[2 * half + 1] == ANY ? a : picks[2 * half + 1];
            int sourceOfA = a < mask.length ? first : second;
            int sourceOfB = b < mask.length ? first : second;
            boolean mixed = sourceOfA != sourceOfB;
            halves[half] = mixed
                    ? out.binaryWithControl(Op.SHUFPS, sourceOfA, control(a, a, b, b), Rm.register(sourceOfB))
                    : sourceOfA;
            picks[2 * half] = mixed ? 0 : a;
            picks[2 * half + 1] = mixed ? 2 : b;
        }
        if (halves[0] == halves[1]) {
            return permute(halves[0], picks[0], picks[1], picks[2], picks[3]);
        }
        return out.binaryWithControl(
                Op.SHUFPS, halves[0], control(picks[0], picks[1], picks[2], picks[3]), Rm.register(halves[1]));
    }
}
