package dev.irmill.cli.embedded;

import static dev.irmill.cli.embedded.FolderLayout.GUESTS_LOCK;
import static dev.irmill.cli.embedded.FolderLayout.OWNER_LOCK;
import static dev.irmill.cli.embedded.FolderLayout.URL;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The folder that holds the embedded pipeline's state. One process owns it and runs the system; others may be its
 * guests. Both are told by file locks, which end with a process however it ends.
 */
public final class DataFolder implements AutoCloseable {
    private static final long POLL_MILLIS = 100;

    /** Enough to outlast another process's glance at the lock. */
    private static final int LOCK_TRIES = 5;

    /** Closing any channel to a file drops all of the process's locks on it, so each is opened at most once. */
    private static final Set<Path> OWNED = ConcurrentHashMap.newKeySet();

    private static final Map<Path, FileChannel> VISITED = new HashMap<>();

    /** Another process runs on the folder, or is starting to. {@link #runningOn} finds it. */
    public static final class InUseException extends IOException {
        private static final long serialVersionUID = 1;

        InUseException(Path folder) {
            super("another irmill is running on " + folder);
        }
    }

    private final Path path;
    private final FileChannel ownerLock;
    private @Nullable FileChannel guestsLock;

    private DataFolder(Path path, FileChannel ownerLock) {
        this.path = path;
        this.ownerLock = ownerLock;
    }

    /**
     * The address of the system that runs on the folder, if one does; if it is starting, this waits for it. The calling
     * process is then its guest until it exits.
     */
    public static Optional<URI> runningOn(Path folder) {
        if (!Files.exists(folder.resolve(OWNER_LOCK))) {
            return Optional.empty();
        }
        try {
            Path path = folder.toRealPath();
            FolderLayout.requireEmptyOrOurs(path);
            return OWNED.contains(path) ? url(path) : visit(path);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot use the data folder " + folder + ": " + e.getMessage(), e);
        }
    }

    private static synchronized Optional<URI> visit(Path path) throws IOException {
        if (!VISITED.containsKey(path)) {
            FileChannel guests = open(path.resolve(GUESTS_LOCK));
            guests.lock(0, Long.MAX_VALUE, /* shared= */ true);
            VISITED.put(path, guests);
        }
        while (hasOwner(path)) {
            Optional<URI> url = url(path);
            if (url.isPresent()) {
                return url;
            }
            pause();
        }
        stopVisiting(path);
        return Optional.empty();
    }

    private static synchronized void stopVisiting(Path path) throws IOException {
        FileChannel guests = VISITED.remove(path);
        if (guests != null) {
            guests.close();
        }
    }

    private static boolean hasOwner(Path path) throws IOException {
        try (FileChannel owner = open(path.resolve(OWNER_LOCK));
                FileLock lock = owner.tryLock(0, Long.MAX_VALUE, /* shared= */ true)) {
            return lock == null;
        }
    }

    private static Optional<URI> url(Path path) throws IOException {
        try {
            return Optional.of(URI.create(Files.readString(path.resolve(URL)).strip()));
        } catch (NoSuchFileException notReady) {
            return Optional.empty();
        }
    }

    /** Becomes the owner of a folder that is new, empty or irmill's, and closes it to other users. */
    static DataFolder own(Path folder) throws IOException {
        Path path;
        try {
            path = FolderLayout.privateFolder(folder).toRealPath();
        } catch (IOException e) {
            throw new IOException("cannot make the data folder " + folder + ": " + e, e);
        }
        if (!Files.isWritable(path)) {
            throw new IOException("the data folder " + folder + " is not writable");
        }
        FolderLayout.requireEmptyOrOurs(path);
        if (!OWNED.add(path)) {
            throw new InUseException(path);
        }
        try {
            stopVisiting(path);
            DataFolder owned = new DataFolder(path, lockAsOwner(path));
            FolderLayout.closeToOthers(path);
            Files.deleteIfExists(path.resolve(URL));
            return owned;
        } catch (IOException e) {
            OWNED.remove(path);
            throw e;
        }
    }

    private static FileChannel lockAsOwner(Path path) throws IOException {
        FileChannel owner = open(path.resolve(OWNER_LOCK));
        for (int tries = 0; tries < LOCK_TRIES; tries++) {
            if (owner.tryLock() != null) {
                return owner;
            }
            pause();
        }
        owner.close();
        throw new InUseException(path);
    }

    Path path() {
        return path;
    }

    Path resolve(String name) {
        return path.resolve(name);
    }

    void announce(URI url) throws IOException {
        Path draft = Files.writeString(path.resolve(URL + ".new"), url + "\n");
        FolderLayout.makePrivate(draft);
        Files.move(draft, path.resolve(URL), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Waits until no guest is left. Those who come later wait for {@link #close}, and then find no system. */
    void awaitGuests() throws IOException {
        if (guestsLock == null) {
            guestsLock = open(path.resolve(GUESTS_LOCK));
            guestsLock.lock();
        }
    }

    void withdraw() throws IOException {
        Files.deleteIfExists(path.resolve(URL));
    }

    @Override
    public void close() throws IOException {
        ownerLock.close();
        if (guestsLock != null) {
            guestsLock.close();
        }
        OWNED.remove(path);
    }

    private static FileChannel open(Path lock) throws IOException {
        return FileChannel.open(
                lock,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                FolderLayout.OWNER_ONLY);
    }

    private static void pause() throws IOException {
        try {
            Thread.sleep(POLL_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }
}
