package dev.irmill.pipeline.stage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The files of one jar, or of a folder of classes as in an IDE, each with its checksum. */
final class Library {
    private static final Map<String, Library> BY_ROOT = new ConcurrentHashMap<>();

    private final SortedMap<String, Long> checksums;

    private Library(SortedMap<String, Long> checksums) {
        this.checksums = checksums;
    }

    SortedMap<String, Long> checksums() {
        return checksums;
    }

    /** The library that holds a file, which is named as for a class loader. */
    static Library holding(String file) {
        URL url = Objects.requireNonNull(Library.class.getClassLoader().getResource(file), file);
        String spelled = url.toString();
        String root = spelled.substring(0, spelled.lastIndexOf(folderOf(file)));
        return BY_ROOT.computeIfAbsent(root, unused -> read(url, root));
    }

    private static Library read(URL file, String root) {
        SortedMap<String, Long> checksums = new TreeMap<>();
        try {
            if (file.openConnection() instanceof JarURLConnection inJar) {
                inJar.getJarFile().stream()
                        .filter(entry -> !entry.isDirectory())
                        .forEach(entry -> checksums.put(entry.getName(), entry.getCrc()));
            } else {
                Path folder = Path.of(URI.create(root));
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path each : files.filter(Files::isRegularFile).toList()) {
                        checksums.put(folder.relativize(each).toString(), checksum(Files.readAllBytes(each)));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        checksums.keySet().removeIf(name -> name.startsWith("META-INF/"));
        return new Library(checksums);
    }

    static long checksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return checksum.getValue();
    }

    /** The files that are no classes, and belong to one of these packages: the nearest above them that has classes. */
    Map<String, Long> resourcesOf(Set<String> packages) {
        Set<String> all = checksums.keySet().stream()
                .filter(Library::isClass)
                .map(Library::folderOf)
                .collect(Collectors.toSet());
        Map<String, Long> resources = new TreeMap<>();
        checksums.forEach((file, checksum) -> {
            String owner = folderOf(file);
            while (!owner.isEmpty() && !all.contains(owner)) {
                owner = folderOf(owner);
            }
            if (!file.endsWith(".class") && (owner.isEmpty() || packages.contains(owner))) {
                resources.put(file, checksum);
            }
        });
        return resources;
    }

    private static boolean isClass(String file) {
        return file.endsWith(".class") && !file.endsWith("/package-info.class");
    }

    static String folderOf(String file) {
        return file.substring(0, Math.max(0, file.lastIndexOf('/')));
    }
}
