package dev.irmill.it.search;

import dev.irmill.amdgpu.AmdgpuBackend;
import dev.irmill.codegen.Backend;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.verify.Verifier;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.Tracing;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Verdict;
import dev.irmill.x86.X86Backend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compiles modules and compares what they do, on one thread. It notes which rules fire on the way. */
final class Trial {
    private static final Tracing VERIFYING = new Tracing(true, Tracing.NO_LIMIT, null);
    private static final PassChecker CHECKER = new PassChecker(30, 2_000, 1);

    final Set<String> fired = new HashSet<>();
    private final Host host;
    private final Path folder;

    Trial(Host host, Path folder) {
        this.host = host;
        this.folder = folder;
    }

    /** Holds each build of a program to the interpreter's view of its source. Returns the first fault, or null. */
    Fault run(String program, Expected expected, List<Build> builds) {
        Map<Build, byte[]> objects = new LinkedHashMap<>();
        for (Build build : builds) {
            try {
                // The interpreter does without the kernel, which is optimized with the program.
                IrModule module = build.isForGpu() && !build.checked() ? null : optimize(program, build);
                String difference = build.checked() ? expected.differenceIn(module) : null;
                if (difference != null) {
                    return new Fault(Fault.Kind.WRONG_IR, build, difference);
                }
                if (build.isForGpu()) {
                    module = optimize(Gpu.withKernel(program), build);
                } else {
                    Host.setApart(module, objects.size());
                }
                objects.put(build, generate(module, build));
            } catch (CompileException failure) {
                return new Fault(Fault.Kind.NOT_COMPILED, build, failure.getMessage());
            }
        }
        try {
            return builds.get(0).isForGpu() ? Gpu.run(objects, expected, folder) : host.run(objects, expected, folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a module that is no program: runs each function on made-up inputs, before and after. Returns a fault, or null. */
    Fault checkPasses(String text, Build build) {
        try {
            IrModule optimized = optimize(text, build);
            return CHECKER
                    .compare(IrReader.parse(text), optimized, build.passes().changesWholeModule())
                    .stream()
                    .filter(verdict -> verdict.status() == Verdict.Status.DISAGREES)
                    .map(verdict -> new Fault(Fault.Kind.WRONG_IR, build, verdict.function() + " " + verdict.detail()))
                    .findFirst()
                    .orElse(null);
        } catch (CompileException failure) {
            boolean refused = failure.kind() == FailureKind.UNSUPPORTED;
            return refused ? null : new Fault(Fault.Kind.NOT_COMPILED, build, failure.getMessage());
        }
    }

    IrModule optimize(String text, Build build) {
        IrModule module = IrReader.parse(text);
        PassLog log = new PassLog();
        Optimizer.run(module, build.passes(), log, Job.UNLIMITED, tracing(build));
        Verifier.verify(module);
        fired.addAll(Coverage.namesIn(log));
        return module;
    }

    byte[] generate(IrModule module, Build build) {
        Backend backend =
                build.isForGpu() ? new AmdgpuBackend() : X86Backend.watchingRules(rule -> fired.add(rule.text()));
        CodegenOptions options = new CodegenOptions(build.effort(), build.processor(), true, true, false);
        return backend.compile(module, options, new PassLog(), Job.UNLIMITED, tracing(build))
                .object();
    }

    private static Tracing tracing(Build build) {
        return build.checked() ? VERIFYING : Tracing.NONE;
    }
}
