package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Types;
import dev.irmill.ir.cfg.CfgEdits;
import org.jspecify.annotations.Nullable;

/**
 * The calls that can be neither inlined nor made. Each is refused once, where it is written. It stays until the
 * optimizer is done with the kernel, so that the code around it does too, and can be searched for other causes.
 */
public final class RefusedCalls {
    private RefusedCalls() {}

    /** What is wrong with a call; null if nothing is. */
    static @Nullable String causeOf(Instruction call) {
        Function callee = call.calledFunction();

        if (!call.is(Opcode.CALL)) {
            return "'" + call.opcode().keyword() + "'";
        }
        if (callee == null && call.callee() instanceof Symbol) {
            return "a call of " + call.callee() + " with another signature";
        }
        if (callee == null) {
            return call.callSite().type().isVarArgs() ? "an indirect call of a variadic function" : null;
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
                if (Callees.isCall(at) && causeOf(at) != null) {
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
