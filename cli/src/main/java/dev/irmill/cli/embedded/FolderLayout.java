package dev.irmill.cli.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a data folder holds, which tells it from any other folder, and who may look into it. */
final class FolderLayout {
    static final String OWNER_LOCK = "owner.lock";
    static final String GUESTS_LOCK = "guests.lock";
    static final String URL = "url";
    static final String LOG = "irmill.log";
    static final String SETTINGS = "application.properties";
    static final String POSTGRES = "postgres";
    static final String KAFKA = "kafka";

    /** For a file that no other user may open, even for a moment. */
    static final FileAttribute<Set<PosixFilePermission>> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    /** A user may write the settings before the first start, and give irmill a file system of its own. */
    private static final Set<String> BEFORE_FIRST_START = Set.of(SETTINGS, "lost+found");

    private static final Set<String> DURING_FIRST_START = Set.of(OWNER_LOCK, GUESTS_LOCK, LOG);
    private static final List<String> PRIVATE =
            List.of(OWNER_LOCK, GUESTS_LOCK, URL, LOG, LOG + ".1", SETTINGS, POSTGRES, KAFKA);

    private static final int STICKY = 0b1_000_000_000;
    private static final Set<PosixFilePermission> OWNERS_RIGHTS =
            Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE, PosixFilePermission.OWNER_EXECUTE);

    private FolderLayout() {}

    /** Refuses a folder that has files and is not irmill's. Asked in this order, a first start may go on meanwhile. */
    static void requireEmptyOrOurs(Path folder) throws IOException {
        if (!isUnused(folder) && !isEstablished(folder)) {
            throw new IOException(
                    folder + " holds other files and is not irmill's data folder: give --data a new or empty folder");
        }
    }

    /** Nothing is deleted in a folder before its database has a password. */
    private static boolean isUnused(Path folder) throws IOException {
        List<String> names = namesIn(folder);
        boolean begun = Files.exists(folder.resolve(OWNER_LOCK));
        for (String name : names) {
            boolean ours = DURING_FIRST_START.contains(name)
                    || (name.equals(POSTGRES) && hasOnlyPasswordDrafts(folder.resolve(POSTGRES)));
            if (!BEFORE_FIRST_START.contains(name) && !(begun && ours)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasOnlyPasswordDrafts(Path postgres) throws IOException {
        return Files.isDirectory(postgres)
                && namesIn(postgres).stream().allMatch(name -> name.startsWith(Postgres.PASSWORD));
    }

    private static boolean isEstablished(Path folder) {
        Path postgres = folder.resolve(POSTGRES);
        return Files.isRegularFile(postgres.resolve(Postgres.PASSWORD))
                && (Files.exists(folder.resolve(OWNER_LOCK))
                        || Files.exists(postgres.resolve(PostgresPrograms.FOLDER)));
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> String.valueOf(entry.getFileName())).toList();
        }
    }

    /**
     * Keeps other users out. Each part is closed as well as the whole, because the folder may be a shared one such as
     * {@code /tmp}, or another user's, or have to let PostgreSQL's user pass.
     */
    static void closeToOthers(Path folder) throws IOException {
        Object user = Files.getOwner(folder.resolve(OWNER_LOCK));
        boolean shared = ((Integer) Files.getAttribute(folder, "unix:mode") & STICKY) != 0;
        if (!shared && Files.getOwner(folder).equals(user)) {
            makePrivate(folder);
        }
        for (String name : PRIVATE) {
            Path part = folder.resolve(name);
            boolean mayBeOthers = name.equals(SETTINGS);
            if (Files.exists(part, LinkOption.NOFOLLOW_LINKS)
                    && !Files.isSymbolicLink(part)
                    && (!mayBeOthers || Files.getOwner(part).equals(user))) {
                makePrivate(part);
            }
        }
    }

    /** Makes a folder, unless it is there, for this user alone. */
    static Path privateFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
            makePrivate(folder);
        }
        return folder;
    }

    static void makePrivate(Path path) throws IOException {
        Set<PosixFilePermission> rights = Files.getPosixFilePermissions(path);
        if (rights.retainAll(OWNERS_RIGHTS)) {
            Files.setPosixFilePermissions(path, rights);
        }
    }
}
