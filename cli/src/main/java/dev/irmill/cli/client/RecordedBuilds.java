package dev.irmill.cli.client;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Diagnostics;
import dev.irmill.cli.console.Progress;
import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.InputLimits;
import dev.irmill.pipeline.input.InputSet;
import dev.irmill.pipeline.input.ModuleNames;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The files that {@code irmill cc} compiled under {@code IRMILL_LABEL}, until they become a batch.
 *
 * <p>A build never says that it has ended. So each file's IR waits in a folder beside the default data folder, and the
 * next command that reaches the build's service first submits all that have one label.
 */
public final class RecordedBuilds {
    private static final String NOTE = ".json";
    private static final String BITCODE = ".bc";
    private static final int WAIT_SECONDS = 30;

    private record Entry(Path note, String label, Path source, String output, CompileOptions options) {
        Path bitcode() {
            return Path.of(note.toString().replaceFirst("\\.json$", BITCODE));
        }
    }

    private RecordedBuilds() {}

    /** @param server null for the embedded pipeline on the default data folder */
    private static Path folderFor(@Nullable URI server, Console console) {
        String service = server == null ? "embedded" : digest(server.toString().replaceFirst("/+$", ""));
        return new DataFlag().folder(console).resolveSibling("irmill-builds").resolve(service);
    }

    private static String digest(String text) {
        return DigestUtils.sha256Hex(text);
    }

    /** Keeps a module if the environment has a label. A later one of the same source and output takes its place. */
    public static synchronized void record(
            Console console, Path source, String output, CompileOptions options, byte[] bitcode) {
        String label = console.variable("IRMILL_LABEL");
        if (label == null) {
            return;
        }
        String server = console.variable("IRMILL_SERVER");
        Path folder = folderFor(server == null ? null : ServiceFlags.parse(server), console);
        String key = digest(label + '\0' + source + '\0' + output);
        ObjectNode note = Json.NODES
                .objectNode()
                .put("label", label)
                .put("source", source.toString())
                .put("output", output);
        ObjectNode spelled = note.putObject("options");
        options.with(BatchOption.EMIT, null)
                .spelled()
                .forEach((name, value) -> spelled.put(name, Objects.toString(value, null)));
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try (FileChannel lock = openLock(folder)) {
                lock.lock();
                replace(folder.resolve(key + BITCODE), bitcode);
                replace(folder.resolve(key + NOTE), note.toString().getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new Refusal("cannot record it for IRMILL_LABEL: " + Refusal.describe(e), e);
        }
    }

    private static FileChannel openLock(Path folder) throws IOException {
        return FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    private static void replace(Path file, byte[] bytes) throws IOException {
        Files.move(Files.write(file.resolveSibling("new"), bytes), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Makes a batch of each build that waits for this service, and waits for their ends. */
    static void submit(Client client, @Nullable URI server, Console console) throws IOException {
        Path folder = folderFor(server, console);
        if (!Files.isDirectory(folder)) {
            return;
        }
        for (long id : uploadAll(folder, client, console)) {
            try (Progress progress = new Progress(console)) {
                progress.show("Compiling a recorded build");
                Route route = Route.toBatch(id, "").with("wait", WAIT_SECONDS);
                Batch batch = client.get(route, Batch.class).value();
                while (batch.state().equals(Batch.RUNNING)) {
                    batch = client.get(route, Batch.class).value();
                }
            }
        }
    }

    private static synchronized List<Long> uploadAll(Path folder, Client client, Console console) throws IOException {
        List<Long> batches = new ArrayList<>();
        try (FileChannel lock = openLock(folder)) {
            lock.lock();
            for (List<Entry> build : readBuilds(folder)) {
                String label = build.get(0).label();
                try {
                    batches.add(upload(build, client, console));
                } catch (Refusal refusal) {
                    String kept = "the build '" + label + "' stays in " + folder + ": " + refusal.getMessage();
                    new Diagnostics(console, false).warning("irmill", kept);
                }
            }
        }
        return batches;
    }

    /** In the order in which they began. */
    private static Collection<List<Entry>> readBuilds(Path folder) throws IOException {
        List<Path> notes = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + NOTE)) {
            files.forEach(notes::add);
        }
        notes.sort(Comparator.comparingLong(note -> note.toFile().lastModified()));
        Map<String, List<Entry>> builds = new LinkedHashMap<>();
        for (Path file : notes) {
            JsonNode note = Json.read(new ByteArrayInputStream(Files.readAllBytes(file)));
            Map<String, @Nullable String> spelled = new HashMap<>();
            note.path("options")
                    .forEachEntry((name, value) -> spelled.put(name, value.isNull() ? null : value.asString()));
            Entry entry = new Entry(
                    file,
                    note.path("label").asString(),
                    Path.of(note.path("source").asString()),
                    note.path("output").asString(),
                    CompileOptions.of(spelled));
            builds.computeIfAbsent(entry.label(), label -> new ArrayList<>()).add(entry);
        }
        return builds.values();
    }

    private static long upload(List<Entry> build, Client client, Console console) throws IOException {
        build.sort(Comparator.comparing(Entry::source).thenComparing(Entry::output));
        List<String> names =
                ModuleNames.ofSources(build.stream().map(Entry::source).toList());
        Map<String, Path> modules = new LinkedHashMap<>();
        Map<CompileOptions, Integer> votes = new LinkedHashMap<>();
        for (Entry entry : build) {
            modules.put(names.get(modules.size()), entry.bitcode());
            votes.merge(entry.options(), 1, Integer::sum);
        }
        // A batch has one set of options.
        CompileOptions options =
                Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
        InputSet inputs = InputSet.of(List.of(), modules, InputLimits.DEFAULT);
        long id = Upload.submit(client, inputs, options, build.get(0).label(), console);
        for (Entry entry : build) {
            Files.delete(entry.note());
            Files.delete(entry.bitcode());
        }
        return id;
    }
}
