package dev.irmill.cli.clang;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Progress;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Names;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.input.ModuleNames;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Makes the IR of each entry of some {@code compile_commands.json}, in a temporary folder, on all cores. */
public final class CompilationDatabase implements Closeable {
    private record Made(
            DatabaseEntry entry,
            @Nullable Path bitcode,
            @Nullable Failure failure) {}

    private final Console console;
    private final ClangFinder finder = new ClangFinder();
    private final SortedMap<String, Path> modules = new TreeMap<>();
    private final SortedMap<String, Failure> failures = new TreeMap<>();
    private @Nullable Path scratch;
    private int skipped;

    public CompilationDatabase(Console console) {
        this.console = console;
    }

    public static boolean isOne(Path path) {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(".json") && !Files.isDirectory(path);
    }

    /** The files of bitcode, by the names of their modules. */
    public SortedMap<String, Path> modules() {
        return modules;
    }

    /** The modules of which clang made no IR. */
    public SortedMap<String, Failure> failures() {
        return failures;
    }

    /** How many entries are of no language that has IR, such as assembly. */
    public int skipped() {
        return skipped;
    }

    public void load(List<Path> files) throws IOException, InterruptedException {
        List<DatabaseEntry> entries = new ArrayList<>();
        for (Path file : files) {
            entries.addAll(DatabaseEntry.readAll(file));
        }
        List<Made> made = entries.isEmpty() ? new ArrayList<>() : makeAll(entries);
        made.removeIf(one -> one.bitcode() == null && one.failure() == null);
        skipped = entries.size() - made.size();
        List<String> names = ModuleNames.ofSources(
                made.stream().map(one -> one.entry().source()).toList());
        for (int i = 0; i < made.size(); i++) {
            Path bitcode = made.get(i).bitcode();
            if (bitcode != null) {
                modules.put(names.get(i), bitcode);
            } else {
                failures.put(names.get(i), made.get(i).failure());
            }
        }
    }

    private List<Made> makeAll(List<DatabaseEntry> entries) throws IOException, InterruptedException {
        Path root = Files.createTempDirectory("irmill-ir");
        scratch = root;
        Path here = Path.of("").toAbsolutePath();
        String found = finder.find(console, here, new LocalShell(here, root, console.environment()));
        // Each entry runs in a folder of its own.
        String clang = found.contains("/")
                ? Names.fromText(here.resolve(Names.display(found)).toString())
                : found;
        ExecutorService workers =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try (Progress progress = new Progress(console)) {
            List<Future<Made>> pending = new ArrayList<>();
            for (DatabaseEntry entry : entries) {
                Path folder = Files.createDirectory(root.resolve(Integer.toString(pending.size())));
                pending.add(workers.submit(() -> make(entry, clang, folder)));
            }
            List<Made> made = new ArrayList<>();
            for (Future<Made> next : pending) {
                made.add(next.get());
                progress.show("Running clang", made.size(), entries.size(), 0);
            }
            return made;
        } catch (ExecutionException e) {
            throw new IOException(
                    "cannot run clang: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        } finally {
            workers.shutdownNow();
        }
    }

    private Made make(DatabaseEntry entry, String clang, Path folder) throws IOException {
        if (!Files.isDirectory(entry.directory())) {
            return failed(entry, "its directory " + entry.directory() + " does not exist");
        }
        LocalShell shell = new LocalShell(entry.directory(), folder, console.environment());
        FrontEnd frontEnd = new FrontEnd(shell, clang, entry.isCxx());
        Plan plan = frontEnd.plan(withoutWarnings(entry.arguments()));
        if (plan.failed()) {
            return failed(entry, "clang refused its flags:\n" + Names.display(plan.diagnostics()));
        }
        List<ClangJob> jobs =
                plan.jobs().stream().filter(ClangJob::generatesCode).toList();
        if (jobs.isEmpty()) {
            return new Made(entry, null, null);
        }
        // A command that compiles several files has an entry for each.
        ClangJob job = jobs.stream()
                .filter(each -> entry.directory()
                        .resolve(Names.display(each.input()))
                        .normalize()
                        .equals(entry.source()))
                .findFirst()
                .orElse(jobs.get(0));
        byte[] bitcode = frontEnd.makeIr(job.withoutDependencies()).bitcode();
        if (bitcode == null) {
            return failed(entry, "clang made no IR of it:\n" + shell.said());
        }
        PathUtils.cleanDirectory(folder);
        return new Made(entry, Files.write(folder.resolve("module.bc"), bitcode), null);
    }

    /** The database may be another compiler's, whose -Werror was not meant for clang's warnings. */
    private static List<String> withoutWarnings(List<String> arguments) {
        List<String> quiet = new ArrayList<>(List.of("-w"));
        quiet.addAll(arguments);
        return quiet;
    }

    private static Made failed(DatabaseEntry entry, String message) {
        return new Made(entry, null, Failure.of(FailureKind.INVALID_INPUT, message.stripTrailing()));
    }

    @Override
    public void close() throws IOException {
        if (scratch != null) {
            PathUtils.deleteDirectory(scratch);
        }
    }
}
