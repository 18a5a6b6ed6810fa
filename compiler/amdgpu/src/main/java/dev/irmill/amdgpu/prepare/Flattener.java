package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.flow.ModeSwitches;
import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.ir.Alias;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.opt.ipo.CallInliner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Inlines every call that a kernel makes, so that there is no calling convention and no call stack. */
public final class Flattener {
    private static final long LARGEST_KERNEL = 1_000_000;
    private static final long IN_PROGRESS = -1;

    private final Job job;

    /** The instructions of each function once all its calls are inlined. */
    private final Map<Function, Long> sizes = new HashMap<>();

    /** The functions whose results may depend on the denormal mode, through their calls too. */
    private final Set<Function> withFloats = new HashSet<>();

    public Flattener(Job job) {
        this.job = job;
    }

    /** Returns whether there was anything to inline. */
    public boolean flatten(Function kernel) {
        measure(kernel);
        int denormals = FloatMode.of(kernel).denormals();
        boolean changed = false;
        for (List<Instruction> calls = callsOf(kernel); !calls.isEmpty(); calls = callsOf(kernel)) {
            if (ModeSwitches.encloseAll(kernel, denormals, this::modeFor)) {
                shieldFromOptimizer(kernel);
            }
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

    /** A function keeps its way with subnormal numbers when it is inlined, unless it has no use for one. */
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
                                ? withFloats.contains(at.calledFunction())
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

    /** Walks the call graph, and refuses recursion and a result that is too large before any work is done. */
    private void measure(Function kernel) {
        Deque<Function> path = new ArrayDeque<>(List.of(kernel));
        while (!path.isEmpty()) {
            Function function = path.element();
            sizes.put(function, IN_PROGRESS);
            long size = function.instructionCount();
            Function unmeasured = null;
            for (Instruction call : callsOf(function)) {
                Function callee = Objects.requireNonNull(call.calledFunction());
                Long known = sizes.get(callee);
                if (known != null && known == IN_PROGRESS) {
                    throw CompileException.unsupported("recursion (the call of " + callee + ")", function);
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
                if (computesWithFloats(function)) {
                    withFloats.add(function);
                }
            } else {
                path.push(unmeasured);
            }
        }
    }

    /** The calls of defined functions. Any other that is not of an intrinsic is refused. */
    private static List<Instruction> callsOf(Function function) {
        List<Instruction> calls = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (at.opcode().isCall() && at.intrinsic() == Intrinsic.NONE) {
                    check(at);
                    calls.add(at);
                }
            }
        }
        return calls;
    }

    private static void check(Instruction call) {
        while (call.callee() instanceof Symbol symbol && symbol.global() instanceof Alias alias) {
            call.setOperand(call.operandCount() - 1, alias.target());
        }
        Function callee = call.calledFunction();
        String refused = null;
        if (!call.is(Opcode.CALL)) {
            refused = call.opcode().keyword();
        } else if (call.callee() instanceof InlineAsm) {
            refused = "inline assembly";
        } else if (callee == null) {
            refused = call.callee() instanceof Symbol
                    ? "a call of " + call.callee() + " with another signature"
                    : "an indirect call";
        } else if (callee.isDeclaration()) {
            refused = "a call of the undefined function " + callee;
        } else if (callee.type().isVarArgs()) {
            refused = "a call of the variadic function " + callee;
        }
        if (refused != null) {
            throw CompileException.unsupported(refused, call.function());
        }
    }
}
