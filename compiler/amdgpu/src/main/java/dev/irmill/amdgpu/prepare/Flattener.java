package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Alias;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Job;
import dev.irmill.ir.Symbol;
import dev.irmill.opt.ipo.CallInliner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Inlines every call that a kernel makes, so that there is no calling convention and no call stack. */
public final class Flattener {
    private static final long LARGEST_KERNEL = 1_000_000;
    private static final long IN_PROGRESS = -1;

    private final Job job;
    private final Refusals refusals;

    /** The instructions of each function once all its calls are inlined. */
    private final Map<Function, Long> sizes = new HashMap<>();

    private final CalleeModes modes = new CalleeModes();

    public Flattener(Job job, Refusals refusals) {
        this.job = job;
        this.refusals = refusals;
    }

    /** Returns whether there was anything to inline. */
    public boolean flatten(Function kernel) {
        measure(kernel);
        int denormals = FloatMode.denormalsOf(kernel, FloatMode.KEEP_ALL);
        boolean changed = false;
        for (List<Instruction> calls = callsOf(kernel); !calls.isEmpty(); calls = callsOf(kernel)) {
            modes.encloseCalls(kernel, denormals);
            // From the end, so that splitting a block at a call moves only what lies before the next one.
            Collections.reverse(calls);
            for (Instruction call : calls) {
                job.poll();
                CallInliner.inline(call);
            }
            changed = true;
        }
        return changed;
    }

    /** Walks the call graph, and refuses recursion and a result that is too large before any work is done. */
    private void measure(Function kernel) {
        Deque<Function> path = new ArrayDeque<>(List.of(kernel));
        while (!path.isEmpty()) {
            Function function = path.element();
            if (sizes.put(function, IN_PROGRESS) == null) {
                checkCalls(function);
            }
            long size = function.instructionCount();
            Function unmeasured = null;
            for (Instruction call : callsOf(function)) {
                Function callee = Objects.requireNonNull(call.calledFunction());
                Long known = sizes.get(callee);
                if (known != null && known == IN_PROGRESS) {
                    refusals.add("recursion (the call of " + callee + ")", function, "");
                    RefusedCalls.disconnect(call);
                }
                unmeasured = known == null ? callee : unmeasured;
                size += known == null ? 0 : known;
            }
            if (size > LARGEST_KERNEL) {
                throw CompileException.limit("the kernel " + kernel + " has more than " + LARGEST_KERNEL
                        + " instructions once its calls are inlined");
            }
            if (unmeasured == null) {
                sizes.put(path.pop(), size);
                modes.survey(function);
            } else {
                path.push(unmeasured);
            }
        }
    }

    /** Looks through aliases, and refuses the calls that cannot be inlined. */
    private void checkCalls(Function function) {
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (!RefusedCalls.isOfFunction(at)) {
                    continue;
                }
                while (at.callee() instanceof Symbol symbol
                        && symbol.global() instanceof Alias alias
                        && !alias.isIfunc()) {
                    at.setOperand(at.operandCount() - 1, alias.target());
                }
                String cause = RefusedCalls.causeOf(at);
                if (cause != null) {
                    refusals.add(cause, function, "");
                }
            }
        }
    }

    /** The calls that can be inlined. */
    private static List<Instruction> callsOf(Function function) {
        List<Instruction> calls = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (RefusedCalls.isOfFunction(at) && RefusedCalls.causeOf(at) == null) {
                    calls.add(at);
                }
            }
        }
        return calls;
    }
}
