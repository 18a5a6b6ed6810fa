package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.flow.ModeSwitches;
import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import java.util.HashSet;
import java.util.Set;

/** Lets a function keep its way with subnormal numbers when it is inlined into a kernel that has another. */
final class CalleeModes {
    /** The functions whose results may depend on the mode, through their calls too. */
    private final Set<Function> withFloats = new HashSet<>();

    /** Looks at a function, after all that it calls. */
    void survey(Function function) {
        if (computesWithFloats(function)) {
            withFloats.add(function);
        }
    }

    /** Whether a function needs no other mode than this, whatever it calls. */
    boolean fits(Function function, int denormals) {
        return !withFloats.contains(function) || FloatMode.denormalsOf(function, denormals) == denormals;
    }

    /** Puts switches around the calls that need them, in a kernel that starts with these denormals. */
    void encloseCalls(Function kernel, int denormals) {
        if (ModeSwitches.encloseAll(kernel, denormals, this::modeFor)) {
            shieldFromOptimizer(kernel);
        }
    }

    private int modeFor(Instruction instruction, int around) {
        Function callee = instruction.calledFunction();
        return callee != null && withFloats.contains(callee) ? FloatMode.denormalsOf(callee, around) : around;
    }

    /** The optimizer knows one mode for a function, and would move arithmetic past a switch. */
    private static void shieldFromOptimizer(Function kernel) {
        AttributeSet attributes = kernel.attributes()
                .function()
                .without(Attr.ALWAYSINLINE)
                .with(Attr.OPTNONE)
                .with(Attribute.string("denormal-fp-math", "dynamic"))
                .with(Attribute.string("denormal-fp-math-f32", "dynamic"));
        kernel.setAttributes(kernel.attributes().withFunction(attributes));
    }

    private boolean computesWithFloats(Function function) {
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                boolean computes = switch (at.opcode()) {
                    case FADD, FSUB, FMUL, FDIV, FCMP, FPEXT, FPTRUNC -> true;
                    case ATOMIC_RMW -> at.type().scalar().isFloat();
                    case CALL ->
                        at.intrinsic() == Intrinsic.NONE
                                ? at.calledFunction() == null || withFloats.contains(at.calledFunction())
                                : at.operand(0).type().scalar().isFloat();
                    default -> false;
                };
                if (computes) {
                    return true;
                }
            }
        }
        return false;
    }
}
