package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Alias;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.opt.ipo.CallInliner;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Inlines calls, which on a GPU cost registers and hide address spaces. A function stays if it is recursive or its
 * address is taken; and, where the module lets it, if it is {@code noinline} or its copies would be very large.
 *
 * <p>A function that stays is compiled once for all kernels, so they must agree on the floating-point mode, and on the
 * addresses of its variables in LDS.
 */
public final class Flattener {
    private static final long LARGEST_FUNCTION = 1_000_000;

    /** A function stays if it has more instructions than the first, and all its copies more than the second. */
    private static final long LARGE = 1000;

    private static final long TOO_MANY_COPIES = 40_000;
    private static final long IN_PROGRESS = -1;

    private final IrModule module;
    private final Job job;
    private final Refusals refusals;
    private final int denormals;

    /** Why no function can be shared among the kernels; null if one can. */
    private final @Nullable String disagreement;

    /** Whether some function switches the mode, which a function that it calls would have to inherit. */
    private final boolean mixesModes;

    /** The instructions of each function once its calls are inlined. */
    private final Map<Function, Long> sizes = new HashMap<>();

    private final Set<Function> staying = new LinkedHashSet<>();

    /** The functions that, through their calls too, ask where the LDS of their own kernel ends. */
    private final Set<Function> usingLaunchLds = new HashSet<>();

    /** Those at either end of a {@code musttail} call, which only inlining can honour. */
    private final Set<Function> inTailCalls = new HashSet<>();

    private final Deque<Function> roots = new ArrayDeque<>();
    private final Set<Constant> searched = new HashSet<>();
    private final Map<Function, Integer> callCounts = new HashMap<>();
    private final CalleeModes modes = new CalleeModes();

    private Flattener(IrModule module, Collection<KernelSettings> kernels, Job job, Refusals refusals) {
        this.module = module;
        this.job = job;
        this.refusals = refusals;
        this.denormals = kernels.stream()
                .mapToInt(settings -> settings.mode().denormals())
                .findFirst()
                .orElse(FloatMode.KEEP_ALL);
        this.mixesModes = module.definitions().stream()
                .anyMatch(function -> FloatMode.denormalsOf(function, denormals) != denormals);
        if (kernels.stream().map(KernelSettings::mode).distinct().count() > 1) {
            disagreement = "kernels in different floating-point modes";
        } else if (kernels.stream().map(KernelSettings::reservedLds).anyMatch(bytes -> bytes > 0)) {
            disagreement = "LDS that an earlier tool has laid out";
        } else {
            disagreement = null;
        }
    }

    /** Deletes the bodies of the functions that do not stay. Returns whether anything was inlined. */
    public static boolean run(IrModule module, Map<Function, KernelSettings> kernels, Job job, Refusals refusals) {
        Flattener pass = new Flattener(module, kernels.values(), job, refusals);
        pass.roots.addAll(kernels.keySet());
        pass.decide();
        boolean changed = false;
        for (Function function : module.definitions()) {
            if (kernels.containsKey(function) || pass.staying.contains(function)) {
                changed |= pass.flatten(function);
            }
        }
        for (Function function : module.definitions()) {
            if (!kernels.containsKey(function) && !pass.staying.contains(function)) {
                function.deleteBody();
            }
        }
        return changed;
    }

    private void decide() {
        for (Function function : module.definitions()) {
            Callees.callsIn(function).forEach(this::count);
        }
        for (GlobalVariable variable : module.variables()) {
            Constant initializer = variable.initializer();
            if (initializer != null && !variable.name().startsWith("llvm.") && !roots.isEmpty()) {
                findFunctions(initializer);
            }
        }
        while (!roots.isEmpty()) {
            Function root = roots.pop();
            if (!sizes.containsKey(root)) {
                measure(root);
            }
        }
        for (Function function : staying) {
            String obstacle = obstacleTo(function);
            if (obstacle != null) {
                refusals.add("recursion or a function pointer together with " + obstacle, function, "");
            }
        }
    }

    private void count(Instruction call) {
        Function callee = call.calledFunction();
        if (callee != null) {
            callCounts.merge(callee, 1, Integer::sum);
        }
        if (callee != null && call.has(Flags.MUST_TAIL)) {
            inTailCalls.addAll(List.of(callee, call.function()));
        }
    }

    private @Nullable String obstacleTo(Function function) {
        if (disagreement != null) {
            return disagreement;
        }
        if (function.type().isVarArgs()) {
            return "variable arguments";
        }
        if (usingLaunchLds.contains(function)) {
            return "LDS that is sized at launch";
        }
        return modes.fits(function, denormals) ? null : "a floating-point mode that is not the kernels'";
    }

    private void findFunctions(Constant constant) {
        if (constant instanceof Symbol symbol && symbol.global() instanceof Function function) {
            if (!function.isDeclaration() && !Kernels.isKernel(function) && staying.add(function)) {
                roots.add(function);
            }
        } else if (constant instanceof Symbol symbol && symbol.global() instanceof Alias alias) {
            findFunctions(alias.target());
        } else if (!constant.operands().isEmpty() && searched.add(constant)) {
            constant.operands().forEach(this::findFunctions);
        }
    }

