package dev.irmill.x86.select;

import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.x86.rules.RuleBook;
import org.jspecify.annotations.Nullable;

/** What a backward pass cannot see for itself when it decides whether to fold an operand into its user. */
final class Folding {
    private static final int ESCAPES = 1;
    private static final int FEEDS_PHI = 2;

    private final Loops loops;

    /** Two instructions have the same epoch if they stand in one block, and nothing between them writes to memory. */
    private final int[] epochs;

    private final byte[] marks;
    private final @Nullable GepOffset[] offsets;

    Folding(Function function, Loops loops) {
        this.loops = loops;
        epochs = new int[function.valueCount()];
        marks = new byte[epochs.length];
        offsets = new GepOffset[epochs.length];
        int epoch = 0;
        for (Block block : loops.nestedOrder()) {
            epoch++;
            for (Instruction at = block.first(); at != null; at = at.next()) {
                epochs[at.id()] = epoch;
                epoch += isRemovable(at) ? 0 : 1;
                markOperands(at);
            }
        }
    }

    /** Whether an instruction does nothing but give its result. */
    static boolean isRemovable(Instruction instruction) {
        return switch (instruction.opcode()) {
            case LOAD -> instruction.isSimpleAccess();
            case PHI, ALLOCA -> true;
            case CALL -> isPureIntrinsic(instruction) && !StrictFloat.isStrict(instruction);
            default -> instruction.opcode().isPure() && !StrictFloat.isStrict(instruction);
        };
    }

    private static boolean isPureIntrinsic(Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        if (RuleBook.isTargetIntrinsic(call)) {
            return RuleBook.isPure(call);
        }
        return intrinsic.effect() == Intrinsic.Effect.PURE || intrinsic == Intrinsic.THREADLOCAL_ADDRESS;
    }

    private void markOperands(Instruction user) {
        Opcode opcode = user.opcode();
        int addressIndex = opcode == Opcode.STORE ? 1 : opcode == Opcode.LOAD || opcode == Opcode.GEP ? 0 : -1;
        int mark = opcode == Opcode.PHI ? ESCAPES | FEEDS_PHI : ESCAPES;
        for (int i = 0; i < user.operandCount(); i++) {
            if (i != addressIndex && user.operand(i) instanceof Instruction operand) {
                marks[operand.id()] |= (byte) mark;
            }
        }
    }

    /** Whether a value is used other than as an address, and so needs a register in any case. */
    boolean escapes(Instruction value) {
        return (marks[value.id()] & ESCAPES) != 0;
    }

    boolean feedsPhi(Instruction value) {
        return (marks[value.id()] & FEEDS_PHI) != 0;
    }

    /** Whether a load may be done by another instruction, at that one's place. */
    boolean canMoveLoad(Instruction load, Instruction to) {
        return epochs[load.id()] == epochs[to.id()] && load.isSimpleAccess();
    }

    /** Whether computing a value again at a user's place would not draw it into a loop. */
    boolean isNear(Instruction value, Instruction user) {
        Loop loop = loops.loopOf(user.block());
        return loop == null || loop.contains(loops.loopOf(value.block()));
    }

    GepOffset offsetOf(Instruction gep) {
        GepOffset offset = offsets[gep.id()];
        if (offset == null) {
            offset = GepOffset.of(gep, gep.function().module().layout());
            if (offset == null) {
                throw CompileException.unsupported("a scalable vector", gep.function());
            }
            offsets[gep.id()] = offset;
        }
        return offset;
    }
}
