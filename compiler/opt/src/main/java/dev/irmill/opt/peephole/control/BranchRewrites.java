package dev.irmill.opt.peephole.control;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Substitution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Terminators' operands. Every edge keeps its two ends. */
public final class BranchRewrites {
    private static final int LIKELY_WEIGHT = 2000;
    private static final double EVEN_ODDS = 0.5;

    private BranchRewrites() {}

    public static @Nullable Value combine(Instruction terminator, Rewriter rewriter) {
        if (terminator.opcode() == Opcode.UNREACHABLE) {
            return beforeUnreachable(terminator, rewriter);
        }
        Value condition = terminator.operand(0);
        if (condition instanceof Constant) {
            return null;
        }
        IntFacts known = rewriter.facts().of(condition);
        if (known.isConstant()) {
            return rewriter.fired(
                    Rewrite.BRANCH_KNOWN,
                    rewriter.setOperand(terminator, 0, Constants.integer(condition.type(), known.ones())));
        }
        return terminator.opcode() == Opcode.SWITCH ? ofSwitch(terminator, rewriter) : ofBranch(terminator, rewriter);
    }

    private static @Nullable Value beforeUnreachable(Instruction terminator, Rewriter rewriter) {
        Instruction previous = terminator.previous();
        if (previous == null
                || !previous.isUnused()
                || previous.opcode().isExceptionPad()
                || !Effects.alwaysContinues(previous)) {
            return null;
        }
        rewriter.erase(previous);
        rewriter.fired(Rewrite.BEFORE_UNREACHABLE);
        return terminator;
    }

    private static @Nullable Value ofBranch(Instruction branch, Rewriter rewriter) {
        Block ifTrue = branch.successor(0);
        if (ifTrue == branch.successor(1)) {
            return rewriter.fired(
                    Rewrite.BRANCH_ONE_TARGET,
                    rewriter.setOperand(branch, 0, branch.operand(0).type().zero()));
        }
        Value inverted = Forms.notOperand(branch.operand(0));
        if (inverted == null) {
            return null;
        }
        branch.setSuccessor(0, branch.successor(1));
        branch.setSuccessor(1, ifTrue);
        swapWeights(branch);
        return rewriter.fired(Rewrite.BRANCH_ON_NOT, rewriter.setOperand(branch, 0, inverted));
    }

    /** For a branch or select whose two ways have changed places. */
    public static void swapWeights(Instruction choice) {
        MetadataNode weights = choice.metadata().get("prof");
        if (weights != null && weights.operands().size() > 2) {
            List<Metadata> operands = new ArrayList<>(weights.operands());
            Collections.swap(operands, operands.size() - 2, operands.size() - 1);
            choice.setMetadata(choice.metadata().with("prof", MetadataNode.tuple(operands)));
        }
    }

    /** Switches on what a one-to-one function was applied to, with the function undone on each case. */
    private static @Nullable Value ofSwitch(Instruction terminator, Rewriter rewriter) {
        if (!(terminator.operand(0) instanceof Instruction function)) {
            return null;
        }
        Opcode opcode = function.opcode();
        boolean offset = (opcode == Opcode.ADD || opcode == Opcode.XOR) && function.operand(1) instanceof ConstantInt;
        if (!offset || !function.hasOneUse()) {
            return null;
        }
        for (int i = 1; i < terminator.operandCount(); i++) {
            ConstantInt label = (ConstantInt) terminator.operand(i);
            Opcode inverse = opcode == Opcode.ADD ? Opcode.SUB : opcode;
            terminator.setOperand(i, IntegerFolds.wrapping(inverse, label, (ConstantInt) function.operand(1)));
        }
        return rewriter.fired(Rewrite.SWITCH_UNDO_OFFSET, rewriter.setOperand(terminator, 0, function.operand(0)));
    }

    /** Turns the hint of an {@code llvm.expect} into weights on the branch or switch that it decides. */
    public static void keepHint(Instruction expect, Rewriter rewriter) {
        Instruction terminator = expect.block().terminator();
        boolean chooses = terminator.opcode() == Opcode.COND_BR || terminator.opcode() == Opcode.SWITCH;
        if (!chooses
                || !(expect.operand(1) instanceof ConstantInt expected)
                || terminator.metadata().has("prof")) {
            return;
        }
        Value outcome = new Substitution(expect, expected, rewriter.simplifier()).refined(terminator.operand(0));
        if (!(outcome instanceof ConstantInt value)) {
            return;
        }
        int likely = terminator.opcode() == Opcode.COND_BR && value.isZero() ? 1 : 0;
        for (int i = 1; i < terminator.operandCount(); i++) {
            likely = terminator.operand(i) == value ? i : likely;
        }
        long likelyWeight = LIKELY_WEIGHT;
        long otherWeight = 1;
        if (expect.argumentCount() > 2) {
            double probability = expect.operand(2) instanceof ConstantFloat number
                    ? Double.longBitsToDouble(number.lowBits())
                    : EVEN_ODDS;
            likelyWeight = 1 + (long) (probability * LIKELY_WEIGHT);
            otherWeight = 1 + (long) ((1 - probability) * LIKELY_WEIGHT) / Math.max(1, terminator.successorCount() - 1);
        }
        IntType weightType = expect.type().types().i32();
        List<Metadata> weights = new ArrayList<>();
        weights.add(new Metadata.Text("branch_weights"));
        for (int i = 0; i < terminator.successorCount(); i++) {
            weights.add(new Metadata.Wrapped(weightType.constant(i == likely ? likelyWeight : otherWeight)));
        }
        terminator.setMetadata(terminator.metadata().with("prof", MetadataNode.tuple(weights)));
    }
}
