package dev.irmill.results.compare;

import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blame.Verdict;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.springframework.stereotype.Component;

/** Gives changes their figures, from the trails of their modules. */
@Component
class ChangeDetails {
    private final ModuleSearch modules;
    private final TrailStore trails;

    ChangeDetails(ModuleSearch modules, TrailStore trails) {
        this.modules = modules;
        this.trails = trails;
    }

    /** In the same order. */
    List<FunctionChange> of(List<Change> changes) {
        Map<Change.Place, List<Integer>> byPlace = IntStream.range(0, changes.size())
                .boxed()
                .collect(Collectors.groupingBy(index -> changes.get(index).place()));
        Map<Long, StoredModule> found = modules.get(byPlace.keySet().stream()
                .flatMapToLong(place -> LongStream.of(place.base(), place.head()))
                .toArray());
        TrailStore.Fetched fetched = trails.fetch(List.copyOf(found.values()));
        FunctionChange[] detailed = new FunctionChange[changes.size()];
        byPlace.forEach((place, indices) -> {
            ModuleTrails base =
                    fetched.of(Optional.ofNullable(found.get(place.base())).orElseThrow(ComparedRows::gone));
            ModuleTrails head =
                    fetched.of(Optional.ofNullable(found.get(place.head())).orElseThrow(ComparedRows::gone));
            indices.forEach(index -> detailed[index] = describe(changes.get(index), base, head));
        });
        return List.of(detailed);
    }

    private static FunctionChange describe(Change change, ModuleTrails base, ModuleTrails head) {
        Verdict verdict = change.verdict();
        return new FunctionChange(
                change.place().module(),
                change.function(),
                verdict.pass(),
                verdict.rule(),
                verdict.via(),
                verdict.surfacedIn(),
                verdict.candidates(),
                change.instructionsDelta(),
                change.codeSizeDelta(),
                base.figuresOf(change.function()),
                head.figuresOf(change.function()));
    }
}
