package dev.irmill.x86.settings;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.demand.ForbiddenCalls;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrModule;
import dev.irmill.opt.ipo.TakenAddresses;
import dev.irmill.opt.machine.Subtarget;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What holds for all functions of a module. It is made before any is compiled, and then read from any thread. */
public final class ModuleSettings {
    private static final int ABI_STACK_ALIGNMENT = 16;

    private final Map<AttributeSet, Subtarget> subtargets = new ConcurrentHashMap<>();
    private final String processor;
    private final Linking linking;
    private final boolean tracksBranches;
    private final boolean hasForbiddenCalls;
    private final boolean hasStatepoints;
    private final boolean hasReductions;
    private final int stackAlignment;
    private final @Nullable Constant canary;

    /** Null if no function's code depends on it. */
    private final @Nullable Set<Function> addressTaken;

    public ModuleSettings(IrModule module, CodegenOptions options) {
        processor = options.cpu();
        linking = new Linking(module, options.positionIndependent());
        tracksBranches = module.isFlagOn("cf-protection-branch");
        hasForbiddenCalls = ForbiddenCalls.existIn(module);
        hasStatepoints = module.declares(IntrinsicTrait.STATEPOINT);
        hasReductions = module.declares(IntrinsicTrait.REDUCES);
        String alignment = module.flag("override-stack-alignment");
        boolean overridden = alignment != null && alignment.matches("[1-9][0-9]{0,8}");
        stackAlignment = overridden ? Integer.parseInt(alignment) : ABI_STACK_ALIGNMENT;

        boolean protects = false;
        boolean mindsCallers = tracksBranches;
        for (Function function : module.definitions()) {
            protects |= function.has(Attr.SSP) || function.has(Attr.SSPSTRONG) || function.has(Attr.SSPREQ);
            mindsCallers |= PreservedRegisters.promisedBy(function) != 0;
        }
        canary = protects ? Canary.addressIn(module) : null;
        addressTaken = mindsCallers ? TakenAddresses.in(module) : null;
    }

    public Subtarget subtargetOf(Function function) {
        AttributeSet attributes = function.attributes().function();
        Subtarget subtarget = subtargets.get(attributes);
        if (subtarget == null) {
            subtarget = Subtarget.of(attributes, processor);
            subtargets.put(attributes, subtarget);
        }
        return subtarget;
    }

    public Linking linking() {
        return linking;
    }

    /** Whether the processor is to fault on an indirect branch to anything but {@code endbr64}. */
    public boolean tracksBranches() {
        return tracksBranches;
    }

    public boolean hasReductions() {
        return hasReductions;
    }

    public boolean hasStatepoints() {
        return hasStatepoints;
    }

    public boolean hasForbiddenCalls() {
        return hasForbiddenCalls;
    }

    /** The alignment of the stack at each call. */
    public int stackAlignment() {
        return stackAlignment;
    }

    /** The address of the stack protector's value, for a function that asks for a protector. */
    public Constant canary() {
        return Objects.requireNonNull(canary);
    }

    /** Whether anything but a direct call in this module may enter a function. */
    public boolean isExposed(Function function) {
        return !function.linkage().isLocal() || addressTaken == null || addressTaken.contains(function);
    }

    /** The registers that a function must preserve beyond C's. Our own calls count on none of them. */
    public int extraPreserved(Function function) {
        return isExposed(function) ? PreservedRegisters.promisedBy(function) : 0;
    }
}
