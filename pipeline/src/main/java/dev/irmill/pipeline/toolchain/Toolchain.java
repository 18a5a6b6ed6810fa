package dev.irmill.pipeline.toolchain;

import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.Builds;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An installation of LLVM. */
public final class Toolchain {
    static final String OPT = "opt";
    static final String LLC = "llc";
    static final String LINKER = "ld.lld";

    private static final Pattern NAME = Pattern.compile("[a-z0-9]{1,40}");
    private static final int DIGITS = 16;

    /** A file's hash, which holds as long as the file system says the same of the file. */
    private record Known(Map<String, Object> stamp, Hash content) {}

    private final String name;
    private final Path folder;
    private final ToolLimits limits;
    private final Meter meter;
    private final Map<Path, Known> known = new HashMap<>();

    Toolchain(String name, Path folder, ToolLimits limits, Meter meter) {
        this.name = name;
        this.meter = meter;
        this.folder = folder.toAbsolutePath();
        this.limits = limits;
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("the toolchain '" + name + "' needs a name of letters and digits alone");
        }
        if (!has(OPT) || !has(LLC)) {
            throw new IllegalArgumentException("the toolchain " + name + " has no opt and llc in " + folder);
        }
    }

    public String name() {
        return name;
    }

    ToolLimits limits() {
        return limits;
    }

    Meter meter() {
        return meter;
    }

    Path program(String program) {
        return folder.resolve(program);
    }

    boolean has(String program) {
        return Files.isExecutable(program(program));
    }

    /**
     * The build that its stages record. It follows the content of the programs and of LLVM's shared libraries, so a
     * rebuild in place is a new build, and a copy elsewhere is the same.
     */
    public synchronized String build() {
        StringBuilder contents = new StringBuilder();
        try {
            for (Path file : files()) {
                contents.append(contentOf(file));
            }
        } catch (NoSuchFileException beingRebuilt) {
            contents.append(UUID.randomUUID());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String identity =
                Hash.of(contents.toString().getBytes(StandardCharsets.US_ASCII)).hex();
        return Builds.of(OptStage.class, LlcStage.class) + "-llvm-" + identity.substring(0, DIGITS);
    }

    private Set<Path> files() throws IOException {
        Set<Path> files = new LinkedHashSet<>();
        Path opt = program(OPT).toRealPath();
        files.add(opt);
        files.add(program(LLC).toRealPath());
        if (has(LINKER)) {
            files.add(program(LINKER).toRealPath());
        }
        // Where LLVM's programs look for them: $ORIGIN/../lib.
        Path libraries = Objects.requireNonNull(opt.getParent()).resolveSibling("lib");
        if (Files.isDirectory(libraries)) {
            try (Stream<Path> all = Files.list(libraries)) {
                for (Path library :
                        all.filter(Toolchain::isSharedLibrary).sorted().toList()) {
                    files.add(library.toRealPath());
                }
            }
        }
        return files;
    }

    private static boolean isSharedLibrary(Path file) {
        String name = file.getFileName().toString();
        return name.startsWith("libLLVM") && name.contains(".so") && Files.isRegularFile(file);
    }

    private Hash contentOf(Path file) throws IOException {
        // The time of the last change to the inode cannot be set back, as the time of modification can.
        Map<String, Object> stamp = Files.readAttributes(file, "unix:ino,size,ctime");
        Known last = known.get(file);
        if (last == null || !last.stamp().equals(stamp)) {
            MessageDigest digest = Hash.newDigest();
            try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
            last = new Known(stamp, Hash.fromBytes(digest.digest()));
            known.put(file, last);
        }
        return last.content();
    }
}
