package dev.irmill.cli.output;

import dev.irmill.pipeline.ArtifactKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The place of one artifact. It takes the place of another file only if irmill wrote that, and nobody changed it. */
public record ArtifactFile(Path path, ArtifactKind kind) {
    /** The origin of an artifact that is known by its {@link Handwriting} alone. */
    static final String UNMARKED = "";

    /** The origin of one that belongs to no batch. */
    private static final String ALONE = "-";

    private static final long LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** A file is in the way that is not irmill's to replace. */
    public static final class NotOursException extends IOException {
        private static final long serialVersionUID = 1;

        NotOursException(Path path) {
            super("will not overwrite " + path + ", which irmill did not write or someone has changed since");
        }
    }

    boolean exists() {
        return Files.exists(path) || Files.isSymbolicLink(path);
    }

    /** What the file that is there was made from; null if it is not irmill's. */
    @Nullable
    String origin() throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!file.isRegularFile() || !Files.isReadable(path)) {
            return null;
        }
        Mark mark = Mark.on(path);
        if (mark != null) {
            return mark.describes(path) ? mark.origin() : null;
        }
        // Many editors save by replacing the file, which loses its mark and may keep its form.
        boolean isEditable = kind != ArtifactKind.OBJ && kind != ArtifactKind.LOG;
        if (file.size() > LARGEST_ARRAY || (isEditable && Mark.isExpectedIn(folder(), file.lastModifiedTime()))) {
            return null;
        }
        return Handwriting.isIrmills(kind, Files.readAllBytes(path)) ? UNMARKED : null;
    }

    /** Writes an artifact that belongs to no batch. */
    public void write(byte[] content) throws IOException {
        write(new ByteArrayInputStream(content), ALONE, new HashSet<>());
    }

    /**
     * Writes under another name first, so that an interrupted run leaves no artifact that is cut short.
     *
     * @param begun the folders that the caller has written to, which need not be looked at again
     */
    void write(InputStream content, String origin, Set<Path> begun) throws IOException {
        boolean first = !begun.contains(folder());
        if (first && !Files.isDirectory(folder())) {
            Files.createDirectories(folder());
        }
        Path draft = path.resolveSibling(
                ".irmill-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            Mark mark;
            try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
                mark = new Mark(Mark.copy(content, out), origin);
            }
            if (exists() && origin() == null) {
                if (!Files.isRegularFile(path) || Files.mismatch(path, draft) >= 0) {
                    throw new NotOursException(path);
                }
                // It says just what ours would, and stays whose it is.
                Files.delete(draft);
                return;
            }
            if (first) {
                Mark.beginIn(folder(), Files.getLastModifiedTime(draft));
                begun.add(folder());
            }
            mark.putOn(draft, path);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    /** Notes that irmill has just written these bytes here, under a name that the user chose. */
    public void claim(byte[] content) throws IOException {
        if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            new Mark(Mark.copy(new ByteArrayInputStream(content), OutputStream.nullOutputStream()), ALONE).putOn(path);
        }
    }

    private Path folder() {
        return Objects.requireNonNull(path.toAbsolutePath().getParent());
    }
}
