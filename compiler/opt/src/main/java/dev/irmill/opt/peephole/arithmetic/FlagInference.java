package dev.irmill.opt.peephole.arithmetic;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.IntTransfer;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Adds the flags that facts prove, since rules and the back ends read flags rather than facts. */
public final class FlagInference {
    private static final int NO_WRAP = Flags.NUW | Flags.NSW;

    private FlagInference() {}

    public static @Nullable Value combine(Instruction instruction, Rewriter rewriter) {
        if (instruction.operandCount() == 0
                || !ValueFacts.tracks(instruction.operand(0).type())) {
            return null;
        }
        int added = proven(instruction, rewriter.facts()) & ~instruction.flags();
        if (added == 0) {
            return null;
        }
        instruction.addFlags(added);
        return rewriter.fired(Rewrite.INFER_FLAGS, instruction);
    }

    private static int proven(Instruction instruction, ValueFacts facts) {
        Value first = instruction.operand(0);
        return switch (instruction.opcode()) {
            case ADD, SUB, MUL, SHL -> instruction.has(NO_WRAP) ? 0 : noWrap(instruction, facts);
            case OR -> !Forms.isBoolean(first) && facts.areDisjoint(first, instruction.operand(1)) ? Flags.DISJOINT : 0;
            case LSHR, ASHR -> {
                int amount = Forms.shiftAmount(instruction);
                yield amount >= 0 && facts.of(first).trailingZeros() >= amount ? Flags.EXACT : 0;
            }
            case ZEXT -> facts.of(first).isNonNegative() ? Flags.NNEG : 0;
            case TRUNC -> {
                IntFacts source = facts.of(first);
                int dropped = source.width() - instruction.type().scalarBits();
                yield (source.leadingZeros() >= dropped ? Flags.NUW : 0)
                        | (source.signBits() > dropped ? Flags.NSW : 0);
            }
            default -> 0;
        };
    }

    private static int noWrap(Instruction binary, ValueFacts facts) {
        IntFacts left = facts.of(binary.operand(0));
        IntFacts right = facts.of(binary.operand(1));
        boolean signedWillDo =
                binary.has(Flags.NSW) && binary.opcode() != Opcode.SUB && left.isNonNegative() && right.isNonNegative();
        return IntTransfer.provenFlags(binary.opcode(), left, right) | (signedWillDo ? Flags.NUW : 0);
    }
}
