package dev.irmill.results.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.inspect.AssemblyJob;
import dev.irmill.pipeline.inspect.SourceJob;
import dev.irmill.pipeline.job.JobClient;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.text.AssemblyText;
import dev.irmill.pipeline.text.Listing;
import dev.irmill.pipeline.text.ModuleText;
import dev.irmill.results.artifact.Artifacts;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentLruCache;

/**
 * A function's source, optimized IR, assembly and log entries. What cannot be had is null, with a note that says why.
 *
 * <p>Assembly is stored only if the batch emitted it. Otherwise a worker runs the back end again on the optimized IR, and its
 * result is shown only where its fingerprint is the stored one.
 */
@Service
class FunctionTexts {
    /** A diff looks at two modules, and the next request is most often for another function of the same ones. */
    private static final int REMEMBERED = 4;

    private record Recipe(Hash ir, Target target, CompileOptions options) {}

    private record Optimized(Hash ir, List<String> unnamed) {}

    private record Remade(AssemblyText text, Map<String, AssemblyJob.Hashes> code) {}

    private final Artifacts artifacts;
    private final Batches batches;
    private final TrailStore trails;
    private final Workshop workshop;
    private final ConcurrentLruCache<Hash, ModuleText> sources;
    private final ConcurrentLruCache<Optimized, ModuleText> optimized;
    private final ConcurrentLruCache<Hash, AssemblyText> assemblies;
    private final ConcurrentLruCache<Recipe, Remade> remade = new ConcurrentLruCache<>(REMEMBERED, this::remake);

    FunctionTexts(Artifacts artifacts, Batches batches, TrailStore trails, Workshop workshop) {
        this.artifacts = artifacts;
        this.batches = batches;
        this.trails = trails;
        this.workshop = workshop;
        this.sources = new ConcurrentLruCache<>(
                REMEMBERED,
                hash -> new ModuleText(workshop.ask(SourceJob.request(hash)).text(), List.of()));
        this.optimized =
                new ConcurrentLruCache<>(REMEMBERED, key -> new ModuleText(workshop.bytes(key.ir()), key.unnamed()));
        this.assemblies = new ConcurrentLruCache<>(REMEMBERED, hash -> new AssemblyText(workshop.bytes(hash)));
    }

    @Nullable
    Listing source(StoredModule module, String function, Set<String> notes) {
        Hash hash = module.source();
        return hash == null
                ? null
                : orNote("source", notes, () -> sources.get(hash).definition(function));
    }

    @Nullable
    Listing optimized(StoredModule module, String function, Set<String> notes) {
        ModuleText text = optimized(module, notes);
        return text == null ? null : text.definition(function);
    }

    /** The whole module's optimized IR. */
    @Nullable
    ModuleText optimized(StoredModule module, Set<String> notes) {
        Hash hash = blobOf(module, ArtifactKind.LL);
        List<String> unnamed = trails.of(module).unnamedSurvivors();
        return hash == null ? null : orNote("optimized IR", notes, () -> optimized.get(new Optimized(hash, unnamed)));
    }

    @Nullable
    Listing assembly(StoredModule module, String function, Set<String> notes) {
        ModuleTrails all = trails.of(module);
        Hash stored = blobOf(module, ArtifactKind.ASM);
        if (stored != null) {
            return orNote("assembly", notes, () -> assemblies.get(stored).listing(function, all.unnamedSurvivors()));
        }
        Trail logged = all.backEnd().get(function);
        Hash ir = blobOf(module, ArtifactKind.LL);
        String target = module.item().target();
        if (logged == null || ir == null || target == null) {
            return null;
        }

        Batch batch = batches.get(module.item().batch());
        String advice = ". Compile with --emit obj,asm to keep it.";
        if (batch.options().usesToolchain()) {
            notes.add("Batch " + batch.id() + " kept no assembly" + advice);
            return null;
        }
        String lacking = "Batch " + batch.id()
                + " kept no assembly, and this build of irmill does not make the same code again" + advice;
        return orNote("assembly", notes, () -> {
            Remade again = remade.get(new Recipe(ir, Target.ofLabel(target), batch.options()));
            AssemblyJob.Hashes now = again.code().get(logged.function());
            Trail.Step then = logged.last();
            if (now == null
                    || then.fingerprint()
                            != (then.bytesFingerprint() == 0 ? now.bytesFingerprint() : now.fingerprint())) {
                notes.add(lacking);
                return null;
            }
            if (then.fingerprint() != now.fingerprint()) {
                notes.add("Batch " + batch.id()
                        + " kept no assembly. This has the same bytes as its code, but its log cannot"
                        + " vouch for the symbols and constants.");
            }
            return again.text().listing(function, all.unnamedSurvivors());
        });
    }

    List<PassEntry> log(StoredModule module, String function) {
        List<PassEntry> entries = new ArrayList<>();
        Trail code = trails.of(module).backEnd().get(function);
        String inBackEnd = code == null ? null : code.function();
        for (Hash part : artifacts.of(module.item().id()).parts().getOrDefault(ArtifactKind.LOG, List.of())) {
            PassLogJson.read(workshop.bytes(part)).stream()
                    .filter(entry -> entry.function().equals(entry.step() < PassEntry.BACK_END ? function : inBackEnd))
                    .forEach(entries::add);
        }
        return entries;
    }

    private Remade remake(Recipe recipe) {
        AssemblyJob.Answer made = workshop.ask(AssemblyJob.request(recipe.ir(), recipe.target(), recipe.options()));
        return new Remade(new AssemblyText(made.text()), made.code());
    }

    private @Nullable Hash blobOf(StoredModule module, ArtifactKind kind) {
        List<Hash> parts = artifacts.of(module.item().id()).parts().get(kind);
        return parts == null ? null : parts.get(0);
    }

    private static <T> @Nullable T orNote(String what, Set<String> notes, Supplier<@Nullable T> text) {
        try {
            return text.get();
        } catch (CompileException | JobClient.UnavailableException e) {
            notes.add("The " + what + " cannot be shown: " + e.getMessage());
            return null;
        }
    }
}
