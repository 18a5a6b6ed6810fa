package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.Fingerprint;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.Remark;
import dev.irmill.opt.Level;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.stage.Builds;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageModules;
import dev.irmill.pipeline.stage.StageOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The mid-end of a toolchain. irmill's reader looks at the module before and after, so that functions have the same
 * sizes and fingerprints as in its own logs; if it cannot read them, only those are missing.
 */
record OptStage(Toolchain llvm, Limits limits) implements ToolchainStage {
    private static final String OUTPUT = "output.ll";
    private static final String REMARKS = "remarks.yaml";

    /** LICM and GVN remark on every load that they leave alone, which would triple the log and slow them down. */
    private static final String REMARKING_PASSES = "^(inline|loop-.*|slp-vectorizer)$";

    /** Remarks stand at the first step with the function as it came in, and all of opt's effect at the second. */
    private static final int REMARK_STEP = 1;

    private static final int RESULT_STEP = 2;
    private static final Pattern TRIPLE = Pattern.compile("(?m)^target triple = \"([^\"]*)\"");

    /** The triple follows the module's id, its file name and its layout. */
    private static final int HEADER_BYTES = 16 << 10;

    @Override
    public StageKind kind() {
        return StageKind.MIDEND;
    }

    /** The arguments that decide what opt does to a module. */
    static List<String> pipeline(CompileOptions options) {
        List<String> arguments = new ArrayList<>();
        if (options.passes() != null) {
            arguments.add("-passes=" + options.passes());
        } else {
            arguments.add(
                    options.level() == Level.O0
                            ? "-passes=verify"
                            : options.level().toString());
        }
        if (options.target() == Target.AMDGPU) {
            arguments.add("-mtriple=" + StageModules.AMDGPU_TRIPLE);
        }
        arguments.addAll(processor(options));
        return arguments;
    }

    /** The argument that names the processor, if the batch does. */
    static List<String> processor(CompileOptions options) {
        return options.processor().isEmpty() ? List.of() : List.of("-mcpu=" + options.processor());
    }

    @Override
    public String signature() {
        return Builds.withLimits(build(), limits);
    }

    @Override
    public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
        options.requireNamedProcessor();
        byte[] source = input.bytes();
        List<String> arguments = pipeline(options);
        arguments.addAll(List.of("-pass-remarks-output=" + REMARKS, "-pass-remarks-filter=" + REMARKING_PASSES));
        arguments.addAll(List.of("-time-passes", "-S", Workbench.INPUT, "-o", OUTPUT));
        try (Workbench bench = new Workbench(llvm, source, job)) {
            bench.measure(Toolchain.OPT, arguments, log)
                    .lines()
                    .findFirst()
                    .ifPresent(line -> log.warn("opt: " + line));
            byte[] text = bench.bytes(OUTPUT);
            LlvmTimings.read(bench.text(LlvmStatistics.FILE)).forEach(log::addTime);
            log.setPassList(List.of(Toolchain.OPT));
            enter(source, text, LlvmRemark.read(bench.text(REMARKS)), log, job);
            return new StageOutput(null, tripleOf(text), Map.of(ArtifactKind.LL, text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String tripleOf(byte[] printedByLlvm) {
        int length = Math.min(printedByLlvm.length, HEADER_BYTES);
        Matcher triple = TRIPLE.matcher(new String(printedByLlvm, 0, length, StandardCharsets.ISO_8859_1));
        return triple.find() ? triple.group(1) : "";
    }

    private record State(int size, long fingerprint) {
        static final State ABSENT = new State(0, 0);
    }

    private void enter(byte[] source, byte[] optimized, List<LlvmRemark> remarks, PassLog log, Job job) {
        Map<String, State> after = functionsOf(optimized, "output", log, job);
        Map<String, State> before = after == null ? null : functionsOf(source, "input", log, job);
        Map<String, State> inputs = Objects.requireNonNullElse(before, Map.of());
        inputs.forEach((name, state) -> log.add(entry(name, PassEntry.INPUT, 0, state, state, List.of())));

        Map<List<String>, List<LlvmRemark>> byFunctionAndPass = new LinkedHashMap<>();
        for (LlvmRemark remark : remarks) {
            if (inputs.containsKey(remark.function()) || after == null) {
                byFunctionAndPass
                        .computeIfAbsent(List.of(remark.function(), remark.pass()), unused -> new ArrayList<>())
                        .add(remark);
            }
        }
        byFunctionAndPass.forEach((key, made) -> {
            State state = inputs.getOrDefault(key.get(0), State.ABSENT);
            log.add(entry(key.get(0), key.get(1), REMARK_STEP, state, state, made));
        });

        if (after != null) {
            Set<String> names = new TreeSet<>(inputs.keySet());
            names.addAll(after.keySet());
            for (String name : names) {
                State from = inputs.getOrDefault(name, State.ABSENT);
                State to = after.getOrDefault(name, State.ABSENT);
                if (!from.equals(to)) {
                    log.add(entry(name, Toolchain.OPT, RESULT_STEP, from, to, List.of()));
                }
            }
        }
    }

    private @Nullable Map<String, State> functionsOf(byte[] module, String which, PassLog log, Job job) {
        try {
            Map<String, State> states = new TreeMap<>();
            IrModule read = IrReader.read(module, limits, job);
            read.numberUnnamedFunctions();
            for (Function function : read.definitions()) {
                states.put(function.loggedName(), new State(function.instructionCount(), Fingerprint.of(function)));
            }
            return states;
        } catch (RuntimeException e) {
            log.warn("irmill cannot read opt's " + which + ", so its functions have no figures: " + e.getMessage());
            return null;
        }
    }

    /** What a pass says that it did counts as a rule that fired, so that queries by rule work for LLVM too. */
    private static PassEntry entry(
            String function, String pass, int step, State from, State to, List<LlvmRemark> made) {
        SortedMap<String, Integer> rules = new TreeMap<>();
        Set<String> inlined = new TreeSet<>();
        for (LlvmRemark remark : made) {
            if (remark.remark().kind() == Remark.Kind.PASSED) {
                rules.merge(remark.remark().name(), 1, Integer::sum);
                Optional.ofNullable(remark.arguments().get("Callee")).ifPresent(inlined::add);
            }
        }
        List<Remark> remarks = made.stream().map(LlvmRemark::remark).distinct().toList();
        return new PassEntry(
                function,
                pass,
                step,
                from.size(),
                to.size(),
                to.fingerprint(),
                rules,
                remarks,
                List.copyOf(inlined),
                new TreeMap<>());
    }
}
