package dev.irmill.x86;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.branch.BranchFolder;
import dev.irmill.codegen.layout.AllocaSharing;
import dev.irmill.codegen.layout.BlockLayout;
import dev.irmill.codegen.legalize.Legalizer;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.codegen.regalloc.AllocationChecker;
import dev.irmill.codegen.regalloc.RegisterAllocator;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Names;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.x86.emit.FunctionEmitter;
import dev.irmill.x86.finish.JumpExpansion;
import dev.irmill.x86.finish.MoveExpansion;
import dev.irmill.x86.finish.RepeatedCompares;
import dev.irmill.x86.finish.TailDuplication;
import dev.irmill.x86.finish.X86BranchTarget;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.frame.FrameLowering;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.select.InstructionSelector;
import dev.irmill.x86.select.Linking;
import dev.irmill.x86.select.SelectedFunction;
import dev.irmill.x86.select.X86Legality;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Takes one function from IR to bytes. */
final class FunctionCompiler {
    private static final int FOLDING_STEP = PassEntry.BACK_END;
    private static final int LAST_STEP = PassEntry.BACK_END + 1;

    private static final long HASH_MULTIPLIER = 0x100000001b3L;

    private final Function source;
    private final CodegenOptions options;
    private final Set<X86Backend.Check> checks;
    private final PassLog log;
    private final boolean optimizing;
    private String step = "legalize";
    private long stepStart = System.nanoTime();

    FunctionCompiler(Function source, CodegenOptions options, Set<X86Backend.Check> checks, PassLog log) {
        this.source = source;
        this.options = options;
        this.checks = checks;
        this.log = log;
        optimizing = options.level() > 0;
    }

    void compile(Linking linking, FunctionCode out) {
        try {
            runSteps(linking, out);
        } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError thrown) {
            throw CompileException.during(step, source, thrown);
        }
    }

    private void runSteps(Linking linking, FunctionCode out) {
        int before = source.instructionCount();
        if (optimizing) {
            AllocaSharing.run(source); // before the legalizer drops the lifetime markers
        }
        new Legalizer(new X86Legality(source)).run(source);

        begin("select");
        SelectedFunction selected = InstructionSelector.select(source, linking, optimizing);
        MachineFunction function = selected.function();
        if (checks.contains(X86Backend.Check.WITHOUT_ANNOTATIONS)) {
            function.stripAnnotations();
        }

        begin("regalloc");
        RegisterAllocator.Result allocation = allocate(selected);
        selected.addressTargets().values().forEach(block -> block.setAddressTaken(true));
        MoveExpansion.run(function, selected.recipes());
        FrameLayout frame = new FrameLayout(function, selected.frame(), allocation.usedRegisters());

        begin("block-placement");
        BlockLayout.run(function);
        if (optimizing) {
            begin("branch-folder");
            boolean mergedTails = foldBranches(function, frame).tailsMerged() > 0;
            RepeatedCompares.run(function);
            BlockLayout.alignLoops(function);
            // After folding, which would undo it; and returns that folding has just merged are not copied again.
            TailDuplication.run(function, frame.size() <= Long.BYTES && !mergedTails);
        }

        begin("encode");
        FrameLowering.run(function, frame, optimizing && !selected.returnsTwice());
        JumpExpansion.run(function);
        FunctionEmitter emitter = new FunctionEmitter(function, frame, out, options.assembly());
        byte[] code = emitter.emit();
        selected.addressTargets()
                .forEach((block, target) -> out.blockAddress(block, Math.max(0, emitter.offsetOf(target))));
        log.add(entry(before, function.size(), code, frame, allocation));
        begin("");
    }

    private RegisterAllocator.Result allocate(SelectedFunction selected) {
        MachineFunction function = selected.function();
        Registers registers = new Registers(selected.frame().hasFramePointer());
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
                    Names.display(source.name()),
                    step,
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

    private void begin(String next) {
        long now = System.nanoTime();
        log.addTime(step, now - stepStart);
        step = next;
        stepStart = now;
    }

    private PassEntry entry(
            int before, int after, byte[] code, FrameLayout frame, RegisterAllocator.Result allocation) {
        long fingerprint = code.length;
        for (byte next : code) {
            fingerprint = (fingerprint ^ (next & 0xff)) * HASH_MULTIPLIER;
        }
        SortedMap<String, Long> figures = new TreeMap<>();
        figures.put("codeSize", (long) code.length);
        figures.put("frameSize", (long) frame.size());
        figures.put("spills", (long) allocation.spills());
        figures.put("reloads", (long) allocation.reloads());
        String name = Names.display(source.name());
        return new PassEntry(
                name,
                "codegen",
                LAST_STEP,
                before,
                after,
                fingerprint,
                Collections.emptySortedMap(),
                List.of(),
                List.of(),
                figures);
    }
}
