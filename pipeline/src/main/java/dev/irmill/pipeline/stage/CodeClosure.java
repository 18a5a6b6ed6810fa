package dev.irmill.pipeline.stage;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the files of irmill that can run when some classes do: every class that they name, and so on, with the
 * resources of those classes' packages. The IR's library is left out, since {@link Builds} counts it whole.
 *
 * <p>So the compiler must name each class that it uses, and load only resources of its own package or below it.
 */
final class CodeClosure {
    private static final String OWN_CODE = "dev/irmill/";

    /** The one library of others that decides what code is made. It counts whole. */
    private static final String ENCODINGS = "com/github/icedland/";

    /** A class file has the name of each class that it uses as plain text, alone or in a descriptor. */
    private static final Pattern NAMED_CLASS = Pattern.compile("(" + OWN_CODE + "(?!ir/)|" + ENCODINGS + ")[\\w/$]+");

    private static final Map<String, Optional<ClassFile>> FILES = new ConcurrentHashMap<>();

    private record ClassFile(long checksum, Set<String> named) {}

    private CodeClosure() {}

    /** The files' checksums. A leaf counts itself, but what it names does not count for that reason. */
    static SortedMap<String, Long> of(List<Class<?>> roots, List<Class<?>> leaves) {
        SortedMap<String, Long> checksums = new TreeMap<>();
        for (Class<?> leaf : leaves) {
            checksums.put(fileOf(leaf), read(fileOf(leaf)).orElseThrow().checksum());
        }

        Map<String, String> fileByPackage = new HashMap<>();
        Deque<String> unread =
                new ArrayDeque<>(roots.stream().map(CodeClosure::fileOf).toList());
        while (!unread.isEmpty()) {
            String file = unread.remove();
            if (checksums.containsKey(file)) {
                continue;
            }
            if (file.startsWith(ENCODINGS)) {
                checksums.putAll(Library.holding(file).checksums());
                continue;
            }
            FILES.computeIfAbsent(file, CodeClosure::read).ifPresent(found -> {
                checksums.put(file, found.checksum());
                unread.addAll(found.named());
                fileByPackage.put(Library.folderOf(file), file);
            });
        }

        fileByPackage.values().stream()
                .map(Library::holding)
                .distinct()
                .forEach(library -> checksums.putAll(library.resourcesOf(fileByPackage.keySet())));
        return checksums;
    }

    static String fileOf(Class<?> type) {
        return type.getName().replace('.', '/') + ".class";
    }

    /** Nothing if the name was only some text that looks like a class's. */
    private static Optional<ClassFile> read(String file) {
        try (InputStream in = CodeClosure.class.getClassLoader().getResourceAsStream(file)) {
            if (in == null) {
                return Optional.empty();
            }
            byte[] bytes = in.readAllBytes();
            Set<String> named = NAMED_CLASS
                    .matcher(new String(bytes, StandardCharsets.ISO_8859_1))
                    .results()
                    .map(name -> name.group() + ".class")
                    .collect(Collectors.toSet());
            return Optional.of(new ClassFile(Library.checksum(bytes), named));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
