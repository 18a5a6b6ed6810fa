package dev.irmill.x86;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.branch.BranchFolder;
import dev.irmill.codegen.demand.ForbiddenCalls;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.layout.AllocaSharing;
import dev.irmill.codegen.layout.BlockLayout;
import dev.irmill.codegen.legalize.Legalizer;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.codegen.object.ObjectEmitter;
import dev.irmill.codegen.regalloc.AllocationChecker;
import dev.irmill.codegen.regalloc.RegisterAllocator;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Names;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.sroa.ScalarReplacement;
import dev.irmill.x86.emit.FunctionEmitter;
import dev.irmill.x86.finish.JumpExpansion;
import dev.irmill.x86.finish.MoveExpansion;
import dev.irmill.x86.finish.RepeatedCompares;
import dev.irmill.x86.finish.TailDuplication;
import dev.irmill.x86.finish.X86BranchTarget;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.frame.FrameLowering;
import dev.irmill.x86.harden.BranchTracking;
import dev.irmill.x86.harden.EntryHooks;
import dev.irmill.x86.harden.RegisterZeroing;
import dev.irmill.x86.harden.StackProtector;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.select.InstructionSelector;
import dev.irmill.x86.select.SelectedFunction;
import dev.irmill.x86.select.X86Legality;
import dev.irmill.x86.settings.ModuleSettings;
import dev.irmill.x86.settings.Subtarget;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/** Takes a run of functions from IR to bytes. All of them go through one step before any goes through the next. */
final class FunctionCompiler {
    private static final String BRANCH_FOLDER = "branch-folder";
    private static final int FOLDING_STEP = PassEntry.BACK_END;
    private static final int LAST_STEP = PassEntry.BACK_END + 1;
    private static final long HASH_MULTIPLIER = 0x100000001b3L;

    /** A function whose registers are allocated. */
    private record Allocated(SelectedFunction selected, RegisterAllocator.Result allocation, FrameLayout frame) {}

    private final List<Function> sources;
    private final CodegenOptions options;
    private final ModuleSettings settings;
    private final Set<X86Backend.Check> checks;
    private final PassLog log;
    private final boolean optimizing;

    /** Shared by all runs of the module. It holds only the functions that were refused. */
    private final Map<Function, Refusals> refused;

    FunctionCompiler(
            List<Function> sources,
            CodegenOptions options,
            ModuleSettings settings,
            Set<X86Backend.Check> checks,
            PassLog log,
            Map<Function, Refusals> refused) {
        this.refused = refused;
        this.sources = sources;
        this.options = options;
        this.settings = settings;
        this.checks = checks;
        this.log = log;
        optimizing = options.level() > 0;
    }

    void compile(ObjectEmitter out) {
        int[] sizes = sources.stream().mapToInt(Function::instructionCount).toArray();
        List<SelectedFunction> selected = new ArrayList<>();
        List<Allocated> allocated = new ArrayList<>();
        BitSet abandoned = new BitSet();
        step("legalize", index -> abandoned.set(index, !attempt(index, this::legalize)));
        step("select", index -> {
            if (!abandoned.get(index)) {
                attempt(index, (source, refusals) -> selected.add(select(source, refusals)));
            }
        });
        if (sources.stream().anyMatch(refused::containsKey)) {
            return;
        }
        step("regalloc", index -> allocated.add(placeValues(selected.get(index))));
        step("block-placement", index -> BlockLayout.run(selected.get(index).function()));
        if (optimizing) {
            step(
                    BRANCH_FOLDER,
                    index -> tidyBranches(
                            selected.get(index).function(), allocated.get(index).frame()));
        }
        step("encode", index -> encode(allocated.get(index), sizes[index], out.begin(sources.get(index))));
    }

