package dev.irmill.x86.settings;

import dev.irmill.ir.CompileException;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Processors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code native} means on this machine. It must be resolved where the user is, and never on a worker. */
public final class HostProcessor {
    private static final Path DESCRIPTION = Path.of("/proc/cpuinfo");

    /** The flags that Linux does not spell as the feature's name, even without their underscores. */
    private static final Map<String, Feature> SPELLINGS = Map.of(
            "fpu", Feature.X87,
            "pni", Feature.SSE3,
            "sse4_1", Feature.SSE4_1,
            "sse4_2", Feature.SSE4_2,
            "abm", Feature.LZCNT,
            "bmi1", Feature.BMI,
            "pclmulqdq", Feature.PCLMUL,
            "sha_ni", Feature.SHA,
            "rdrand", Feature.RDRND);

    /** What Linux or a hypervisor may hide although the processor has it. Only an intrinsic uses any of these. */
    private static final Set<Feature> HIDDEN = Set.of(
            Feature.PKU,
            Feature.RDSEED,
            Feature.XSAVES,
            Feature.CLDEMOTE,
            Feature.BEYOND_AVX,
            Feature.BEYOND_AVX2,
            Feature.AVXIFMA,
            Feature.AVXVNNIINT8,
            Feature.AVXVNNIINT16);

    private HostProcessor() {}

    /** The known processor with the most features of those that have none which this machine lacks. */
    public static String name() {
        return nameFor(features());
    }

    /** This machine's set of features. */
    public static long features() {
        try (Stream<String> lines = Files.lines(DESCRIPTION)) {
            String flags =
                    lines.filter(line -> line.startsWith("flags")).findFirst().orElseThrow(HostProcessor::notX86);
            return featuresIn(List.of(flags.split(" ", -1)));
        } catch (IOException e) {
            throw notX86();
        }
    }

    private static CompileException notX86() {
        return CompileException.unsupported("the processor 'native'", null, "this machine is not x86-64 with Linux");
    }

    static long featuresIn(List<String> flags) {
        long features = Feature.BASE.bit();
        for (String flag : flags) {
            Feature feature = SPELLINGS.containsKey(flag) ? SPELLINGS.get(flag) : Feature.named(flag.replace("_", ""));
            features |= feature == null ? 0 : feature.bit();
        }
        return (features & Feature.SSE4_2.bit()) == 0 ? features : features | Feature.CRC32.bit();
    }

    static String nameFor(long features) {
        long allowed = features;
        for (Feature feature : HIDDEN) {
            allowed |= feature.bit();
        }
        String best = "x86-64";
        for (Map.Entry<String, Long> processor : Processors.all().entrySet()) {
            int shared = Long.bitCount(processor.getValue() & features);
            if ((processor.getValue() & ~allowed) == 0
                    && shared > Long.bitCount(Processors.featuresOf(best) & features)) {
                best = processor.getKey();
            }
        }
        return best;
    }
}
