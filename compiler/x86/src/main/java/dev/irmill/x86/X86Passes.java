package dev.irmill.x86;

import static dev.irmill.codegen.pass.MachinePass.checkpoint;
import static dev.irmill.codegen.pass.MachinePass.inOrder;
import static dev.irmill.codegen.pass.MachinePass.lowering;
import static dev.irmill.codegen.pass.MachinePass.optional;
import static dev.irmill.codegen.pass.MachinePass.requested;
import static dev.irmill.codegen.pass.MachinePass.required;

import dev.irmill.codegen.branch.BranchFolder;
import dev.irmill.codegen.demand.ForbiddenCalls;
import dev.irmill.codegen.layout.AllocaSharing;
import dev.irmill.codegen.layout.BlockLayout;
import dev.irmill.codegen.legalize.Legalizer;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.codegen.pass.CodeForm;
import dev.irmill.codegen.pass.MachinePass;
import dev.irmill.codegen.regalloc.AllocationChecker;
import dev.irmill.codegen.regalloc.RegisterAllocator;
import dev.irmill.codegen.variables.Ranges;
import dev.irmill.codegen.variables.VariableTracker;
import dev.irmill.ir.Attr;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.opt.sroa.ScalarReplacement;
import dev.irmill.x86.emit.FunctionEmitter;
import dev.irmill.x86.emit.ModuleAssembly;
import dev.irmill.x86.emit.X86DebugTarget;
import dev.irmill.x86.finish.AvxForms;
import dev.irmill.x86.finish.JumpExpansion;
import dev.irmill.x86.finish.MoveExpansion;
import dev.irmill.x86.finish.PatchRoom;
import dev.irmill.x86.finish.RepeatedCompares;
import dev.irmill.x86.finish.TailDuplication;
import dev.irmill.x86.finish.UpperHalves;
import dev.irmill.x86.finish.X86BranchTarget;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.frame.FrameLowering;
import dev.irmill.x86.harden.BranchTracking;
import dev.irmill.x86.harden.EntryHooks;
import dev.irmill.x86.harden.RegisterZeroing;
import dev.irmill.x86.harden.StackProtector;
import dev.irmill.x86.inline.AssemblyLowering;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.select.InstructionSelector;
import dev.irmill.x86.select.Packing;
import dev.irmill.x86.select.PartialSums;
import dev.irmill.x86.select.SelectedFunction;
import dev.irmill.x86.select.Statepoints;
import dev.irmill.x86.select.X86Legality;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The x86-64 back end's passes, in order. Each comment says why one stands where it does. */
final class X86Passes {
    static final List<MachinePass<X86Unit>> TABLE = List.of(
            required("canonicalize", unit -> unit.source().canonicalize()),
            // Before slots are split, since it turns outputs in memory into stores.
            required("assembly-operands", unit -> AssemblyLowering.run(unit.source(), unit.subtarget, unit.refusals())),
            optional("split-slots", unit -> ScalarReplacement.runForMachine(unit.source())),
            // Before the legalizer drops the lifetime markers.
            optional("stack-coloring", X86Passes::shareAllocas),
            // After the passes on allocas, so that each spilled value keeps a slot of its own.
            requested(
                    "statepoints", unit -> unit.settings().hasStatepoints(), unit -> Statepoints.lower(unit.source())),
            optional("partial-sums", X86Passes::sumPartially),
            optional("pack-vectors", unit -> Packing.run(unit.source(), unit.subtarget)),
            required("legalize", X86Passes::legalize),
            // After the legalizer has dropped unreachable blocks.
            requested("dontcall", unit -> unit.settings().hasForbiddenCalls(), X86Passes::checkCalls),
            lowering("select", CodeForm.VIRTUAL, X86Passes::select),
            lowering("regalloc", CodeForm.ALLOCATED, X86Passes::allocate),
            // Expansion may add a slot, and later passes need each instruction's size, so the frame is laid out here.
            lowering("expand-moves", CodeForm.EXPANDED, X86Passes::expandMoves),
            // After the last move of a wide register is in place.
            requested("vzeroupper", unit -> unit.upperHalves != null, X86Passes::clearUpperHalves),
            required("block-placement", unit -> BlockLayout.run(unit.code())),
            // While each epilogue is still one instruction, so that all blocks unwind alike.
            optional(BranchFolder.NAME, X86Passes::foldBranches).loggedAt(PassEntry.BACK_END),
            optional("repeated-compares", unit -> RepeatedCompares.run(unit.code())),
            optional("align-loops", unit -> BlockLayout.alignLoops(unit.code())),
            // After folding, which would undo it.
            optional("tail-duplication", X86Passes::duplicateTails),
            requested("zero-call-used-regs", unit -> RegisterZeroing.modeOf(unit.source()) != null, X86Passes::zero),
            // When blocks no longer change, and before unwind steps are put at their starts.
            requested(
                    "branch-tracking",
                    unit -> unit.settings().tracksBranches(),
                    unit -> BranchTracking.run(unit.code())),
            // On the final order of the blocks, through which the unwind state runs.
            lowering("prologepilog", CodeForm.LINEAR, X86Passes::lowerFrame),
            // When no pass adds an instruction any more.
            requested("avx-forms", unit -> unit.subtarget.hasAvx(), unit -> AvxForms.run(unit.code())),
            // What one function's assembly defines holds for all after it.
            inOrder(unit -> unit.selected().frame().hasAssembly()),
            required("encode", X86Passes::encode),
            checkpoint("codegen", PassEntry.BACK_END + 1));

    private X86Passes() {}

