package dev.irmill.x86.select;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.variables.VariableTracker;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.frame.Exposure;
import dev.irmill.x86.harden.ProfilerCalls;
import dev.irmill.x86.harden.RegisterZeroing;
import dev.irmill.x86.harden.StackProtector;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.settings.ModuleSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks a legalized function backward, and hands each instruction that is needed to the selector for its kind. */
public final class InstructionSelector {
    private final Selection selection;
    private final TailCalls tailCalls;
    private final boolean oneComputedJump;
    private final Values values;
    private final Extensions extensions;
    private final Addresses addresses;
    private final Accesses accesses;
    private final X87Selector x87;
    private final Conditions conditions;
    private final Divisions divisions;
    private final ByteAssembly bytes;
    private final RuleSelector rules;
    private final EntrySelector entry;
    private final CallSelector calls;
    private final SystemSelector system;
    private final Edges edges;
    private final ControlSelector control;
    private final Emitter out;

    private InstructionSelector(
            Selection selection, TailCalls tailCalls, boolean oneComputedJump, Map<Instruction, Exposure> exposures) {
        this.selection = selection;
        this.tailCalls = tailCalls;
        this.oneComputedJump = oneComputedJump;
        out = selection.out;
        values = new Values(selection);
        extensions = new Extensions(selection, values);
        addresses = new Addresses(selection, values, extensions);
        accesses = new Accesses(selection, values, addresses);
        x87 = new X87Selector(selection, values, addresses, extensions);
        rules = new RuleSelector(selection, values, extensions, addresses, accesses, x87);
        conditions = rules.conditions;
        divisions = new Divisions(selection, values, extensions);
        bytes = new ByteAssembly(selection, addresses);
        entry = new EntrySelector(selection, values, addresses, tailCalls.hasMandatory());
        calls = new CallSelector(selection, values, extensions, accesses, x87);
        system = new SystemSelector(selection, values, addresses, extensions, entry, exposures);
        edges = new Edges(selection, values);
        control = new ControlSelector(selection, values, conditions, calls, edges);
    }

    public static SelectedFunction select(
            Function function,
            ModuleSettings settings,
            boolean optimizing,
            Refusals refusals,
            Consumer<Rule> ruleWatcher) {
        Preparation preparation = new Preparation(function);
        if (settings.linking().hasThreadLocals()) {
            preparation.exposeThreadLocals();
        }
        boolean oneComputedJump = preparation.prepareComputedJumps();
        ProfilerCalls.insert(function);
        StackProtector protector = StackProtector.of(function);
        Map<Instruction, Exposure> exposures = protector == null ? Map.of() : protector.protect(settings.canary());
        TailCalls tailCalls = new TailCalls(function, optimizing && settings.extraPreserved(function) == 0);
        tailCalls.expose();
        preparation.sinkSteps();
        if (!optimizing) {
            preparation.keepDynamicAddresses();
        }
        function.renumber();
        Selection selection = new Selection(function, settings, refusals, ruleWatcher);
        VariableTracker variables = VariableTracker.beforeSelection(function);
        SelectedFunction selected =
                new InstructionSelector(selection, tailCalls, oneComputedJump, exposures).run(variables);
        checkUnits(selection);
        selection.assembly.forEach(needed -> needed.check(selection));
        return selected;
    }

    /** Refuses code that came out needing what the function may not use, or what it could not give back. */
    private static void checkUnits(Selection selection) {
        Subtarget subtarget = selection.subtarget;
        MachineFunction function = selection.function;
        for (int register = 0; register < function.registerCount() && !subtarget.hasSse(); register++) {
            if (function.registerClass(register) != Registers.GENERAL) {
                throw selection.unsupported("floating point in a function without SSE2");
            }
        }
        if (!subtarget.x87() && Op.anyNeeds(function, Feature.X87)) {
            throw selection.unsupported("x86_fp80 or a rounding mode in a function without x87");
        }
        boolean keepsAll = selection.source.attributes().function().string("no_caller_saved_registers") != null;
        if (keepsAll && selection.frame.extraPreserved() != 0 && subtarget.has(Feature.AVX512F)) {
            throw selection.unsupported("\"no_caller_saved_registers\" in a function with AVX-512");
        }
        if (selection.frame.losesPointerWhenUnwinding()) {
            throw selection.unsupported("an invoke whose callee does not preserve the frame's pointer");
        }
        RegisterZeroing.check(selection.source, subtarget);
    }

