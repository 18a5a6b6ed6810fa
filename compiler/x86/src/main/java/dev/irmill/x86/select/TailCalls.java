package dev.irmill.x86.select;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.x86.isa.Registers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which calls become jumps. */
final class TailCalls {
    /** Beyond this, finding a phi's entry for each predecessor would take quadratic time. */
    private static final int MOST_PREDECESSORS = 256;

    private final Function function;
    private final boolean allowed;

    /** Whether a callee could be handed an address in this function's frame. */
    private boolean hasFrameObjects;

    private boolean hasMandatory;
    private boolean returnsTwice;

    /** A {@code tail} marker speaks only of allocas and arguments, not of the frame's address. */
    private boolean revealsFrame;

    TailCalls(Function function, boolean optimizing) {
        this.function = function;
        for (Argument argument : function.arguments()) {
            hasFrameObjects |= argument.attributes().has(Attr.BYVAL);
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                hasFrameObjects |= at.opcode() == Opcode.ALLOCA;
                if (at.opcode().isCall()) {
                    hasMandatory |= at.has(Flags.MUST_TAIL);
                    returnsTwice |= at.callHas(Attr.RETURNS_TWICE);
                    revealsFrame |= Effects.revealsFrame(at);
                }
            }
        }
        allowed = optimizing
                && !returnsTwice
                && !revealsFrame
                && !function.has(Attr.OPTNONE)
                && !"true".equals(function.attributes().function().string("disable-tail-calls"))
                && CallSelector.resultPointer(function) == null;
    }

    /** Whether the function calls {@code setjmp} or its like. */
    boolean returnsTwice() {
        return returnsTwice;
    }

    boolean hasMandatory() {
        return hasMandatory;
    }

    /** Gives a call that is followed by a jump to a bare return its own return, so that it can become a jump itself. */
    void expose() {
        boolean changed = false;
        for (Block block = allowed ? function.firstBlock() : null; block != null; block = block.next()) {
            Instruction branch = block.terminator();
            Instruction call = branch.previous();
            if (branch.opcode() != Opcode.BR || call == null || !isEligible(call)) {
                continue;
            }
            Block target = branch.successor(0);
            Instruction ret = target.terminator();
            Instruction first = Objects.requireNonNull(target.first());
            if (ret.opcode() != Opcode.RET || target.predecessorCount() > MOST_PREDECESSORS) {
                continue;
            }
            boolean returnsNothing = first == ret && ret.operandCount() == 0;
            boolean returnsResult = first.opcode() == Opcode.PHI
                    && first.next() == ret
                    && ret.operandCount() == 1
                    && ret.operand(0) == first
                    && first.incomingValue(block) == call;
            if (returnsNothing || returnsResult) {
                CfgEdits.dropPhiEntries(block, target);
                branch.erase();
                block.append(returnsResult ? Instructions.ret(call) : Instructions.retVoid(function.types()));
                changed = true;
            }
        }
        if (changed) {
            CfgEdits.removeUnreachable(function);
        }
    }

    /** The call that stands for a return; null if there is none. */
    @Nullable
    Instruction endingIn(Instruction ret) {
        Instruction call = ret.previous();
        while (call != null && (call.opcode() == Opcode.INSERT_VALUE || call.opcode() == Opcode.EXTRACT_VALUE)) {
            call = call.previous();
        }
        if (call == null || call.opcode() != Opcode.CALL) {
            return null;
        }
        if (call.has(Flags.MUST_TAIL)) {
            return call;
        }
        boolean passesResult = ret.operandCount() == 0 || ret.operand(0) == call;
        return allowed && passesResult && isEligible(call) ? call : null;
    }

    private boolean isEligible(Instruction call) {
        if (call.opcode() != Opcode.CALL
                || call.has(Flags.NO_TAIL)
                || !call.callSite().bundles().isEmpty()
                || (hasFrameObjects && !call.has(Flags.TAIL))
                || call.intrinsic() != Intrinsic.NONE
                || call.callee() instanceof InlineAsm
                || call.callHas(Attr.NORETURN)
                || CallSelector.keepsNothing(call)
                || call.callSite().callingConvention() == CallingConventions.WIN64
                || (CallSelector.preservesNone(call)
                        && function.callingConvention() != CallingConventions.PRESERVE_NONE)
                || call.type().isAggregate()
                || X87Selector.isExtended(call.type())) {
            return false;
        }
        AttributeSet promised = function.attributes().result();
        AttributeSet given = call.callSite().attributes().result();
        if ((promised.has(Attr.SIGNEXT) && !given.has(Attr.SIGNEXT))
                || (promised.has(Attr.ZEROEXT) && !given.has(Attr.ZEROEXT))) {
            return false;
        }
        int integers = 0;
        for (int i = 0; i < call.argumentCount(); i++) {
            Type type = call.operand(i).type();
            if (call.argumentHas(i, Attr.BYVAL) || X87Selector.isExtended(type)) {
                return false;
            }
            integers += Emitter.classOf(type) == Registers.GENERAL ? 1 : 0;
        }
        return integers <= ArgumentPlaces.integerRegisters(call.callSite().callingConvention())
                && call.argumentCount() - integers <= ArgumentPlaces.SSE_REGISTERS;
    }
}
