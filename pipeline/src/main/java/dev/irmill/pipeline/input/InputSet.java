package dev.irmill.pipeline.input;

import dev.irmill.ir.CompileException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The modules in some files, folders and archives on disk.
 *
 * <p>Making the set reads each archive through once, so that every refusal comes before any work, and every size is
 * known. Nothing is unpacked to disk: {@link #forEach} reads the archives again.
 */
public final class InputSet {
    /**
     * One module.
     *
     * @param file where it is: its own file, or the archive that holds it
     */
    public record Member(String name, long size, Path file) {}

    /** Receives each module's content, which is valid until the call returns. */
    @FunctionalInterface
    public interface Visitor {
        void visit(Member member, InputStream content) throws IOException;
    }

    /** A file that holds modules, with the name from which theirs may be made. */
    private record Packed(Path file, String name) {}

    private final InputLimits limits;
    private final ModuleScanner scanner;
    private final List<Member> loose = new ArrayList<>();
    private final List<Packed> archives = new ArrayList<>();
    private final Map<String, Member> members = new LinkedHashMap<>();

    private InputSet(InputLimits limits) {
        this.limits = limits;
        this.scanner = new ModuleScanner(limits);
    }

    /** Finds the modules. It fails as {@link ModuleScanner} does. */
    public static InputSet of(List<Path> paths, InputLimits limits) throws IOException {
        return of(paths, Map.of(), limits);
    }

    /** The same, with some more modules whose names are given. */
    public static InputSet of(List<Path> paths, Map<String, Path> named, InputLimits limits) throws IOException {
        InputSet set = new InputSet(limits);
        for (Map.Entry<String, Path> module : named.entrySet()) {
            set.addLoose(module.getKey(), Files.size(module.getValue()), module.getValue());
        }
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                set.addFolder(path);
            } else if (Files.isRegularFile(path)) {
                set.addFile(path);
            } else if (Files.exists(path)) {
                throw CompileException.invalid(path + " is neither a regular file nor a folder");
            } else {
                throw new NoSuchFileException(path.toString());
            }
        }
        set.loose.sort(Comparator.comparingLong(Member::size).reversed().thenComparing(Member::name));
        return set;
    }

    public Collection<Member> members() {
        return Collections.unmodifiableCollection(members.values());
    }

    /** How many files in the folders and archives were not modules. */
    public int skipped() {
        return scanner.skipped();
    }

    /** Visits loose files first, the largest first so that none is left to run alone at the end, then the archives. */
    public void forEach(Visitor visitor) throws IOException {
        for (Member member : loose) {
            try (InputStream content = Files.newInputStream(member.file())) {
                visitor.visit(member, content);
            }
        }
        ModuleScanner again = ModuleScanner.forgettingNames(limits);
        for (Packed archive : archives) {
            again.scan(archive.file(), archive.name(), (name, content) -> {
                Member member = members.get(name);
                if (member == null) {
                    throw new IOException(archive.file() + " changed while it was being read");
                }
                visitor.visit(member, content);
            });
        }
    }

    private void addFile(Path file) throws IOException {
        String name = fileName(file);
        boolean isPackaged;
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            isPackaged = Packaging.of(in) != Packaging.NONE || ModuleScanner.isNamedAsArchive(name);
        }
        if (isPackaged || ModuleScanner.isShard(name) || isBuildProduct(file, name)) {
            addPacked(file, name);
        } else {
            addLoose(name, Files.size(file), file);
        }
    }

    private static boolean isBuildProduct(Path file, String name) throws IOException {
        try (SeekableByteChannel in = Files.newByteChannel(file)) {
            return ModuleScanner.openProducts(in, name, name) != null;
        }
    }

    private void addPacked(Path file, String path) throws IOException {
        archives.add(new Packed(file, path));
        scanner.scan(file, path, (name, content) -> {
            long size = content.transferTo(OutputStream.nullOutputStream());
            members.put(name, new Member(name, size, file));
        });
    }

    private void addFolder(Path folder) throws IOException {
        SortedMap<Path, Long> sizes = new TreeMap<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && (ModuleNames.isModule(fileName(file)) || isOnlyObject(file))) {
                    sizes.put(file, attributes.size());
                } else {
                    scanner.skip(file.toString());
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof FileSystemLoopException) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        for (Map.Entry<Path, Long> found : sizes.entrySet()) {
            Path file = found.getKey();
            String name = folder.relativize(file).toString();
            if (!ModuleNames.endsWith(name, ".ll") && holdsModules(file, name)) {
                addPacked(file, name);
            } else if (BuildProducts.isObject(name)) {
                scanner.skip(name);
            } else {
                addLoose(name, found.getValue(), file);
            }
        }
    }

    /** An object beside its IR was made of that, and would only repeat it. */
    private static boolean isOnlyObject(Path file) {
        String stem = BuildProducts.stemOf(fileName(file));
        return BuildProducts.isObject(fileName(file))
                && !Files.exists(file.resolveSibling(stem + ".ll"))
                && !Files.exists(file.resolveSibling(stem + ".bc"));
    }

    /** Nobody named this file, so damage to it must not cost the whole batch. */
    private static boolean holdsModules(Path file, String name) throws IOException {
        try {
            return isBuildProduct(file, name);
        } catch (CompileException damaged) {
            return false;
        }
    }

    private void addLoose(String path, long size, Path file) {
        Member member = new Member(scanner.admit(path), size, file);
        loose.add(member);
        members.put(member.name(), member);
    }

    private static String fileName(Path file) {
        return String.valueOf(file.getFileName());
    }
}