    private SelectedFunction run(@Nullable VariableTracker variables) {
        List<Block> order = selection.loops.nestedOrder();
        bindSlots();
        for (Block block : order) {
            bindParameters(block);
        }
        List<MachineBlock> blocks = new ArrayList<>(order.size() + 4);
        for (int i = order.size() - 1; i >= 0; i--) {
            selectBlock(order.get(i));
            for (int added = edges.added().size() - 1; added >= 0; added--) {
                blocks.add(edges.added().get(added));
            }
            blocks.add(selection.head(order.get(i)));
        }
        Collections.reverse(blocks);
        MachineBlock first = blocks.get(0);
        blocks.removeIf(block -> block != first && block.predecessors().isEmpty());
        selection.function.setBlocks(blocks);
        Map<Block, MachineBlock> addressTargets = new LinkedHashMap<>();
        for (Block block : order) {
            if (block.isAddressTaken()) {
                addressTargets.put(block, control.addressTarget(block));
            }
        }
        if (variables != null && selection.refusals.isEmpty()) {
            variables.afterSelection(new ValueHomes(selection, values, entry));
        }
        return new SelectedFunction(
                selection.function,
                selection.recipes,
                selection.frame,
                addressTargets,
                tailCalls.returnsTwice(),
                variables);
    }

    private void bindSlots() {
        for (Instruction at = selection.source.entry().first(); at != null; at = at.next()) {
            if (at.opcode() == Opcode.ALLOCA && SystemSelector.isSlot(at) && !at.isUnused()) {
                values.bindSlot(at, system.newSlot(at));
            }
        }
    }

    private void bindParameters(Block block) {
        MachineBlock head = selection.head(block);
        if (!block.hasPhis()) {
            return;
        }
        IntList parameters = new IntList();
        for (Instruction phi = block.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            if (!phi.isUnused()) {
                parameters.add(values.register(phi));
            }
        }
        head.setParameters(parameters.toArray());
    }

    /** Each instruction's code is written forward and then reversed, and at the end the whole block is. */
    private void selectBlock(Block block) {
        IntList code = selection.head(block).code();
        out.appendTo(code);
        Instruction next = selectOrRefuseTerminator(block.terminator());
        out.appendTo(code);
        code.reverseFrom(0);
        for (Instruction at = next; at != null && at.opcode() != Opcode.PHI; at = at.previous()) {
            if (values.isNeeded(at) || !Folding.isRemovable(at)) {
                int start = code.size();
                selection.setRoot(at);
                selectOrRefuse(at, start);
                code.reverseFrom(start);
            }
        }
        if (block.isEntry()) {
            int start = code.size();
            out.begin(null);
            entry.receive();
            code.reverseFrom(start);
        }
        code.reverseFrom(0);
    }

    /** A refusal leaves the code incomplete, and the walk goes on only to find more of them. */
    private void selectOrRefuse(Instruction at, int start) {
        try {
            deliver(at, start, select(at));
        } catch (CompileException refusal) {
            selection.refusals.add(refusal);
        }
    }

    private @Nullable Instruction selectOrRefuseTerminator(Instruction terminator) {
        try {
            return selectTerminator(terminator);
        } catch (CompileException refusal) {
            selection.refusals.add(refusal);
            return selection.root().previous();
        }
    }

    /** Puts what a selector returned, and a flag that it left, into the registers that users asked for. */
    private void deliver(Instruction instruction, int start, int register) {
        if (register == Values.NONE) {
            return;
        }
        int result = values.requestedPart(instruction, 0);
        if (result != Values.NONE) {
            out.deliver(start, register, result);
        }
        Condition flag = instruction.type().isAggregate() ? Conditions.flagOf(instruction) : null;
        if (flag != null && values.requestedPart(instruction, 1) != Values.NONE) {
            out.deliver(start, out.materialize(flag), values.requestedPart(instruction, 1));
        }
    }

