package dev.irmill.pipeline.stage;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.Limits;
import dev.irmill.opt.Optimizer;
import dev.irmill.pipeline.blob.Hash;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Names a build of the compiler by its code, so that no one has to remember a version number for the cache to be right.
 *
 * <p>A stage's build has two parts: a hash of the libraries that all stages share, and one of its own.
 */
public final class Builds {
    private static final int DIGITS = 10;
    private static final Map<List<Class<?>>, String> KNOWN = new ConcurrentHashMap<>();

    private Builds() {}

    /** The build of the IR, the optimizer and the stages' common code: how every {@link Stage#build()} starts. */
    public static String shared() {
        return hash(List.of(IrModule.class, Optimizer.class, Builds.class));
    }

    /** The build of a stage, given one class from each further library that it runs. */
    public static String of(Class<?>... libraries) {
        return shared() + "-" + hash(List.of(libraries));
    }

    /** The {@link Stage#signature()} of a stage that reads what users submit. */
    public static String withLimits(String build, Limits limits) {
        return build + "/" + limits.moduleBytes() + "/" + limits.nesting() + "/" + limits.integerBits();
    }

    private static String hash(List<Class<?>> libraries) {
        return KNOWN.computeIfAbsent(libraries, unused -> {
            SortedMap<String, Long> checksums = new TreeMap<>();
            libraries.forEach(library -> addChecksums(library, checksums));
            return Hash.of(checksums.toString().getBytes(StandardCharsets.UTF_8))
                    .hex()
                    .substring(0, DIGITS);
        });
    }

    /** A jar's directory has each file's checksum already. Classes in a folder, as in an IDE, are read. */
    private static void addChecksums(Class<?> library, Map<String, Long> checksums) {
        try {
            URL file = Objects.requireNonNull(library.getResource(library.getSimpleName() + ".class"));
            URLConnection connection = file.openConnection();
            if (connection instanceof JarURLConnection inJar) {
                JarFile jar = inJar.getJarFile();
                jar.stream()
                        .filter(entry ->
                                !entry.isDirectory() && !entry.getName().startsWith("META-INF/"))
                        .forEach(entry -> checksums.put(entry.getName(), entry.getCrc()));
            } else {
                addChecksums(
                        Path.of(library.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI()),
                        checksums);
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot read the code of " + library, e);
        }
    }

    private static void addChecksums(Path folder, Map<String, Long> checksums) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                CRC32 checksum = new CRC32();
                checksum.update(Files.readAllBytes(file));
                checksums.put(folder.relativize(file).toString(), checksum.getValue());
            }
        }
    }
}
