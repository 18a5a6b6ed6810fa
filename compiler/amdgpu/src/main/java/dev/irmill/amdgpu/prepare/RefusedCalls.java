package dev.irmill.amdgpu.prepare;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Types;
import dev.irmill.ir.cfg.CfgEdits;
import org.jspecify.annotations.Nullable;

/**
 * The calls that cannot be inlined. Each is refused once, where it is written. It stays until the optimizer is done with
 * the kernel, so that the code around it does too, and can be searched for other causes.
 */
public final class RefusedCalls {
    private RefusedCalls() {}

    static boolean isOfFunction(Instruction instruction) {
        boolean assembly = instruction.is(Opcode.CALL) && instruction.callee() instanceof InlineAsm;
        return instruction.opcode().isCall() && instruction.intrinsic() == Intrinsic.NONE && !assembly;
    }

    /** What is wrong with a call; null if it can be inlined. */
    static @Nullable String causeOf(Instruction call) {
        Function callee = call.calledFunction();

        if (!call.is(Opcode.CALL)) {
            return "'" + call.opcode().keyword() + "'";
        }
        if (callee == null) {
            return call.callee() instanceof Symbol symbol && symbol.global() instanceof Function
                    ? "a call of " + call.callee() + " with another signature"
                    : "an indirect call";
        }
        if (callee.isDeclaration()) {
            return "a call of the undefined function " + callee;
        }
        return callee.type().isVarArgs() ? "a call of the variadic function " + callee : null;
    }

    /** Keeps a call that has been refused from being inlined. */
    static void disconnect(Instruction call) {
        Symbol nowhere = call.function()
                .module()
                .declare("irmill.refused", call.callSite().type());
        call.setOperand(call.operandCount() - 1, nowhere);
    }

    /** Takes them out of a flattened kernel. */
    public static void drop(Function kernel) {
        for (Block block : kernel.blocks()) {
            for (Instruction at : block) {
                if (isOfFunction(at)) {
                    drop(at);
                }
            }
        }
    }

    private static void drop(Instruction call) {
        Types types = call.function().types();
        if (call.isTerminator()) {
            Block block = call.block();
            for (int i = 1; i < call.successorCount(); i++) {
                CfgEdits.dropPhiEntries(block, call.successor(i));
            }
            Instruction jump = Instructions.br(types, call.successor(0));
            replaceResult(call);
            block.append(jump);
        } else {
            replaceResult(call);
        }
    }

    private static void replaceResult(Instruction call) {
        if (call.type().isVoid()) {
            call.erase();
        } else {
            call.replaceWith(
                    Instructions.unary(Opcode.FREEZE, call.type().poison()).insertBefore(call));
        }
    }
}
