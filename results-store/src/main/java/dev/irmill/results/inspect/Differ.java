package dev.irmill.results.inspect;

import dev.irmill.pipeline.api.Diff;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.text.Item;
import dev.irmill.pipeline.text.Listing;
import dev.irmill.pipeline.text.ListingDiff;
import dev.irmill.pipeline.text.ModuleText;
import dev.irmill.pipeline.text.Outline;
import dev.irmill.results.Problems;
import dev.irmill.results.query.NameMatch;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Shows how one item of a module differs between two batches. */
@Service
class Differ {
    private final TrailStore trails;
    private final FunctionTexts texts;
    private final ToolchainReplayer toolchains;

    Differ(TrailStore trails, FunctionTexts texts, ToolchainReplayer toolchains) {
        this.trails = trails;
        this.texts = texts;
        this.toolchains = toolchains;
    }

    Diff diff(StoredModule base, StoredModule head, String typed) {
        ModuleTrails inBase = trails.of(base);
        ModuleTrails inHead = trails.of(head);
        String name = NameMatch.resolve(
                typed, union(inBase.middle().keySet(), inHead.middle().keySet()));
        Trail before = inBase.survivor(name);
        Trail after = inHead.survivor(name);
        if (before == null && after == null) {
            return ofGlobal(base, head, typed);
        }
        Set<String> notes = new LinkedHashSet<>();
        Listing baseIr = before == null ? Listing.EMPTY : texts.optimized(base, name, notes);
        Listing headIr = after == null ? Listing.EMPTY : texts.optimized(head, name, notes);
        Listing baseCode = before == null ? Listing.EMPTY : texts.assembly(base, name, notes);
        Listing headCode = after == null ? Listing.EMPTY : texts.assembly(head, name, notes);
        boolean differs = before == null
                || after == null
                || before.last().fingerprint() != after.last().fingerprint();
        boolean byToolchains = differs && toolchains.ran(base) && toolchains.ran(head);
        String pass = byToolchains ? toolchains.firstDifferingPass(base, head, name, notes) : null;
        return answer(base, head, between(baseIr, headIr), between(baseCode, headCode), pass, notes);
    }

    /** A string's name is only a number, so the sides are those that a comparison pairs, which one of them may lack. */
    private Diff ofGlobal(StoredModule base, StoredModule head, String typed) {
        Set<String> notes = new LinkedHashSet<>();
        ModuleText before = texts.optimized(base, notes);
        ModuleText after = texts.optimized(head, notes);
        if (!notes.isEmpty()) {
            return answer(base, head, null, null, null, notes);
        }
        Set<String> names = before == null || after == null ? Set.of() : union(before.names(), after.names());
        String name = NameMatch.resolve(typed, names);
        if (before == null || after == null || !names.contains(name)) {
            throw Problems.notFound("function or global " + typed + " in either batch's output for "
                    + head.item().name());
        }
        String diff = "";
        for (Outline.Change change : Outline.of(before).changesTo(Outline.of(after))) {
            if (change.item().name().equals(name)) {
                diff = between(listingOf(change.base(), before), listingOf(change.head(), after));
            }
        }
        return answer(base, head, diff, null, null, notes);
    }

    private static @Nullable Listing listingOf(@Nullable Item item, ModuleText module) {
        return item == null ? Listing.EMPTY : module.listing(item.name());
    }

    private static Set<String> union(Set<String> one, Set<String> other) {
        Set<String> both = new LinkedHashSet<>(one);
        both.addAll(other);
        return both;
    }

    private static @Nullable String between(@Nullable Listing base, @Nullable Listing head) {
        return base == null || head == null ? null : ListingDiff.between(base, head);
    }

    private static Diff answer(
            StoredModule base,
            StoredModule head,
            @Nullable String ir,
            @Nullable String code,
            @Nullable String pass,
            Set<String> notes) {
        return new Diff(
                base.item().id(),
                head.item().id(),
                ir,
                code,
                pass,
                List.copyOf(notes),
                Demangler.namesIn(ir + "\n" + code));
    }
}
