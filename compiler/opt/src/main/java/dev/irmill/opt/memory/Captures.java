package dev.irmill.opt.memory;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Local;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.PassContext;
import java.util.Arrays;

/** Which of a function's own objects and pointer arguments can be reached other than through GEPs on them. */
public final class Captures {
    public static final Analysis<Captures> ANALYSIS = new Analysis<>() {
        @Override
        public Captures compute(PassContext context) {
            return new Captures(context.function());
        }

        @Override
        public boolean agree(Captures kept, Captures fresh) {
            int common = Math.min(kept.captured.length, fresh.captured.length);
            return Arrays.equals(kept.captured, 0, common, fresh.captured, 0, common);
        }
    };

    private static final int MAX_STEPS = 24;

    private final boolean[] captured;

    private Captures(Function function) {
        captured = new boolean[function.valueCount()];
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                for (int i = 0; i < at.operandCount(); i++) {
                    Value operand = at.operand(i);
                    if (operand.type().isPointer() && mayCapture(at, i) && objectOf(operand) instanceof Local object) {
                        captured[object.id()] = true;
                    }
                }
            }
        }
    }

    /** A value that is newer than this analysis counts as captured. */
    public boolean isCaptured(Local object) {
        return object.id() >= captured.length || captured[object.id()];
    }

    /** What a pointer is made from by GEPs. It is itself a GEP only if the chain is too long to follow. */
    public static Value objectOf(Value pointer) {
        return Pointers.underlyingObject(pointer, MAX_STEPS);
    }

    private static boolean mayCapture(Instruction user, int operand) {
        return switch (user.opcode()) {
            case LOAD -> user.has(Flags.VOLATILE);
            case STORE -> operand == 0 || user.has(Flags.VOLATILE);
            case ICMP -> !(user.operand(1 - operand) instanceof ConstantZero);
            case GEP -> user.type().isVector() || GepOffset.isGep(objectOf(user));
            case CALL, INVOKE -> operand >= user.argumentCount() || !isKeptFromEscaping(user, operand);
            default -> true;
        };
    }

    private static boolean isKeptFromEscaping(Instruction call, int argument) {
        Function callee = call.calledFunction();
        if (callee != null && callee.intrinsic().effect() == Intrinsic.Effect.ARGUMENTS) {
            return true;
        }
        if (callee != null && callee.intrinsic() == Intrinsic.CORO_PROMISE) {
            // It is declared not to capture, yet returns an address in the same frame.
            return false;
        }
        return promisesNoCapture(call.callSite().attributes().parameter(argument))
                || (callee != null && promisesNoCapture(callee.attributes().parameter(argument)));
    }

    private static boolean promisesNoCapture(AttributeSet attributes) {
        Attribute captures = attributes.get(Attr.CAPTURES);
        return (captures != null && captures.argument().equals("none")) || attributes.has(Attr.BYVAL);
    }
}
