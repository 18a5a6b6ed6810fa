package dev.irmill.it.bench;

import com.sun.management.ThreadMXBean;
import dev.irmill.amdgpu.AmdgpuBackend;
import dev.irmill.codegen.Backend;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.x86.X86Backend;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Measures the compiler alone, at -O2, on one thread of this JVM. */
public final class CompilerBench {
    private static final String USAGE = """
            bench/in-process work DIR                     allocated bytes for each IR instruction, by pass
            bench/in-process time DIR [PASSES]            warm CPU time; with PASSES, also that of this list in -O2's place
            bench/in-process scaling (NAME SMALL LARGE)...  what bench/scaling runs
            """;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final LongSupplier BYTES = THREADS::getCurrentThreadAllocatedBytes;
    private static final LongSupplier CPU = THREADS::getCurrentThreadCpuTime;
    private static final PassList O2 = PassList.level(2);
    private static final int ROUNDS = 7;
    private static final int LARGE_ROUNDS = 3;

    private CompilerBench() {}

    public static void main(String[] arguments) throws Exception {
        Callable<Void> measure = () -> {
            switch (arguments.length < 2 ? "" : arguments[0]) {
                case "work" -> work(modulesIn(arguments[1]));
                case "time" -> time(modulesIn(arguments[1]), arguments.length > 2 ? arguments[2] : null);
                case "scaling" -> scaling(List.of(arguments).subList(1, arguments.length));
                default -> System.out.print(USAGE);
            }
            return null;
        };
        Executors.newSingleThreadExecutor(new CompileThreads()).submit(measure).get();
    }

    private static List<byte[]> modulesIn(String folder) throws IOException {
        List<byte[]> modules = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".ll") || file.toString().endsWith(".bc")) {
                    modules.add(Files.readAllBytes(file));
                }
            }
        }
        return modules;
    }

    /** Returns the number of instructions that were read. */
    private static int compile(byte[] source, PassList passes, PassLog log) {
        long start = log.now();
        IrModule module = IrReader.read(source, Limits.DEFAULT, Job.UNLIMITED);
        log.addTime("read", log.now() - start);
        int instructions = module.definitions().stream()
                .mapToInt(Function::instructionCount)
                .sum();
        Optimizer.run(module, passes, log, Job.UNLIMITED);
        start = log.now();
        IrPrinter.print(module);
        log.addTime("print", log.now() - start);
        Backend backend = module.triple().startsWith("amdgcn") ? new AmdgpuBackend() : new X86Backend();
        backend.compile(module, CodegenOptions.DEFAULT, log, Job.UNLIMITED);
        return instructions;
    }

    private static long cost(byte[] source, PassList passes, LongSupplier meter) {
        long start = meter.getAsLong();
        compile(source, passes, new PassLog());
        return meter.getAsLong() - start;
    }

    /** A first round loads the classes and their tables, which must not count. */
    private static void work(List<byte[]> modules) {
        modules.forEach(module -> compile(module, O2, new PassLog()));
        PassLog log = new PassLog(BYTES);
        double instructions = 0;
        long start = log.now();
        for (byte[] module : modules) {
            instructions += compile(module, O2, log);
        }
        log.addTime("All", log.now() - start);
        List<Map.Entry<String, Long>> steps = new ArrayList<>(log.times().entrySet());
        steps.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
        System.out.println("| Step | Bytes for each instruction |\n|---|---|");
        for (Map.Entry<String, Long> step : steps) {
            System.out.printf("| %s | %.1f |%n", step.getKey(), step.getValue() / instructions);
        }
    }

    /** The two lists take turns, so that the machine's mood falls on both alike. */
    private static void time(List<byte[]> modules, String otherPasses) {
        List<PassList> lists = otherPasses == null ? List.of(O2) : List.of(O2, PassList.parse(otherPasses));
        long[][] best = new long[lists.size()][modules.size()];
        for (int round = 0; round < ROUNDS; round++) {
            for (int module = 0; module < modules.size(); module++) {
                for (int list = 0; list < lists.size(); list++) {
                    long nanos = cost(modules.get(module), lists.get(list), CPU);
                    best[list][module] = round == 0 ? nanos : Math.min(nanos, best[list][module]);
                }
            }
        }
        for (int list = 0; list < lists.size(); list++) {
            double seconds = Arrays.stream(best[list]).sum() / 1e9;
            System.out.printf("%s: %.2f CPU seconds%n", list == 0 ? "-O2" : "The other list", seconds);
        }
    }

    private static void scaling(List<String> triples) throws IOException {
        System.out.println("| Input | CPU ms | Times that at ten times the size | MB allocated | Times that |");
        System.out.println("|---|---|---|---|---|");
        for (int i = 0; i + 2 < triples.size(); i += 3) {
            byte[] small = Files.readAllBytes(Path.of(triples.get(i + 1)));
            byte[] large = Files.readAllBytes(Path.of(triples.get(i + 2)));
            double largeTime = least(large, LARGE_ROUNDS);
            double time = least(small, ROUNDS);
            double bytes = cost(small, O2, BYTES);
            System.out.printf(
                    "| %s | %.0f | %.1f | %.0f | %.1f |%n",
                    triples.get(i), time / 1e6, largeTime / time, bytes / 1e6, cost(large, O2, BYTES) / bytes);
        }
    }

    private static long least(byte[] source, int rounds) {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < rounds; round++) {
            least = Math.min(least, cost(source, O2, CPU));
        }
        return least;
    }
}
