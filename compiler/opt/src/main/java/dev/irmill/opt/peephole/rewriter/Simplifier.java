package dev.irmill.opt.peephole.rewriter;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Reporter;
import org.jspecify.annotations.Nullable;

/** What a rewrite that makes no instruction works with: facts, and answers about instructions that it imagines. */
public interface Simplifier extends Reporter {
    /** The replacement, or null. An instruction that has one has no other effect, and can be erased. */
    @Nullable
    Value simplify(Instruction instruction);

    ValueFacts facts();

    DataLayout layout();

    /** Whether a value is defined before a phi's block is entered, on every path. */
    boolean isAvailableAbove(Value value, Instruction phi);

    /** Whether a question about an imagined instruction can still be asked. */
    boolean canImagine();

    /** Simplifies an instruction that exists only for the sake of another question. */
    @Nullable
    Value imagine(Instruction imagined);

    /** What the instruction would simplify to with one operand exchanged. */
    default @Nullable Value imagineWith(Instruction instruction, int index, Value operand) {
        Instruction imagined = instruction.copy();
        imagined.setOperand(index, operand);
        return imagine(imagined);
    }
}
