package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.elf.ElfFunctions;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageOutput;
import dev.irmill.pipeline.summary.Figure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The back end of a toolchain. Code sizes and fingerprints come from its object, and other figures from its remarks.
 */
record LlcStage(Toolchain llvm, StageKind kind) implements ToolchainStage {
    private static final String OBJECT = "output.o";
    private static final String CODE_OBJECT = "output.hsaco";
    private static final String ASSEMBLY = "output.s";
    private static final String REMARKS = "remarks.yaml";
    private static final String X86_TRIPLE = "x86_64-unknown-linux-gnu";
    private static final String UNKNOWN_PROCESSOR = "is not a recognized processor";

    /** The figure that an argument of a remark gives. */
    private static final Map<String, String> FIGURES = Map.of(
            "NumStackBytes", "frameSize",
            "NumSpills", Figure.SPILLS.key(),
            "NumFoldedSpills", Figure.SPILLS.key(),
            "NumVGPR", Figure.VGPRS.key(),
            "NumSGPR", Figure.SGPRS.key());

    @Override
    public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
        byte[] optimized = input.bytes();
        String triple = OptStage.tripleOf(optimized);
        Map<ArtifactKind, byte[]> artifacts = new EnumMap<>(ArtifactKind.class);
        try (Workbench bench = new Workbench(llvm, optimized, job)) {
            long start = System.nanoTime();
            if (options.emits(ArtifactKind.ASM)) {
                // Only one run counts, so that a batch which emits both compares with one that does not.
                llc(bench, options, triple, "asm", ASSEMBLY, options.emits(ArtifactKind.OBJ) ? null : log);
                artifacts.put(ArtifactKind.ASM, bench.bytes(ASSEMBLY));
            }
            Map<String, ElfFunctions.Code> code = Map.of();
            if (options.emits(ArtifactKind.OBJ)) {
                llc(bench, options, triple, "obj", OBJECT, log);
                code = ElfFunctions.read(bench.bytes(OBJECT));
                artifacts.put(
                        ArtifactKind.OBJ, bench.bytes(kind == StageKind.BACKEND_AMDGPU ? link(bench, log) : OBJECT));
            }
            // Timing each of llc's passes would cost a quarter more.
            log.addTime(Toolchain.LLC, System.nanoTime() - start);
            enter(code, LlvmRemark.read(bench.text(REMARKS)), log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new StageOutput(null, triple, artifacts);
    }

    /** A GPU's code object has one form. */
    private List<String> placement(CompileOptions options) {
        boolean isX86 = kind != StageKind.BACKEND_AMDGPU;
        List<String> flags = new ArrayList<>();
        flags.add(isX86 && !options.isOn(BatchOption.PIC) ? "-relocation-model=static" : "-relocation-model=pic");
        if (isX86 && options.isOn(BatchOption.FUNCTION_SECTIONS)) {
            flags.add("-function-sections");
        }
        if (isX86 && options.isOn(BatchOption.DATA_SECTIONS)) {
            flags.add("-data-sections");
        }
        return flags;
    }

    private void llc(
            Workbench bench,
            CompileOptions options,
            String triple,
            String type,
            String output,
            @Nullable PassLog counted)
            throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-O" + options.level().effort()));
        arguments.addAll(placement(options));
        if (triple.isEmpty()) {
            arguments.add("-mtriple=" + X86_TRIPLE);
        }
        options.requireNamedProcessor();
        arguments.addAll(OptStage.processor(options));
        if (kind == StageKind.BACKEND_AMDGPU) {
            arguments.add("-pass-remarks-analysis=kernel-resource-usage");
        }
        arguments.add("-pass-remarks-output=" + REMARKS);
        arguments.add("-pass-remarks-filter=^(prologepilog|regalloc|kernel-resource-usage)$");
        arguments.addAll(List.of("-filetype=" + type, Workbench.INPUT, "-o", output));
        String printed = counted == null
                ? bench.run(Toolchain.LLC, arguments)
                : bench.measure(Toolchain.LLC, arguments, counted);
        if (printed.contains(UNKNOWN_PROCESSOR)) {
            throw CompileException.unsupported(
                    "the toolchain " + llvm.name() + " does not know the module's processor");
        }
    }

    /** A GPU runtime loads only a linked code object. */
    private String link(Workbench bench, PassLog log) throws IOException {
        if (!llvm.has(Toolchain.LINKER)) {
            log.warn("the toolchain " + llvm.name() + " has no ld.lld, so its .hsaco files are not linked");
            return OBJECT;
        }
        bench.run(Toolchain.LINKER, List.of("-shared", "--threads=1", OBJECT, "-o", CODE_OBJECT));
        return CODE_OBJECT;
    }

    private static void enter(Map<String, ElfFunctions.Code> code, List<LlvmRemark> remarks, PassLog log) {
        Map<String, SortedMap<String, Long>> figures = new TreeMap<>();
        code.forEach((name, function) -> figuresOf(name, figures).put(Figure.CODE_SIZE.key(), function.size()));
        for (LlvmRemark remark : remarks) {
            // A loop's spills are counted again in its function's remark.
            if (!remark.remark().name().startsWith("Loop")) {
                remark.arguments().forEach((key, value) -> {
                    String figure = FIGURES.get(key);
                    if (figure != null && value.matches("\\d{1,18}")) {
                        figuresOf(remark.function(), figures).merge(figure, Long.parseLong(value), Long::sum);
                    }
                });
            }
        }
        figures.forEach((name, measured) -> {
            ElfFunctions.Code hashes = code.getOrDefault(name, new ElfFunctions.Code(0, 0, 0));
            log.add(new PassEntry(
                    name,
                    Toolchain.LLC,
                    PassEntry.BACK_END,
                    0,
                    0,
                    hashes.fingerprint(),
                    new TreeMap<>(),
                    List.of(),
                    List.of(),
                    measured,
                    hashes.bytesFingerprint()));
        });
    }

    private static SortedMap<String, Long> figuresOf(String function, Map<String, SortedMap<String, Long>> figures) {
        return figures.computeIfAbsent(function, unused -> new TreeMap<>());
    }
}
