package dev.irmill.cli.compile;

import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.input.InputSet;
import dev.irmill.pipeline.input.ModuleNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/** Where a batch's artifacts go. Any thread may write to it. */
final class OutputFolder {
    private final Path root;
    private final Set<String> suffixes = new TreeSet<>();
    private final String partialPrefix = ".irmill-" + ProcessHandle.current().pid() + "-";
    private final AtomicLong written = new AtomicLong();

    OutputFolder(Path root, Set<ArtifactKind> kinds) {
        this.root = root;
        for (ArtifactKind kind : kinds) {
            for (Target target : Target.values()) {
                suffixes.add(kind.suffix(target));
            }
        }
    }

    /** Makes the folder, and refuses to go on if an artifact would take the place of an input, by whatever path. */
    void prepareFor(InputSet inputs) throws IOException {
        Files.createDirectories(root);
        Map<Object, Path> files = new HashMap<>();
        for (InputSet.Member member : inputs.members()) {
            files.put(identityOf(member.file()), member.file());
        }
        for (InputSet.Member member : inputs.members()) {
            for (Path artifact : artifactsOf(member.name())) {
                Path input = Files.exists(artifact) ? files.get(identityOf(artifact)) : null;
                if (input != null) {
                    throw new Refusal("an output of " + member.name() + " would overwrite the input " + input
                            + ": choose another folder with --out");
                }
            }
        }
    }

    /** Writes a file under another name first, so that an interrupted run leaves no artifact that is cut short. */
    void write(String name, InputStream content) throws IOException {
        Path file = root.resolve(ModuleNames.cleanPath(name));
        Path partial = file.resolveSibling(partialPrefix + written.incrementAndGet());
        Files.createDirectories(partial.toAbsolutePath().getParent());
        try {
            Files.copy(content, partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(partial);
            throw e;
        }
    }

    /** Removes what an earlier run made of a module that has now failed, lest it be taken for current. */
    void discard(String module) throws IOException {
        for (Path artifact : artifactsOf(module)) {
            if (Files.isRegularFile(artifact)) {
                Files.delete(artifact);
            }
        }
    }

    private List<Path> artifactsOf(String module) {
        String stem = ModuleNames.stem(ModuleNames.clean(module));
        List<Path> artifacts = new ArrayList<>();
        for (String suffix : suffixes) {
            artifacts.add(root.resolve(stem + suffix));
        }
        return artifacts;
    }

    private static Object identityOf(Path file) throws IOException {
        Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        return key == null ? file.toRealPath() : key;
    }
}
