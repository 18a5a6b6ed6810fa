package dev.irmill.opt.memory;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.Builtins;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The size of an object where it is made: a number of bytes, times any factors that are values. */
record Allocation(long bytes, List<Value> factors) {
    /** The allocation that gives this pointer as its start; null if it is none, or its size is not for us to know. */
    static @Nullable Allocation of(Value pointer, DataLayout layout) {
        if (pointer instanceof Argument argument) {
            Type copied = argument.attributes().type(Attr.BYVAL);
            return copied == null || copied.isScalable() ? null : new Allocation(layout.allocSize(copied), List.of());
        }
        if (!(pointer instanceof Instruction made)) {
            long size = Pointers.objectSize(pointer, layout);
            return size < 0 ? null : new Allocation(size, List.of());
        }
        if (made.opcode() == Opcode.ALLOCA && !made.sourceType().isScalable()) {
            return new Allocation(layout.allocSize(made.sourceType()), List.of(made.operand(0)));
        }
        return made.opcode().isCall() ? ofCall(made) : null;
    }

    private static @Nullable Allocation ofCall(Instruction call) {
        List<Value> factors = new ArrayList<>();
        for (int position : sizeArguments(call)) {
            if (position >= call.argumentCount()
                    || !call.operand(position).type().isInt()) {
                return null;
            }
            factors.add(call.operand(position));
        }
        return factors.isEmpty() ? null : new Allocation(1, factors);
    }

    private static List<Integer> sizeArguments(Instruction call) {
        Attribute promise = call.callSite().attributes().function().get(Attr.ALLOCSIZE);
        Function callee = call.calledFunction();
        if (promise == null && callee != null) {
            promise = callee.attributes().function().get(Attr.ALLOCSIZE);
        }
        if (promise != null) {
            return Arrays.stream(promise.argument().split(",", -1))
                    .map(Integer::valueOf)
                    .toList();
        }
        return switch (Builtins.nameOf(call)) {
            case "malloc", "valloc", "_Znwm", "_Znam" -> List.of(0);
            case "realloc", "aligned_alloc", "memalign" -> List.of(1);
            case "calloc" -> List.of(0, 1);
            case "reallocarray" -> List.of(1, 2);
            default -> List.of();
        };
    }
}
