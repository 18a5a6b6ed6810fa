package dev.irmill.opt.coro;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.Allocas;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Frees the locals that go into a coroutine's frame of their lifetime markers, and of all uses that come before the
 * frame exists. Those use a stand-in on the stack, which is then copied.
 */
final class EarlyUses {
    private final Coroutine coroutine;
    private final IrBuilder builder;
    private final Set<Value> kept;
    private final Map<Instruction, Instruction> standIns = new LinkedHashMap<>();

    /** For each address that was derived from a stand-in, the same in the frame. */
    private final Map<Value, Value> remade = new HashMap<>();

    private final Instruction afterBegin;

    private EarlyUses(Coroutine coroutine, List<Instruction> allocas) {
        this.coroutine = coroutine;
        this.builder = IrBuilder.exact(coroutine.function.module());
        this.kept = new HashSet<>(allocas);
        for (Block block : coroutine.blocksInOrder()) {
            for (Instruction at : block) {
                if (at.intrinsic().isLifetimeMarker() && kept.contains(at.operand(0))) {
                    at.erase();
                }
            }
        }
        this.afterBegin = Coroutine.placeAfter(coroutine.begin);
    }

    static void remove(Coroutine coroutine, List<Instruction> allocas) {
        EarlyUses uses = new EarlyUses(coroutine, allocas);
        coroutine.blocksInOrder().forEach(block -> block.forEach(uses::redirect));
        uses.standIns.forEach(uses::copy);
    }

    private void redirect(Instruction user) {
        for (int i = 0; i < user.operandCount(); i++) {
            Value operand = user.operand(i);
            Value inFrame = kept.contains(operand) ? operand : remade.get(operand);
            if (inFrame == null) {
                continue;
            }
            if (coroutine.hasFrameAt(user.is(Opcode.PHI) ? user.incomingBlock(i).terminator() : user)) {
                user.setOperand(i, inFrame);
                continue;
            }
            if (inFrame == operand) {
                user.setOperand(i, standIns.computeIfAbsent((Instruction) operand, EarlyUses::twinOf));
            }
            boolean accesses = user.opcode().isCall() || user.is(Opcode.LOAD) || (user.is(Opcode.STORE) && i == 1);
            if (!accesses) {
                remake(user, inFrame);
            }
        }
    }

    private static Instruction twinOf(Instruction alloca) {
        return alloca.function().entry().prepend(alloca.copy());
    }

    private void remake(Instruction derived, Value base) {
        if (!derived.is(Opcode.GEP)) {
            throw coroutine.refuse("a local whose address escapes before llvm.coro.begin");
        }
        if (coroutine.precedesFrame(derived)) {
            Instruction copy = derived.copy();
            copy.setOperand(0, base);
            remade.put(derived, copy.insertBefore(afterBegin));
        }
    }

    private void copy(Instruction alloca, Instruction standIn) {
        builder.before(Coroutine.placeAfter(coroutine.begin));
        builder.copyBytes(
                alloca, standIn, Allocas.fixedSize(alloca, builder.module().layout()));
    }
}
