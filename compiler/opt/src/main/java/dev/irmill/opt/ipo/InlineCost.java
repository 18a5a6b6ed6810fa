package dev.irmill.opt.ipo;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.flow.Branches;
import dev.irmill.opt.scalar.KnownConstants;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates how much code a call would become, in units of one simple machine instruction. */
final class InlineCost {
    /** Beside its arguments: the call, the prologue and epilogue, and the registers that it clobbers. */
    private static final int CALL = 5;

    private InlineCost() {}

    static int of(Instruction instruction) {
        return switch (instruction.opcode()) {
            case PHI, BR, RET, UNREACHABLE, ALLOCA, TRUNC, BITCAST, PTRTOINT, INTTOPTR, FREEZE -> 0;
            case EXTRACT_VALUE, INSERT_VALUE, LANDING_PAD -> 0;
            case ZEXT, SEXT -> instruction.operand(0).is(Opcode.LOAD) ? 0 : 1;
            case GEP -> hasVariableIndex(instruction) ? 1 : 0;
            case SWITCH -> Math.min(2 * instruction.operandCount(), instruction.operandCount() + 4);
            case CALL, INVOKE, CALL_BR -> ofCall(instruction);
            default -> 1;
        };
    }

    static int ofCall(Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        if (intrinsic == Intrinsic.NONE) {
            return CALL + call.argumentCount();
        }
        if (intrinsic.isLifetimeMarker() || intrinsic.effect() == Intrinsic.Effect.HIDDEN) {
            return 0;
        }
        if (intrinsic.isMemoryCopy()
                && call.operand(2) instanceof ConstantInt length
                && IntegerFolds.isBelow(length, Long.BYTES + 1)) {
            return 2;
        }
        return intrinsic.effect() == Intrinsic.Effect.PURE ? 1 : 3;
    }

    private static boolean hasVariableIndex(Instruction gep) {
        for (int i = 1; i < gep.operandCount(); i++) {
            if (!(gep.operand(i) instanceof Constant)) {
                return true;
            }
        }
        return false;
    }

    /**
     * The cost of the callee with this call's arguments: what folds, what becomes unreachable, and accesses of the
     * caller's stack slots, which scalar replacement will remove, are free. It stops counting past the limit.
     */
    static int atCall(Instruction call, Function callee, int limit) {
        DataLayout layout = callee.module().layout();
        @Nullable Constant[] known = new Constant[callee.valueCount()];
        boolean[] inCallersSlot = new boolean[callee.valueCount()];
        for (Argument argument : callee.arguments()) {
            Value given = call.operand(argument.index());
            known[argument.id()] = given instanceof Constant constant ? constant : null;
            inCallersSlot[argument.id()] = given.type().isPointer()
                    && Pointers.strip(given, layout).base().is(Opcode.ALLOCA);
        }
        boolean[] reached = new boolean[callee.blockCount()];
        Deque<Block> work = new ArrayDeque<>(List.of(callee.entry()));
        int cost = 0;
        while (!work.isEmpty() && cost <= limit) {
            Block block = work.poll();
            for (Instruction at = block.first(); at != null && !at.isTerminator(); at = at.next()) {
                known[at.id()] = KnownConstants.fold(at, known, layout);
                boolean onSlot = isSlotUse(at, inCallersSlot);
                inCallersSlot[at.id()] = onSlot && at.opcode() == Opcode.GEP;
                cost += known[at.id()] != null || onSlot ? 0 : of(at);
            }
            Instruction end = block.terminator();
            int taken =
                    end.operandCount() == 0 ? -1 : Branches.takenSlot(end, KnownConstants.of(end.operand(0), known));
            cost += taken < 0 ? of(end) : 0;
            for (int slot = 0; slot < end.successorCount(); slot++) {
                if ((taken < 0 || slot == taken) && !reached[end.successor(slot).id()]) {
                    reached[end.successor(slot).id()] = true;
                    work.add(end.successor(slot));
                }
            }
        }
        return cost;
    }

    private static boolean isSlotUse(Instruction instruction, boolean[] inCallersSlot) {
        Value pointer = switch (instruction.opcode()) {
            case LOAD, STORE -> instruction.pointer();
            case GEP -> hasVariableIndex(instruction) ? null : instruction.operand(0);
            default -> null;
        };
        return pointer instanceof Local local && inCallersSlot[local.id()];
    }
}