    private void step(String name, IntConsumer work) {
        long start = System.nanoTime();
        for (int index = 0; index < sources.size(); index++) {
            try {
                work.accept(index);
            } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError thrown) {
                throw CompileException.during(name, sources.get(index), thrown);
            }
        }
        log.addTime(name, System.nanoTime() - start);
    }

    /** Notes all that the work refuses in a function. Returns whether it came to its end. */
    private boolean attempt(int index, BiConsumer<Function, Refusals> work) {
        Function source = sources.get(index);
        Refusals refusals = Objects.requireNonNullElseGet(refused.get(source), Refusals::new);
        boolean finished = false;
        try {
            work.accept(source, refusals);
            finished = true;
        } catch (CompileException failure) {
            refusals.add(failure);
        } catch (RuntimeException | AssertionError consequence) {
            if (refusals.isEmpty()) {
                throw consequence;
            }
        }
        if (!refusals.isEmpty()) {
            refused.put(source, refusals);
        }
        return finished;
    }

    private void legalize(Function source, Refusals refusals) {
        source.canonicalize();
        if (optimizing) {
            ScalarReplacement.runForMachine(source);
            // Before the legalizer drops the lifetime markers.
            StackProtector protector = StackProtector.of(source);
            AllocaSharing.run(
                    source,
                    (one, other) -> protector == null || protector.exposureOf(one) == protector.exposureOf(other));
        }
        new Legalizer(new X86Legality(source, settings)).run(source, refusals);
        if (settings.hasForbiddenCalls()) {
            ForbiddenCalls.check(source, log);
        }
    }

    private SelectedFunction select(Function source, Refusals refusals) {
        SelectedFunction selected = InstructionSelector.select(source, settings, optimizing, refusals);
        if (checks.contains(X86Backend.Check.WITHOUT_ANNOTATIONS)) {
            selected.function().stripAnnotations();
        }
        return selected;
    }

    private Allocated placeValues(SelectedFunction selected) {
        RegisterAllocator.Result allocation = allocate(selected);
        selected.addressTargets().values().forEach(block -> block.setAddressTaken(true));
        Subtarget subtarget = settings.subtargetOf(selected.function().source());
        MoveExpansion.run(selected.function(), selected.recipes(), subtarget.implicitVectors());
        FrameLayout frame =
                new FrameLayout(selected.function(), selected.frame(), allocation.usedRegisters(), subtarget.hasSse());
        checkFrameSize(selected.function().source(), frame);
        return new Allocated(selected, allocation, frame);
    }

    private void checkFrameSize(Function source, FrameLayout frame) {
        String limit = source.attributes().function().string("warn-stack-size");
        if (limit != null && frame.size() > Long.parseLong(limit)) {
            log.warn("the stack frame of " + source + " has " + frame.size() + " bytes, and its limit is " + limit);
        }
    }

    private void tidyBranches(MachineFunction function, FrameLayout frame) {
        boolean mergedTails = foldBranches(function, frame).tailsMerged() > 0;
        RepeatedCompares.run(function);
        BlockLayout.alignLoops(function);
        // After folding, which would undo it; and returns that folding has just merged are not copied again.
        TailDuplication.run(function, frame.size() <= Long.BYTES && !mergedTails);
    }

    private void encode(Allocated allocated, int before, FunctionCode out) {
        SelectedFunction selected = allocated.selected();
        MachineFunction function = selected.function();
        RegisterZeroing.run(function, settings.subtargetOf(function.source()), allocated.frame());
        if (settings.tracksBranches()) {
            BranchTracking.run(function);
        }
        FrameLowering.run(function, allocated.frame(), optimizing && !selected.returnsTwice());
        EntryHooks.run(function, settings, out);
        JumpExpansion.run(function);
        FunctionEmitter emitter = new FunctionEmitter(function, allocated.frame(), out, options.assembly());
        byte[] code = emitter.emit();
        selected.addressTargets()
                .forEach((block, target) -> out.blockAddress(block, Math.max(0, emitter.offsetOf(target))));
        log.add(entry(function, before, code, allocated.frame(), allocated.allocation()));
    }

    private RegisterAllocator.Result allocate(SelectedFunction selected) {
        MachineFunction function = selected.function();
        Registers registers = new Registers(selected.frame().reservedRegisters());
        AllocationChecker checker = checks.contains(X86Backend.Check.ALLOCATION)
                ? new AllocationChecker(function, registers, selected.recipes())
                : null;
        RegisterAllocator.Result result =
                RegisterAllocator.run(function, registers, selected.recipes(), !selected.returnsTwice());
        if (checker != null) {
            checker.check();
        }
        return result;
    }

    private BranchFolder.Result foldBranches(MachineFunction function, FrameLayout frame) {
        int before = function.size();
        BranchFolder.Result result = BranchFolder.run(function, new X86BranchTarget(function, frame));
        if (result.changed()) {
            long fingerprint = 0;
            for (MachineBlock block : function.blocks()) {
                for (int i = 0; i < block.code().size(); i++) {
                    fingerprint = (fingerprint ^ function.hash(block.code().get(i))) * HASH_MULTIPLIER;
                }
            }
            log.add(new PassEntry(
                    Names.display(function.source().name()),
                    BRANCH_FOLDER,
                    FOLDING_STEP,
                    before,
                    function.size(),
                    fingerprint,
                    result.counts(),
                    List.of(),
                    List.of(),
                    Collections.emptySortedMap()));
        }
        return result;
    }

    private static PassEntry entry(
            MachineFunction function, int before, byte[] code, FrameLayout frame, RegisterAllocator.Result allocation) {
        long fingerprint = code.length;
        for (byte next : code) {
            fingerprint = (fingerprint ^ (next & 0xff)) * HASH_MULTIPLIER;
        }
        SortedMap<String, Long> figures = new TreeMap<>();
        figures.put("codeSize", (long) code.length);
        figures.put("frameSize", (long) frame.size());
        figures.put("spills", (long) allocation.spills());
        figures.put("reloads", (long) allocation.reloads());
        String name = Names.display(function.source().name());
        return new PassEntry(
                name,
                "codegen",
                LAST_STEP,
                before,
                function.size(),
                fingerprint,
                Collections.emptySortedMap(),
                List.of(),
                List.of(),
                figures);
    }
}
