package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.flow.Waterfall;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.List;

/** Gives the calls that were not inlined the form that selection takes. It runs after the last optimization. */
public final class CallSites {
    private CallSites() {}

    public static void prepare(Function function) {
        for (Instruction call : Callees.callsIn(function)) {
            call.clearFlags(Flags.TAIL);
            copyByValue(call);
            if (!(call.callee() instanceof Symbol)) {
                Waterfall.around(List.of(call), List.of(call.operandCount() - 1));
            }
        }
    }

    private static void copyByValue(Instruction call) {
        Function callee = call.calledFunction();
        IrBuilder builder = IrBuilder.exact(call.function().module());
        DataLayout layout = builder.module().layout();
        for (int i = 0; i < call.argumentCount(); i++) {
            AttributeSet own = call.callSite().attributes().parameter(i);
            AttributeSet attributes = own.has(Attr.BYVAL) || callee == null
                    ? own
                    : callee.attributes().parameter(i);
            Type type = attributes.type(Attr.BYVAL);
            if (type != null) {
                long alignment = Math.max(layout.abiAlignment(type), attributes.number(Attr.ALIGN));
                Value copy =
                        builder.before(call.function().entry().firstNonPhi()).alloca(type, alignment);
                builder.before(call).copyBytes(copy, call.operand(i), layout.allocSize(type));
                call.setOperand(
                        i,
                        copy.type() == call.operand(i).type()
                                ? copy
                                : builder.cast(
                                        Opcode.ADDRSPACECAST,
                                        copy,
                                        call.operand(i).type()));
            }
        }
    }
}
