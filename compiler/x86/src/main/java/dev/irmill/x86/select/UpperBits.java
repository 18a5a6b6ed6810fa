package dev.irmill.x86.select;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Knows in which low bits of its 64-bit register each value lies, all above being zero. That makes most zero extensions
 * free. It states what the selectors do, so a change to how they compute a value may need one here.
 */
final class UpperBits {
    private static final int ALL = Long.SIZE;
    private static final int MOST_ROUNDS = 3;

    private final byte[] widths;

    /** The phis that were assumed to be zero-extended along back edges, and turned out not to be. */
    private final BitSet refuted = new BitSet();

    private final List<Instruction> assumed = new ArrayList<>();

    UpperBits(Function function, List<Block> order) {
        widths = new byte[function.valueCount()];
        for (int round = 0; round == 0 || hasWrongAssumption(); round++) {
            Arrays.fill(widths, (byte) -1);
            assumed.clear();
            for (Block block : order) {
                for (Instruction at = block.first(); at != null; at = at.next()) {
                    if (at.type().isInt()) {
                        widths[at.id()] = (byte) (at.type().isInt(1) ? 1 : compute(at, round < MOST_ROUNDS));
                    }
                }
            }
        }
    }

    private boolean hasWrongAssumption() {
        boolean wrong = false;
        for (Instruction phi : assumed) {
            for (int i = 0; i < phi.operandCount(); i++) {
                if (of(phi.operand(i)) > of(phi)) {
                    refuted.set(phi.id());
                    wrong = true;
                }
            }
        }
        return wrong;
    }

    /** How many low bits of the value's register may be set. */
    int of(Value value) {
        if (value instanceof Instruction instruction) {
            return widths[instruction.id()] < 0 ? ALL : widths[instruction.id()];
        }
        if (value instanceof ConstantInt number) {
            return ALL - Long.numberOfLeadingZeros(number.unsigned());
        }
        if (value instanceof Constant constant && constant.isUndefOrPoison()) {
            return 0;
        }
        return value.type().isInt(1) ? 1 : ALL;
    }

    /** Whether any bit of the value's register is known to be clear. */
    boolean isKnown(Value value) {
        return of(value) < ALL;
    }

    /** Whether the register holds the value both zero-extended and sign-extended. */
    boolean isNonNegative(Value value) {
        return of(value) < value.type().scalarBits();
    }

    /** Whether the register holds the value zero-extended. */
    boolean isZeroExtended(Value value) {
        return value.type().isPointer() || of(value) <= value.type().scalarBits();
    }

    private int compute(Instruction instruction, boolean hopeful) {
        int width = instruction.type().scalarBits();
        int written = Math.max(width, Integer.SIZE); // a 32-bit instruction clears the upper half
        return switch (instruction.opcode()) {
            case LOAD -> width;
            case ZEXT ->
                Math.min(
                        of(instruction.operand(0)),
                        instruction.operand(0).type().scalarBits());
            case TRUNC -> of(instruction.operand(0));
            // What is known of a sum rests on its flags, and so does not hold of a frozen poison.
            case FREEZE -> instruction.operand(0).is(Opcode.LOAD) ? width : ALL;
            case SEXT -> isNonNegative(instruction.operand(0)) ? of(instruction.operand(0)) : written;
            case ADD -> ofSum(instruction, written);
            case AND -> Math.min(written, Math.min(of(instruction.operand(0)), of(instruction.operand(1))));
            case OR, XOR -> Math.min(written, Math.max(of(instruction.operand(0)), of(instruction.operand(1))));
            case SELECT -> Math.min(written, Math.max(of(instruction.operand(1)), of(instruction.operand(2))));
            case LSHR -> {
                int count = instruction.operand(1) instanceof ConstantInt number ? (int) number.unsigned() : 0;
                yield Math.max(0, Math.min(width, of(instruction.operand(0))) - (count & (written - 1)));
            }
            case UDIV, UREM -> width;
            case SHL ->
                instruction.operand(1) instanceof ConstantInt count
                        ? Math.min(written, of(instruction.operand(0)) + ((int) count.unsigned() & (written - 1)))
                        : written;
            case SUB, MUL, ASHR, SDIV, SREM, FPTOSI -> written;
            case CALL -> isBitOperation(instruction.intrinsic()) ? written : ALL;
            case PHI -> ofPhi(instruction, hopeful);
            default -> ALL;
        };
    }

    private int ofSum(Instruction add, int written) {
        Value left = add.operand(0);
        Value right = add.operand(1);
        if (!isNonNegative(left) || !isNonNegative(right)) {
            return written;
        }
        int bits = Math.max(of(left), of(right)) + 1;
        return add.has(Flags.NSW) ? Math.min(bits, add.type().scalarBits() - 1) : bits;
    }

    /** Whether a phi's input is that phi counted up, with no overflow. */
    private static boolean countsUp(Value input, Instruction phi) {
        return input instanceof Instruction add
                && add.opcode() == Opcode.ADD
                && add.has(Flags.NSW)
                && add.operand(0) == phi
                && add.operand(1) instanceof ConstantInt step
                && !step.isNegative();
    }

    private static boolean isBitOperation(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case CTLZ, CTTZ, CTPOP, ABS -> true;
            default -> false;
        };
    }

    private int ofPhi(Instruction phi, boolean hopeful) {
        int most = 0;
        boolean assuming = false;
        for (int i = 0; i < phi.operandCount(); i++) {
            if (phi.operand(i) instanceof Constant constant && constant.isUndefOrPoison()) {
                return ALL; // so that the edge need not set the register at all
            }
            boolean unknown = phi.operand(i) instanceof Instruction input && widths[input.id()] < 0;
            assuming |= unknown;
            most = Math.max(
                    most,
                    unknown ? phi.type().scalarBits() - (countsUp(phi.operand(i), phi) ? 1 : 0) : of(phi.operand(i)));
        }
        if (!assuming || most == ALL) {
            return most;
        }
        if (!hopeful || refuted.get(phi.id())) {
            return ALL;
        }
        assumed.add(phi);
        return most;
    }
}
