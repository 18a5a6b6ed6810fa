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

    private final InputLimits limits;
    private final ModuleScanner scanner;
    private final List<Member> loose = new ArrayList<>();
    private final List<Path> archives = new ArrayList<>();
    private final Map<String, Member> members = new LinkedHashMap<>();

    private InputSet(InputLimits limits) {
        this.limits = limits;
        this.scanner = new ModuleScanner(limits);
    }

    /** Finds the modules. It fails as {@link ModuleScanner} does. */
    public static InputSet of(List<Path> paths, InputLimits limits) throws IOException {
        InputSet set = new InputSet(limits);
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
        for (Path archive : archives) {
            try (SeekableByteChannel in = Files.newByteChannel(archive)) {
                again.scan(in, fileName(archive), (name, content) -> {
                    Member member = members.get(name);
                    if (member == null) {
                        throw new IOException(archive + " changed while it was being read");
                    }
                    visitor.visit(member, content);
                });
            }
        }
    }

    private void addFile(Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            if (Packaging.of(in) == Packaging.NONE && !ModuleScanner.isNamedAsArchive(fileName(file))) {
                addLoose(fileName(file), Files.size(file), file);
                return;
            }
        }
        archives.add(file);
        try (SeekableByteChannel in = Files.newByteChannel(file)) {
            scanner.scan(in, fileName(file), (name, content) -> {
                long size = content.transferTo(OutputStream.nullOutputStream());
                members.put(name, new Member(name, size, file));
            });
        }
    }

    private void addFolder(Path folder) throws IOException {
        SortedMap<Path, Long> sizes = new TreeMap<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && ModuleNames.isModule(fileName(file))) {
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
        sizes.forEach((file, size) -> addLoose(folder.relativize(file).toString(), size, file));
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
