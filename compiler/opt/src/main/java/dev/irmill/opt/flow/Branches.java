package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.analysis.Implication;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.ssa.DeadValues;
import org.jspecify.annotations.Nullable;

/** Questions about conditional branches and switches, and the edits that their rewrites share. */
public final class Branches {
    /** How much likelier than the other an edge must be for a branch to count as well predicted. */
    private static final int LOPSIDED = 50;

    private static final int MAX_ORIGIN_STEPS = 4;

    private Branches() {}

    /**
     * The successor slot that a branch or switch takes on this value; -1 if it is no number, or for other terminators.
     */
    public static int takenSlot(Instruction terminator, @Nullable Value condition) {
        if (!(condition instanceof ConstantInt number)) {
            return -1;
        }
        if (terminator.opcode() == Opcode.COND_BR) {
            return number.isZero() ? 1 : 0;
        }
        if (terminator.opcode() != Opcode.SWITCH) {
            return -1;
        }
        int slot = terminator.operandCount() - 1;
        while (slot > 0 && terminator.operand(slot) != number) {
            slot--;
        }
        return slot;
    }

    /** Replaces a branch or switch by a jump along one of its edges, and erases its condition if that is dead now. */
    public static void keepOnly(Block block, int slot) {
        Value condition = block.terminator().operand(0);
        CfgEdits.keepOnlyEdge(block, slot);
        DeadValues.eraseIfDead(condition.resolve());
    }

    /** What taking the edge between two blocks says of a condition. */
    static Truth truthOnEdge(Value condition, Block source, Block target, ValueFacts facts) {
        Instruction end = source.terminator();
        if (end.opcode() != Opcode.COND_BR || end.successor(0) == end.successor(1)) {
            return Truth.UNKNOWN;
        }
        if (testsOtherValue(end.operand(0), condition)) {
            return Truth.UNKNOWN;
        }
        return Implication.of(end.operand(0), end.successor(0) == target, condition, facts);
    }

    /** A quick answer for the usual case: two compares of unrelated values. */
    private static boolean testsOtherValue(Value first, Value second) {
        if (!(first instanceof Instruction one && one.is(Opcode.ICMP))
                || !(second instanceof Instruction other && other.is(Opcode.ICMP))) {
            return false;
        }
        for (int i = 0; i < 2; i++) {
            Value origin = originOf(one.operand(i));
            if (origin instanceof Local
                    && (origin == originOf(other.operand(0)) || origin == originOf(other.operand(1)))) {
                return false;
            }
        }
        return true;
    }

    /** The value before any casts and operations with a constant. */
    private static Value originOf(Value value) {
        Value origin = value;
        for (int step = 0; step < MAX_ORIGIN_STEPS && origin instanceof Instruction made; step++) {
            if (!made.opcode().isCast() && !(made.opcode().isBinary() && made.operand(1) instanceof Constant)) {
                break;
            }
            origin = made.operand(0);
        }
        return origin;
    }

    /** Whether the profile says that a conditional branch nearly always goes one way. */
    static boolean isLopsided(Instruction branch) {
        MetadataNode profile = branch.metadata().get("prof");
        int count = profile == null ? 0 : profile.operands().size();
        ConstantInt first = profile == null || count < 3 ? null : profile.intAt(count - 2);
        ConstantInt second = profile == null || count < 3 ? null : profile.intAt(count - 1);
        return first != null
                && second != null
                && Math.max(first.unsigned(), second.unsigned())
                        >= LOPSIDED * Math.min(first.unsigned(), second.unsigned());
    }

    /** Whether each phi of the target has the same value from both predecessors. */
    static boolean phisAgree(Block target, Block first, Block second) {
        for (Instruction phi = target.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            if (phi.incomingValue(first) != phi.incomingValue(second)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a block has an edge to another. It takes the shorter of the two lists. */
    static boolean hasEdge(Block source, Block target) {
        boolean forward = source.successorCount() < target.predecessorCount();
        int count = forward ? source.successorCount() : target.predecessorCount();
        for (int i = 0; i < count; i++) {
            if (forward ? source.successor(i) == target : target.predecessor(i) == source) {
                return true;
            }
        }
        return false;
    }

    static boolean isUnreachable(Block block) {
        return block.firstNonPhi().opcode() == Opcode.UNREACHABLE;
    }
}
