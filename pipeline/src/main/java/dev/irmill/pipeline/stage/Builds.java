package dev.irmill.pipeline.stage;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.summary.LogSummary;
import dev.irmill.pipeline.text.Outline;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Names a build of the compiler by its code, so that no one has to remember a version number for the cache to be right.
 *
 * <p>A stage's build has two parts: a hash of the IR's library, and one of the {@link CodeClosure} of the stage. So a
 * change to a back end keeps what the mid-end has cached, and a change to the services keeps everything.
 */
public final class Builds {
    private static final int DIGITS = 10;
    private static final Map<List<List<Class<?>>>, String> KNOWN = new ConcurrentHashMap<>();

    private Builds() {}

    /** The build of the IR's library: how every {@link Stage#build()} starts, and the version of hand-overs. */
    public static String ofIr() {
        return KNOWN.computeIfAbsent(
                List.of(),
                unused ->
                        hash(Library.holding(CodeClosure.fileOf(IrModule.class)).checksums()));
    }

    /** The build of a stage that runs these classes. */
    public static String of(Class<?>... roots) {
        return of(List.of(roots), List.of());
    }

    /**
     * The same, with some code cut off.
     *
     * @param leaves classes that name more code, of which none but the roots can change a result that is cached
     */
    public static String of(List<Class<?>> roots, List<Class<?>> leaves) {
        String ir = ofIr();
        return KNOWN.computeIfAbsent(List.of(roots, leaves), unused -> {
            // A result's summary and outline are cached with it.
            List<Class<?>> all = new ArrayList<>(roots);
            all.add(LogSummary.class);
            all.add(Outline.class);
            return ir + "-" + hash(CodeClosure.of(all, leaves));
        });
    }

    /** The {@link Stage#signature()} of a stage that reads what users submit. */
    public static String withLimits(String build, Limits limits) {
        return build + "/" + limits.moduleBytes() + "/" + limits.nesting() + "/" + limits.integerBits();
    }

    private static String hash(SortedMap<String, Long> checksums) {
        return Hash.of(checksums.toString().getBytes(StandardCharsets.UTF_8))
                .hex()
                .substring(0, DIGITS);
    }
}
