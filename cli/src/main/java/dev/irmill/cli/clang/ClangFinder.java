package dev.irmill.cli.clang;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.ir.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the clang that {@code IRMILL_CLANG} names, or else the newest on the {@code PATH} whose IR irmill reads. */
public final class ClangFinder {
    private static final int OLDEST = 14;
    private static final int NEWEST = 22;
    private static final Pattern MAJOR_VERSION = Pattern.compile("(\\d{1,4})\\.");

    private record Program(Path file, FileTime modified) {}

    /** A plain {@code clang} must be run to tell its version, which costs as much as compiling a small file. */
    private final Map<Program, Integer> versions = new ConcurrentHashMap<>();

    /** The word that runs it in the shell, whose folder is given. */
    public String find(Console console, Path folder, Shell shell) throws IOException {
        String named = console.variable("IRMILL_CLANG");
        if (named != null) {
            return Names.fromText(named);
        }
        int numbered = NEWEST;
        while (numbered >= OLDEST && onPath("clang-" + numbered, console, folder) == null) {
            numbered--;
        }
        Path plain = numbered == NEWEST ? null : onPath("clang", console, folder);
        int version = plain == null ? 0 : versionOf(plain, shell);
        if (version > numbered && version <= NEWEST) {
            return "clang";
        }
        if (numbered < OLDEST) {
            throw new Refusal("found no clang " + OLDEST + " to " + NEWEST + " on the PATH"
                    + (version == 0 ? "" : ", only clang " + version) + "; install one, or name it with IRMILL_CLANG");
        }
        return "clang-" + numbered;
    }

    private static @Nullable Path onPath(String name, Console console, Path folder) {
        for (String entry :
                Objects.requireNonNullElse(console.variable("PATH"), "/usr/bin").split(":", -1)) {
            Path program = folder.resolve(entry).resolve(name);
            if (Files.isRegularFile(program) && Files.isExecutable(program)) {
                return program;
            }
        }
        return null;
    }

    private int versionOf(Path clang, Shell shell) throws IOException {
        Program program = new Program(clang.toRealPath(), Files.getLastModifiedTime(clang));
        Integer version = versions.get(program);
        if (version == null) {
            String log = shell.scratch() + "/version";
            shell.run(List.of("clang", "-dumpversion"), Map.of(), log);
            Matcher major = MAJOR_VERSION.matcher(shell.text(log));
            if (!major.lookingAt()) {
                return 0;
            }
            version = Integer.valueOf(major.group(1));
            versions.put(program, version);
        }
        return version;
    }
}
