package dev.irmill.it.search;

import dev.irmill.ir.Global;
import dev.irmill.ir.IrModule;
import dev.irmill.it.search.write.ProgramWriter;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Processors;
import dev.irmill.testing.Command;
import dev.irmill.x86.settings.HostProcessor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs programs on this machine. All builds of one go into one shared library, which a small runner loads. */
final class Host {
    /** Each has instructions to select that the one before lacks. Those that this machine cannot run are left out. */
    static final List<String> PROCESSORS = Stream.of(
                    "x86-64", "core2", "x86-64-v2", "sandybridge", "x86-64-v3", "knl", "x86-64-v4", "icelake-client")
            .filter(Host::runsHere)
            .toList();

    private final Path runner;

    Host(Path folder) throws IOException {
        runner = folder.resolve("runner");
        try (InputStream source = Host.class.getResourceAsStream("/search/runner.cpp")) {
            Command.runWithInput(
                            source.readAllBytes(),
                            "g++",
                            "-O1",
                            "-rdynamic",
                            "-o",
                            runner,
                            "-xc++",
                            "-",
                            "-Wl,--no-as-needed",
                            "-lm",
                            "-ldl")
                    .succeeded();
        }
    }

    /** Only an intrinsic of its own reaches any other feature. */
    private static boolean runsHere(String processor) {
        return Feature.in(Processors.featuresOf(processor) & ~HostProcessor.features()).stream()
                .noneMatch(lacking -> lacking.name().matches("(S+E|AVX|BMI|FMA|F16C|LZCNT|POPCNT|MOVBE|CX16).*"));
    }

    /** Gives a build's definitions names of their own. The runner's way to throw must still replace the program's. */
    static void setApart(IrModule module, int build) {
        for (Global global : module.globals()) {
            if (!global.isDeclaration()
                    && !global.name().isEmpty()
                    && !global.name().equals(ProgramWriter.RAISE)) {
                module.rename(global, global.name() + "." + build);
            }
        }
    }

    /** Returns the first fault, or null. The objects stand in the order of their numbers. */
    Fault run(Map<Build, byte[]> objects, Expected expected, Path folder) throws IOException {
        Path library = folder.resolve("program.so");
        List<Object> link = new ArrayList<>(List.of("ld", "-shared", "--eh-frame-hdr", "-znorelro", "-o", library));
        List<Object> call = new ArrayList<>(List.of(runner, library));
        List<Build> builds = List.copyOf(objects.keySet());
        for (int number = 0; number < builds.size(); number++) {
            link.add(Files.write(folder.resolve(number + ".o"), objects.get(builds.get(number))));
            for (Expected.Run run : expected.runs) {
                call.addAll(List.of(run.entry() + "." + number, run.input()));
            }
        }
        Command linked = Command.run(link.toArray());
        if (linked.exitCode() != 0) {
            return new Fault(Fault.Kind.NOT_COMPILED, builds.get(0), linked.errors());
        }
        Command ran = Command.run(call.toArray());
        if (ran.exitCode() == 2) {
            return new Fault(
                    Fault.Kind.NOT_COMPILED, builds.get(0), ran.errors().replace(library.toString(), ""));
        }
        LongBuffer words =
                ByteBuffer.wrap(ran.output()).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        for (Build build : builds) {
            for (Expected.Run run : expected.runs) {
                String difference = words.hasRemaining()
                        ? run.differenceFrom(readValues(words))
                        : run + " ends with exit code " + ran.exitCode();
                if (difference != null) {
                    return new Fault(Fault.Kind.WRONG_CODE, build, difference);
                }
            }
        }
        return null;
    }

    /** A count, and so many values. */
    static List<Long> readValues(LongBuffer words) {
        long count = Math.min(words.get(), words.remaining());
        return Stream.generate(words::get).limit(Math.max(0, count)).toList();
    }
}
