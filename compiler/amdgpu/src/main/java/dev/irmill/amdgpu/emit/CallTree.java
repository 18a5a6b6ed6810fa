package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Symbol;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds to each kernel the registers and the stack of the functions that it may call. */
public final class CallTree {
    private final Map<Function, KernelCode> functions = new LinkedHashMap<>();

    /** The stack that each function takes with its callees; none yet for one that is being looked at. */
    private final Map<KernelCode, Integer> depths = new HashMap<>();

    private boolean unbounded;

    private CallTree(List<KernelCode> all) {
        all.stream()
                .filter(code -> !code.kernel().isKernel())
                .forEach(code -> functions.put(code.kernel().kernel(), code));
    }

    public static void addCallees(List<KernelCode> all) {
        for (KernelCode code : all) {
            if (code.kernel().isKernel() && code.kernel().usesStack()) {
                new CallTree(all).addTo(code);
            }
        }
    }

    private void addTo(KernelCode kernel) {
        int bytes = depthBelow(kernel);
        depths.keySet().forEach(kernel::include);
        kernel.setCalleeStack(bytes, unbounded);
        int limit = kernel.processor().generation().scratchPerLane();
        if (kernel.privateBytes() > limit) {
            throw CompileException.limit("the kernel " + kernel.kernel().kernel() + " needs " + kernel.privateBytes()
                    + " bytes of private memory with its calls, and " + kernel.processor() + " has " + limit);
        }
    }

    private int depthBelow(KernelCode caller) {
        unbounded |= caller.kernel().growsStack();
        int deepest = 0;
        for (KernelCode callee : calleesOf(caller)) {
            Integer known = depths.putIfAbsent(callee, -1);
            if (known == null) {
                known = callee.kernel().privateBytes() + depthBelow(callee);
                depths.put(callee, known);
            }
            unbounded |= known < 0;
            deepest = Math.max(deepest, known);
        }
        return deepest;
    }

    /** An indirect call may lead to any. */
    private Collection<KernelCode> calleesOf(KernelCode caller) {
        Set<KernelCode> callees = new LinkedHashSet<>();
        for (Instruction call : Callees.callsIn(caller.kernel().kernel())) {
            KernelCode callee = call.callee() instanceof Symbol symbol ? functions.get(symbol.global()) : null;
            if (callee == null) {
                return functions.values();
            }
            callees.add(callee);
        }
        return callees;
    }
}
