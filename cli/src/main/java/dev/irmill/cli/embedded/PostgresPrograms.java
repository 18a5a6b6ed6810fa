package dev.irmill.cli.embedded;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.springframework.util.FileSystemUtils;
import org.tukaani.xz.XZInputStream;

/** PostgreSQL's programs: unpacked from the class path, and run in a way that PostgreSQL accepts. */
final class PostgresPrograms {
    /** They stay beside the data, so that a later release finds the old version that pg_upgrade needs. */
    static final String FOLDER = "programs-18.4";

    private static final String NOBODY = "65534";
    private static final int OWNER_MAY_EXECUTE = 0b001_000_000;

    private final Path folder;
    private final Path home;
    private final List<String> prefix;

    private PostgresPrograms(Path folder, List<String> prefix) {
        this.folder = folder;
        this.home = folder.resolve(FOLDER);
        this.prefix = prefix;
    }

    /** Unpacks them into the folder, unless they are there. */
    static PostgresPrograms in(Path folder) throws IOException {
        if (!Files.isDirectory(folder.resolve(FOLDER))) {
            Path draft = folder.resolve(FOLDER + ".new");
            FileSystemUtils.deleteRecursively(draft);
            unpack(draft);
            Files.move(draft, folder.resolve(FOLDER), StandardCopyOption.ATOMIC_MOVE);
        }
        return new PostgresPrograms(folder, new UnixSystem().getUid() == 0 ? disguise(folder) : List.of());
    }

    private static void unpack(Path into) throws IOException {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        String archive = Map.of("amd64", "x86_64", "aarch64", "arm_64").getOrDefault(processor, processor);
        InputStream packed = PostgresPrograms.class.getResourceAsStream("/postgres-linux-" + archive + ".txz");
        if (!system.equals("Linux") || packed == null) {
            throw new IOException("there is no embedded PostgreSQL for %s on %s: use --local or --server"
                    .formatted(system, processor));
        }
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(packed)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path path = entry.resolveIn(into);
                Files.createDirectories(entry.isDirectory() ? path : path.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
                } else if (entry.isFile()) {
                    Files.copy(tar, path);
                    path.toFile().setExecutable((entry.getMode() & OWNER_MAY_EXECUTE) != 0, false);
                }
            }
        }
    }

    /**
     * PostgreSQL refuses to run as root. In a user namespace of its own it is nobody, and yet reaches all of root's
     * folders. Where namespaces are forbidden, as in many containers, it really becomes nobody and is given its folder.
     */
    private static List<String> disguise(Path folder) throws IOException {
        List<String> unshare = List.of("unshare", "--user");
        boolean ownedByRoot = Files.getAttribute(folder, "unix:uid").equals(0);
        if (ownedByRoot && succeeds(unshare, "true")) {
            return unshare;
        }
        List<String> setpriv = List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups");
        Path data = Objects.requireNonNull(folder.getParent());
        boolean reachable = data.toFile().setExecutable(true, false)
                && succeeds(List.of("chown", "-R", NOBODY + ":" + NOBODY), folder.toString())
                && succeeds(setpriv, "test", "-w", folder.toString());
        if (!reachable) {
            throw new IOException("PostgreSQL does not run as root, and no other user can reach " + folder
                    + ": run irmill as an ordinary user, or choose another folder with --data");
        }
        return setpriv;
    }

    private static boolean succeeds(List<String> prefix, String... words) {
        try {
            run(new ProcessBuilder(
                    Stream.concat(prefix.stream(), Stream.of(words)).toList()));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    Path server() {
        return home.resolve("bin/postgres");
    }

    /** Runs a program in the folder, and fails with its output unless it succeeds. */
    void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(prefix);
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.startsWith("IRMILL_"));
        builder.environment().put("LC_ALL", "C");
        run(builder);
    }

    private static void run(ProcessBuilder builder) throws IOException {
        Process process = builder.redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(output.strip());
        }
    }
}
