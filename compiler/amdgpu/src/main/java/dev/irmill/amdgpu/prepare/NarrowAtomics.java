package dev.irmill.amdgpu.prepare;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Types;
import dev.irmill.ir.UseLists;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.List;

/**
 * Does a compare-and-swap of 8 or 16 bits on the word around it, as the hardware has nothing narrower. It guesses the
 * rest of the word, and tries again for as long as only that guess was wrong. By now the legalizer has made every
 * narrow update a loop around such a swap, whose result only {@code extractvalue} reads.
 */
public final class NarrowAtomics {
    private NarrowAtomics() {}

    public static void widen(Function function) {
        List<Instruction> swaps = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                boolean narrow = at.is(Opcode.CMPXCHG)
                        && (at.accessType().isInt(Byte.SIZE) || at.accessType().isInt(Short.SIZE));
                if (narrow && at.alignment() * Byte.SIZE >= at.accessType().scalarBits()) {
                    swaps.add(at);
                }
            }
        }
        if (!swaps.isEmpty()) {
            UseLists users = new UseLists(function);
            swaps.forEach(swap -> widen(swap, users));
        }
    }

    private static void widen(Instruction swap, UseLists users) {
        Types types = swap.function().types();
        IntType word = types.i32();
        IrBuilder builder = IrBuilder.exact(swap.function().module()).before(swap);
        Value within =
                builder.binary(Opcode.AND, builder.cast(Opcode.PTRTOINT, swap.pointer(), word), Integer.BYTES - 1);
        Value address = builder.gep(types.i8(), 0, swap.pointer(), builder.negate(within));
        Value shift = builder.binary(Opcode.MUL, within, Byte.SIZE);
        Value restMask =
                builder.not(builder.binary(Opcode.SHL, word.constant(((IntType) swap.accessType()).mask()), shift));
        Value expected = builder.binary(Opcode.SHL, builder.resize(swap.operand(1), word, false), shift);
        Value desired = builder.binary(Opcode.SHL, builder.resize(swap.operand(2), word, false), shift);

        Block before = swap.block();
        Block done = CfgEdits.splitBefore(swap);
        Block retry = swap.function().addBlock("retry");
        before.terminator().setSuccessor(0, retry);
        Instruction guess = builder.atEnd(retry).phi(word);
        Value wholeExpected = builder.binary(Opcode.OR, guess, expected);
        Value wholeDesired = builder.binary(Opcode.OR, guess, desired);
        Instruction attempt = builder.insert(
                Instructions.cmpxchg(address, wholeExpected, wholeDesired, Integer.BYTES, swap.atomicity()));
        Value seen = builder.extractValue(attempt, 0);
        Value rest = builder.binary(Opcode.AND, seen, restMask);
        guess.addIncoming(word.zero(), before);
        guess.addIncoming(rest, retry);
        builder.condBr(builder.compare(Predicate.NE, rest, guess), retry, done);

        Value old = builder.before(swap).resize(builder.binary(Opcode.LSHR, seen, shift), swap.accessType(), false);
        Value succeeded = builder.compare(Predicate.EQ, old, swap.operand(1));
        for (int i = 0; i < users.count(swap); i++) {
            Instruction part = users.user(swap, i);
            part.replaceWith(part.indices().get(0) == 0 ? old : succeeded);
        }
        swap.erase();
    }
}
