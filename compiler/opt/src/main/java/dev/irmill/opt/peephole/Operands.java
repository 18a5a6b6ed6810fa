package dev.irmill.opt.peephole;

import dev.irmill.ir.Attributes;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts operands into the form that every other rewrite expects. */
final class Operands {
    private Operands() {}

    /** Whether the instruction commutes, or is a compare, and only its left operand is constant. */
    static boolean hasConstantOnTheLeft(Instruction instruction) {
        return (instruction.opcode().isCompare() || Forms.isCommutative(instruction))
                && instruction.operand(0) instanceof Constant
                && !(instruction.operand(1) instanceof Constant);
    }

    static void swap(Instruction instruction) {
        Value left = instruction.operand(0);
        instruction.setOperand(0, instruction.operand(1));
        instruction.setOperand(1, left);
        if (instruction.opcode().isCompare()) {
            instruction.setPredicate(instruction.predicate().swapped());
        } else if (instruction.opcode() == Opcode.CALL) {
            Attributes attributes = instruction.callSite().attributes();
            Attributes swapped =
                    attributes.withParameter(0, attributes.parameter(1)).withParameter(1, attributes.parameter(0));
            instruction.setCallSite(instruction.callSite().withAttributes(swapped));
        }
    }

    static void putConstantOnTheRight(Instruction instruction, Rewriter rewriter) {
        if (hasConstantOnTheLeft(instruction)) {
            swap(instruction);
            rewriter.fired(Rewrite.CONSTANT_TO_THE_RIGHT);
            rewriter.changed(instruction);
        }
    }

    /** Gives the undef and poison lanes of constant operands another lane's value, so that more of them are splats. */
    static @Nullable Value defineLanes(Instruction instruction, Rewriter rewriter) {
        for (int i = 0; i < Forms.inputCount(instruction) && Forms.isLanewise(instruction); i++) {
            Constant defined = instruction.operand(i) instanceof ConstantAggregate vector ? defined(vector) : null;
            if (defined != null) {
                return rewriter.fired(Rewrite.DEFINE_LANES, rewriter.setOperand(instruction, i, defined));
            }
        }
        return null;
    }

    private static @Nullable Constant defined(ConstantAggregate vector) {
        Constant filler = null;
        boolean hasGaps = false;
        for (Constant lane : vector.operands()) {
            hasGaps |= lane.isUndefOrPoison();
            filler = filler == null && !lane.isUndefOrPoison() ? lane : filler;
        }
        if (filler == null || !hasGaps) {
            return null;
        }
        List<Constant> lanes = new ArrayList<>();
        for (Constant lane : vector.operands()) {
            lanes.add(lane.isUndefOrPoison() ? filler : lane);
        }
        return Constants.aggregate(vector.type(), lanes);
    }
}