    private static void shareAllocas(X86Unit unit) {
        StackProtector protector = StackProtector.of(unit.source());
        AllocaSharing.run(
                unit.source(),
                (one, other) -> protector == null || protector.exposureOf(one) == protector.exposureOf(other));
    }

    private static void sumPartially(X86Unit unit) {
        if (unit.settings().hasReductions()) {
            PartialSums.run(unit.source(), unit.subtarget);
        }
    }

    private static void legalize(X86Unit unit) {
        new Legalizer(new X86Legality(unit.source(), unit.settings())).run(unit.source(), unit.refusals());
    }

    private static void checkCalls(X86Unit unit) {
        ForbiddenCalls.check(unit.source(), unit.context.log());
    }

    private static void select(X86Unit unit) {
        unit.setSelected(InstructionSelector.select(
                unit.source(), unit.settings(), unit.isOptimizing(), unit.refusals(), unit.context.ruleWatcher()));
    }

    private static void allocate(X86Unit unit) {
        SelectedFunction selected = unit.selected();
        Registers registers = new Registers(selected.frame().reservedRegisters(), unit.subtarget.maskLanes() > 0);
        unit.upperHalves = clearsUpperHalves(unit) ? new UpperHalves(unit.code()) : null;
        AllocationChecker checker =
                unit.context.verifies() ? new AllocationChecker(unit.code(), registers, selected.recipes()) : null;
        VariableTracker variables = selected.variables();
        if (variables != null) {
            variables.beforeAllocation(unit.code(), registers, selected.recipes());
        }
        unit.setAllocation(RegisterAllocator.run(unit.code(), registers, selected.recipes(), !selected.returnsTwice()));
        if (variables != null) {
            variables.afterAllocation(unit.code());
        }
        if (checker != null) {
            checker.check();
        }
        selected.addressTargets().values().forEach(block -> block.setAddressTaken(true));
    }

    /** A function that preserves the vector registers gives back whatever its caller had in them. */
    private static boolean clearsUpperHalves(X86Unit unit) {
        return unit.subtarget.hasAvx() && (unit.selected().frame().extraPreserved() & Registers.ALL_SSE) == 0;
    }

    private static void clearUpperHalves(X86Unit unit) {
        Objects.requireNonNull(unit.upperHalves).clear();
    }

    private static void expandMoves(X86Unit unit) {
        MoveExpansion.run(unit.code(), unit.selected().recipes(), unit.subtarget.implicitVectors());
        boolean naked = unit.source().has(Attr.NAKED);
        int used = naked ? 0 : (int) unit.allocation().usedRegisters();
        FrameLayout frame = new FrameLayout(unit.code(), unit.selected().frame(), used, unit.subtarget.hasSse());
        if (naked && frame.size() > 0) {
            throw CompileException.unsupported("a naked function that needs a frame", unit.source());
        }
        unit.setFrame(frame);
        String limit = unit.source().attributes().function().string("warn-stack-size");
        if (limit != null && frame.size() > Long.parseLong(limit)) {
            String size = "the stack frame of " + unit.source() + " has " + frame.size() + " bytes";
            unit.context.log().warn(size + ", and its limit is " + limit);
        }
    }

    private static void foldBranches(X86Unit unit) {
        BranchFolder.Result result = BranchFolder.run(unit.code(), new X86BranchTarget(unit.code(), unit.frame()));
        unit.mergedTails = result.tailsMerged() > 0;
        if (result.changed()) {
            unit.report(result.counts());
        }
    }

    /** Returns that folding has just merged are not copied again. */
    private static void duplicateTails(X86Unit unit) {
        TailDuplication.run(
                unit.code(),
                unit.frame().size() <= Long.BYTES
                        && !unit.mergedTails
                        && !unit.source().prefersSize());
    }

    private static void zero(X86Unit unit) {
        RegisterZeroing.run(unit.code(), unit.subtarget, unit.frame());
    }

    private static void lowerFrame(X86Unit unit) {
        FrameLowering.run(
                unit.code(),
                unit.frame(),
                unit.isOptimizing() && !unit.selected().returnsTwice());
        EntryHooks.run(unit.code(), unit.settings(), unit.out());
        JumpExpansion.run(unit.code());
        if (unit.settings().hasStatepoints()) {
            PatchRoom.run(unit.code());
        }
    }

    private static void encode(X86Unit unit) {
        FunctionCode out = unit.out();
        if (unit.source().prefersSize()) {
            out.setAlignment(1);
        }
        ModuleAssembly assembly = unit.selected().frame().hasAssembly() ? unit.context.assembly() : null;
        FunctionEmitter emitter = new FunctionEmitter(
                unit.code(), unit.frame(), out, unit.context.options().assembly(), assembly);
        VariableTracker variables = unit.selected().variables();
        Ranges ranges = variables == null
                ? null
                : variables.beforeEncoding(unit.code(), new X86DebugTarget(unit.code(), unit.frame()));
        byte[] bytes = emitter.emit();
        if (ranges != null) {
            emitter.describeTo(ranges);
        }
        unit.selected()
                .addressTargets()
                .forEach((block, target) -> out.blockAddress(block, Math.max(0, emitter.offsetOf(target))));
        unit.setBytes(bytes);

        SortedMap<String, Long> figures = new TreeMap<>();
        figures.put("codeSize", (long) bytes.length);
        figures.put("frameSize", (long) unit.frame().size());
        figures.put("spills", (long) unit.allocation().spills());
        figures.put("reloads", (long) unit.allocation().reloads());
        unit.measure(figures);
    }
}