    private boolean flatten(Function function) {
        int mode = Kernels.isKernel(function) ? FloatMode.denormalsOf(function, FloatMode.KEEP_ALL) : denormals;
        boolean changed = false;
        for (List<Instruction> calls = toInline(function); !calls.isEmpty(); calls = toInline(function)) {
            modes.encloseCalls(function, mode);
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

    /** Walks the call graph. It breaks each cycle, and refuses a result that is too large before any work is done. */
    private void measure(Function root) {
        Deque<Function> path = new ArrayDeque<>(List.of(root));
        while (!path.isEmpty()) {
            Function function = path.element();
            if (sizes.put(function, IN_PROGRESS) == null) {
                check(function);
            }
            long size = function.instructionCount();
            Function unmeasured = null;
            for (Instruction call : directCalls(function)) {
                Function callee = Objects.requireNonNull(call.calledFunction());
                Long known = sizes.get(callee);
                if (known != null && known == IN_PROGRESS) {
                    breakCycle(call, callee);
                }
                unmeasured = known == null ? callee : unmeasured;
                size += known == null || staying.contains(callee) ? 0 : known;
                if (usingLaunchLds.contains(callee)) {
                    usingLaunchLds.add(function);
                }
            }
            if (size > LARGEST_FUNCTION) {
                throw CompileException.limit(
                        function + " has more than " + LARGEST_FUNCTION + " instructions once its calls are inlined");
            }
            if (unmeasured == null) {
                finish(path.pop(), size);
            } else {
                path.push(unmeasured);
            }
        }
    }

    private void breakCycle(Instruction call, Function callee) {
        if (Kernels.isKernel(callee)) {
            refusals.add("a recursive call of the kernel " + callee, call.function(), "");
            RefusedCalls.disconnect(call);
        } else {
            staying.add(callee);
        }
    }

    private void finish(Function function, long size) {
        sizes.put(function, size);
        modes.survey(function);
        int copies = callCounts.getOrDefault(function, 0);
        boolean wanted = function.has(Attr.NOINLINE) || (size > LARGE && copies > 1 && size * copies > TOO_MANY_COPIES);
        if (wanted && !function.has(Attr.ALWAYSINLINE) && mayStay(function)) {
            staying.add(function);
        }
    }

    private boolean mayStay(Function function) {
        Type result = function.type().result();

        boolean fewResults = result.isVoid() || piecesOf(result) <= Convention.RESULT_REGISTERS;
        return !Kernels.isKernel(function)
                && obstacleTo(function) == null
                && !mixesModes
                && fewResults
                && !inTailCalls.contains(function);
    }

    /** No fewer than the registers that a value is passed in. */
    private long piecesOf(Type type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream().mapToLong(this::piecesOf).sum();
        }
        if (type.isAggregate() || type.isVector()) {
            return type.elementCount() * piecesOf(type.elementAt(0));
        }
        return DataLayout.alignUp(module.layout().allocSize(type), Integer.BYTES) / Integer.BYTES;
    }

    /** Looks through aliases, refuses the calls that cannot be made, and finds the functions whose address is taken. */
    private void check(Function function) {
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (Callees.isCall(at)) {
                    checkCall(at);
                }
                Function callee = at.calledFunction();
                if (callee != null && callee.name().equals("llvm.amdgcn.groupstaticsize")) {
                    usingLaunchLds.add(function);
                }
                for (int i = 0; i < at.operandCount() - (at.opcode().isCall() ? 1 : 0); i++) {
                    if (at.operand(i) instanceof Constant constant) {
                        findFunctions(constant);
                        if (namesLaunchLds(constant)) {
                            usingLaunchLds.add(function);
                        }
                    }
                }
            }
        }
    }

    private static boolean namesLaunchLds(Constant constant) {
        if (constant instanceof Symbol symbol) {
            return symbol.addressSpace() == Space.LDS_ADDRESS_SPACE
                    && symbol.global().isDeclaration();
        }
        return constant instanceof ConstantExpr && constant.operands().stream().anyMatch(Flattener::namesLaunchLds);
    }

    private void checkCall(Instruction call) {
        while (call.callee() instanceof Symbol symbol && symbol.global() instanceof Alias alias && !alias.isIfunc()) {
            call.setOperand(call.operandCount() - 1, alias.target());
        }
        String cause = RefusedCalls.causeOf(call);
        if (cause != null) {
            refusals.add(cause, call.function(), "");
        }
    }

    private static List<Instruction> directCalls(Function function) {
        List<Instruction> calls = Callees.callsIn(function);
        calls.removeIf(call -> call.calledFunction() == null || RefusedCalls.causeOf(call) != null);
        return calls;
    }

    private List<Instruction> toInline(Function function) {
        List<Instruction> calls = directCalls(function);
        calls.removeIf(call -> staying.contains(call.calledFunction()));
        return calls;
    }
}