    /** Returns the instruction to go on with. */
    private @Nullable Instruction selectTerminator(Instruction terminator) {
        selection.setRoot(terminator);
        edges.begin(terminator);
        switch (terminator.opcode()) {
            case RET -> {
                Instruction call = tailCalls.endingIn(terminator);
                if (call != null) {
                    selection.setRoot(call);
                    calls.tailCall(call, entry);
                    return call.previous();
                }
                calls.ret(terminator);
            }
            case BR -> edges.jump(selection.head(terminator.successor(0)));
            case COND_BR -> control.conditionalBranch(terminator);
            case SWITCH -> new SwitchSelector(selection, values, extensions, edges, terminator).select();
            case INDIRECT_BR -> control.indirectBranch(terminator, oneComputedJump);
            case INVOKE -> {
                if (terminator.intrinsic() != Intrinsic.NONE) {
                    throw selection.unsupported("an invoke of an intrinsic");
                }
                if (terminator.callee() instanceof InlineAsm) {
                    new AssemblySelector(selection, values, addresses, x87, terminator).selectBranch(edges);
                } else {
                    control.invoke(terminator);
                }
            }
            case CALL_BR -> new AssemblySelector(selection, values, addresses, x87, terminator).selectBranch(edges);
            case UNREACHABLE -> control.unreachable(terminator);
            default -> throw selection.unsupported(terminator.opcode().keyword());
        }
        return terminator.previous();
    }

    /** Returns the register of the result, or {@link Values#NONE} if there is none or it is in place already. */
    private int select(Instruction at) {
        int assembled = (at.is(Opcode.OR) && at.type().isInt()) ? bytes.select(at) : Values.NONE;
        if (assembled != Values.NONE) {
            return assembled;
        }
        Source plan = rules.plan(at);
        if (plan != null) {
            return rules.emit(at, plan);
        }
        switch (at.opcode()) {
            case STORE -> {
                if (X87Selector.isExtended(at.accessType())) {
                    x87.store(at);
                } else {
                    accesses.store(at);
                }
            }
            case FENCE -> accesses.fence(at);
            case LANDING_PAD -> control.landingPad(at);
            case CALL -> {
                return selectCall(at);
            }
            default -> {
                return selectValue(at);
            }
        }
        return Values.NONE;
    }

    private int selectValue(Instruction at) {
        Type type = at.type();
        return switch (at.opcode()) {
            case LOAD -> X87Selector.isExtended(type) ? x87.load(at) : accesses.load(at);
            case GEP -> addresses.compute(at);
            case ALLOCA -> system.allocate(at);
            case CMPXCHG -> accesses.compareAndExchange(at);
            case ATOMIC_RMW -> accesses.readModifyWrite(at);
            case UDIV, SDIV, UREM, SREM -> divisions.select(at);
            case ICMP, FCMP -> out.materialize(conditions.compare(at));
            default -> selectExtended(at);
        };
    }

    private int selectExtended(Instruction at) {
        Opcode opcode = at.opcode();
        boolean extended =
                opcode.isPure() && (X87Selector.isExtended(at.operand(0).type()) || X87Selector.isExtended(at.type()));
        if (!extended || at.type().isAggregate()) {
            throw selection.unsupported(opcode.keyword());
        }
        if (opcode == Opcode.FNEG) {
            return x87.unary(Op.FCHS, at.operand(0));
        }
        return opcode.isCast() ? x87.cast(at) : x87.binary(at);
    }

    private int selectCall(Instruction call) {
        if (call.callee() instanceof InlineAsm) {
            new AssemblySelector(selection, values, addresses, x87, call).select();
            return Values.NONE;
        }
        if (call.intrinsic() == Intrinsic.NONE) {
            calls.takeResults(call, calls.call(call, null));
            return Values.NONE;
        }
        if (X87Selector.selects(call)) {
            return x87.unary(call.intrinsic() == Intrinsic.FABS ? Op.FABS : Op.FSQRT, call.operand(0));
        }
        if (SystemSelector.selects(call)) {
            return system.select(call);
        }
        throw selection.unsupported(call.callee().toString());
    }
}
