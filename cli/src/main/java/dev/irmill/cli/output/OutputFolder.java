package dev.irmill.cli.output;

import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.output.ArtifactFile.NotOursException;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.input.InputSet;
import dev.irmill.pipeline.input.ModuleNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a batch's artifacts go. Any thread may write to it.
 *
 * <p>It changes only files that irmill wrote, and never an input. A module's artifacts there always belong together:
 * before new ones come, those of another {@link Origin} go.
 */
public final class OutputFolder {
    /** What the user can do about a {@link NotOursException}. */
    public static final String ADVICE = "move it away, or choose another folder with --out";

    /** One run writes a module's artifacts within this time. */
    private static final Duration TOGETHER = Duration.ofSeconds(2);

    private static final Map<String, ArtifactKind> KINDS_BY_SUFFIX = new LinkedHashMap<>();

    static {
        for (ArtifactKind kind : ArtifactKind.values()) {
            for (Target target : Target.values()) {
                KINDS_BY_SUFFIX.put(kind.suffix(target), kind);
            }
        }
    }

    private final Path root;
    private final Map<Object, Path> inputFiles = new HashMap<>();
    private final Set<Path> begun = ConcurrentHashMap.newKeySet();

    /** Whether the folder was empty when the first module came to it, so that nothing stale need be looked for. */
    private @Nullable Boolean wasEmpty;

    public OutputFolder(Path root) {
        this.root = root;
    }

    /** Makes the folder, and refuses to go on if an input or another's file is in the way of an artifact. */
    public void prepareFor(InputSet inputs, CompileOptions options) throws IOException {
        Files.createDirectories(root);
        for (InputSet.Member member : inputs.members()) {
            inputFiles.put(identityOf(member.file()), member.file());
        }
        for (InputSet.Member member : inputs.members()) {
            for (ArtifactKind kind : options.emit()) {
                ArtifactFile file = fileAt(ModuleNames.stem(member.name()) + kind.suffix(options.target()));
                if (!file.exists()) {
                    continue;
                }
                Path input = inputAt(file);
                if (input != null) {
                    throw new Refusal("an output of " + member.name() + " would overwrite the input " + input
                            + ": choose another folder with --out");
                }
                // A toolchain's artifacts are not in irmill's handwriting, but may turn out to be the same again.
                if (options.toolchain().isEmpty() && file.origin() == null) {
                    throw new Refusal(new NotOursException(file.path()).getMessage() + ": " + ADVICE);
                }
            }
        }
    }

    /** The part of an artifact's path that it shares with the others of its module. */
    public static String stemOf(String artifact) {
        return artifact.substring(0, artifact.length() - suffixOf(artifact).length());
    }

    /** Writes an artifact, after {@link #clear} for its module. */
    public void write(String artifact, InputStream content, Origin origin) throws IOException {
        ArtifactFile file = fileAt(artifact);
        if (Files.exists(file.path()) && isSource(file, origin)) {
            if (!origin.hasSource(content.readAllBytes())) {
                throw new NotOursException(file.path());
            }
            return;
        }
        file.write(content, origin.id(), begun);
    }

    /**
     * Removes what irmill made of a module from another origin, lest it be taken for current.
     *
     * @param current null if the module now has no artifacts
     */
    public void clear(String stem, @Nullable Origin current) throws IOException {
        if (wasEmpty()) {
            return;
        }
        List<ArtifactFile> stale = new ArrayList<>();
        ArtifactFile doubtful = null;
        for (String suffix : KINDS_BY_SUFFIX.keySet()) {
            ArtifactFile file = fileAt(stem + suffix);
            String origin = Files.exists(file.path()) && !isSource(file, current) ? file.origin() : null;
            if (origin == null || (current != null && origin.equals(current.id()))) {
                continue;
            }
            if (file.kind() == ArtifactKind.LL && origin.equals(ArtifactFile.UNMARKED)) {
                doubtful = file;
            } else {
                stale.add(file);
            }
        }
        // What irmill opt printed is someone's source. Unmarked IR is an artifact if it was written with others.
        if (doubtful != null && wasWrittenWith(doubtful, stale)) {
            stale.add(doubtful);
        }
        for (ArtifactFile file : stale) {
            Mark.deleteWith(file.path());
        }
    }

    private synchronized boolean wasEmpty() throws IOException {
        if (wasEmpty == null) {
            wasEmpty = !Files.exists(root) || (Files.isDirectory(root) && PathUtils.isEmptyDirectory(root));
        }
        return wasEmpty;
    }

    private static boolean wasWrittenWith(ArtifactFile file, List<ArtifactFile> others) throws IOException {
        Instant time = Files.getLastModifiedTime(file.path()).toInstant();
        for (ArtifactFile other : others) {
            Instant otherTime = Files.getLastModifiedTime(other.path()).toInstant();
            if (Mark.on(other.path()) == null
                    && Duration.between(time, otherTime).abs().compareTo(TOGETHER) < 0) {
                return true;
            }
        }
        return false;
    }

    /** An artifact of one batch can be the source of the next. */
    private boolean isSource(ArtifactFile file, @Nullable Origin origin) throws IOException {
        if (inputAt(file) != null) {
            return true;
        }
        return file.kind() == ArtifactKind.LL
                && origin != null
                && origin.source() != null
                && Files.isRegularFile(file.path())
                && origin.hasSource(Files.readAllBytes(file.path()));
    }

    private @Nullable Path inputAt(ArtifactFile file) throws IOException {
        return Files.exists(file.path()) ? inputFiles.get(identityOf(file.path())) : null;
    }

    private ArtifactFile fileAt(String artifact) {
        ArtifactKind kind = KINDS_BY_SUFFIX.getOrDefault(suffixOf(artifact), ArtifactKind.SOURCE);
        return new ArtifactFile(root.resolve(ModuleNames.cleanPath(artifact)), kind);
    }

    private static String suffixOf(String artifact) {
        for (String suffix : KINDS_BY_SUFFIX.keySet()) {
            if (artifact.endsWith(suffix)) {
                return suffix;
            }
        }
        return "";
    }

    private static Object identityOf(Path file) throws IOException {
        Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        return key == null ? file.toRealPath() : key;
    }
}
