package dev.irmill.results.inspect;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.inspect.AssemblyJob;
import dev.irmill.pipeline.inspect.SourceJob;
import dev.irmill.pipeline.job.JobClient;
import dev.irmill.pipeline.summary.Trail;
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

    private record Remade(Map<String, String> listings, Map<String, AssemblyJob.Hashes> code) {}

    private final Artifacts artifacts;
    private final Batches batches;
    private final TrailStore trails;
    private final Workshop workshop;
    private final ConcurrentLruCache<Hash, Map<String, String>> sources;
    private final ConcurrentLruCache<Hash, Map<String, String>> optimized;
    private final ConcurrentLruCache<Hash, Map<String, String>> assemblies;
    private final ConcurrentLruCache<Recipe, Remade> remade = new ConcurrentLruCache<>(REMEMBERED, this::remake);

    FunctionTexts(Artifacts artifacts, Batches batches, TrailStore trails, Workshop workshop) {
        this.artifacts = artifacts;
        this.batches = batches;
        this.trails = trails;
        this.workshop = workshop;
        this.sources = new ConcurrentLruCache<>(
                REMEMBERED,
                hash -> Listings.ofIr(workshop.ask(SourceJob.request(hash)).text()));
        this.optimized = new ConcurrentLruCache<>(REMEMBERED, hash -> Listings.ofIr(workshop.bytes(hash)));
        this.assemblies = new ConcurrentLruCache<>(REMEMBERED, hash -> Listings.ofAssembly(workshop.bytes(hash)));
    }

    @Nullable
    String source(StoredModule module, String function, Set<String> notes) {
        Hash hash = module.source();
        return hash == null
                ? null
                : orNote("source", notes, () -> sources.get(hash).get(function));
    }

    @Nullable
    String optimized(StoredModule module, String function, Set<String> notes) {
        Hash hash = blobOf(module, ArtifactKind.LL);
        return hash == null
                ? null
                : orNote("optimized IR", notes, () -> optimized.get(hash).get(function));
    }

    @Nullable
    String assembly(StoredModule module, String function, Set<String> notes) {
        Hash stored = blobOf(module, ArtifactKind.ASM);
        if (stored != null) {
            return orNote("assembly", notes, () -> assemblies.get(stored).get(function));
        }
        Trail logged = trails.of(module).backEnd().get(function);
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
            AssemblyJob.Hashes now = again.code().get(function);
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
            return again.listings().get(function);
        });
    }

    List<PassEntry> log(StoredModule module, String function) {
        List<PassEntry> entries = new ArrayList<>();
        for (Hash part : artifacts.of(module.item().id()).parts().getOrDefault(ArtifactKind.LOG, List.of())) {
            PassLogJson.read(workshop.bytes(part)).stream()
                    .filter(entry -> entry.function().equals(function))
                    .forEach(entries::add);
        }
        return entries;
    }

    private Remade remake(Recipe recipe) {
        AssemblyJob.Answer made = workshop.ask(AssemblyJob.request(recipe.ir(), recipe.target(), recipe.options()));
        return new Remade(Listings.ofAssembly(made.text()), made.code());
    }

    private @Nullable Hash blobOf(StoredModule module, ArtifactKind kind) {
        List<Hash> parts = artifacts.of(module.item().id()).parts().get(kind);
        return parts == null ? null : parts.get(0);
    }

    private static @Nullable String orNote(String what, Set<String> notes, Supplier<@Nullable String> text) {
        try {
            return text.get();
        } catch (CompileException | JobClient.UnavailableException e) {
            notes.add("The " + what + " cannot be shown: " + e.getMessage());
            return null;
        }
    }
}
