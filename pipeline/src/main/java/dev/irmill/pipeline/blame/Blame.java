package dev.irmill.pipeline.blame;

import dev.irmill.pipeline.summary.Trail;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the functions of one module that differ between two batches, and the pass that made each differ.
 *
 * <p>It starts where a function's two trails part. If that is at the input, or at a pass that only one list has, the
 * search ends there. Otherwise the same pass was given the same function and made two things of it, and there are
 * three ways for that to happen, tried in this order:
 *
 * <ol>
 *   <li>It inlined a callee that already differed. The callee's cause is the caller's, and may be a pass that stands
 *       <em>after</em> the inliner in the list, since callees go through the whole list first.
 *   <li>The pass itself has changed: the two batches ran different builds of the compiler.
 *   <li>It read a fact about something else in the module, such as a callee's attributes. The cause is then whatever
 *       made the module differ, which is certain if there is only one such thing, and ambiguous if there are more.
 * </ol>
 *
 * <p>If the source and the passes have both changed, the first cause may hide another. Each that can have reached the
 * function is then named.
 */
public final class Blame {
    /** How far a change is followed through callees. Past it, the third way stands in. */
    private static final int MAX_DEPTH = 200;

    /**
     * What the two runs of the module had in common.
     *
     * @param traced whether both logs have an entry for each pass, which an LLVM toolchain's has not
     * @param sameData whether the sources are known to agree in all but their functions' bodies
     * @param sameBackEnd the same build, with the same options
     */
    public record Setting(
            PassAlignment passes,
            boolean traced,
            boolean sameSource,
            boolean sameData,
            boolean sameMidEnd,
            boolean sameBackEnd) {}

    private final ModuleTrails base;
    private final ModuleTrails head;
    private final Setting setting;
    private final Predicate<String> referencesDiffer;
    private final Map<String, Optional<Verdict>> verdicts = new HashMap<>();
    private @Nullable SortedSet<String> moduleCauses;

    /** @param referencesDiffer see {@link CodePair#differs} */
    public Blame(ModuleTrails base, ModuleTrails head, Setting setting, Predicate<String> referencesDiffer) {
        this.base = base;
        this.head = head;
        this.setting = setting;
        this.referencesDiffer = referencesDiffer;
    }

    /** The functions that end differently, or exist on one side only. */
    public List<String> differingFunctions() {
        List<String> names = new ArrayList<>();
        for (String name : base.middle().keySet()) {
            if (differs(base.survivor(name), head.survivor(name)) || differsInMachineCode(name)) {
                names.add(name);
            }
        }
        for (String name : head.middle().keySet()) {
            if (!base.middle().containsKey(name) && head.survivor(name) != null) {
                names.add(name);
            }
        }
        return names;
    }

    /** Why one of the {@link #differingFunctions()} differs. */
    public Verdict explain(String function) {
        if (!setting.traced()) {
            return explainUntraced(function);
        }
        Verdict first = firstCause(function);
        return setting.sameSource() ? first : withLaterCauses(function, first);
    }

    /** What can have made anything but a function's body differ. */
    public List<String> causesOutsideBodies() {
        SortedSet<String> causes = new TreeSet<>();
        if (setting.traced()) {
            addOneSidedPasses(base.middle().keySet(), head.middle().keySet(), causes);
        }
        if (!setting.sameSource()) {
            causes.add(Verdict.INPUT);
        }
        if (!setting.sameMidEnd()) {
            causes.add(Verdict.COMPILER);
        }
        return List.copyOf(causes);
    }

    /** Where only the compilers differ there is no candidate, since it takes a replay to name a pass. */
    private Verdict explainUntraced(String function) {
        boolean sameCompiler = setting.sameMidEnd() && setting.sameBackEnd();
        SortedSet<String> causes = new TreeSet<>();
        if (!setting.sameSource() && (sameCompiler || inputDiffers(function))) {
            causes.addAll(sameCompiler ? List.of(Verdict.INPUT) : List.of(Verdict.INPUT, Verdict.COMPILER));
        }
        return Verdict.among(causes, null);
    }

    private Verdict withLaterCauses(String function, Verdict first) {
        if (!base.middle().containsKey(function) || !head.middle().containsKey(function)) {
            return first;
        }
        Set<String> sources = withAllInlined(function);
        SortedSet<String> causes = new TreeSet<>(first.causes());
        if (causes.contains(Verdict.INPUT)) {
            addOneSidedPasses(sources, sources, causes);
            if (!setting.sameMidEnd()) {
                causes.add(Verdict.COMPILER);
            }
        } else if (!setting.sameData() || sources.stream().anyMatch(this::inputDiffers)) {
            causes.add(Verdict.INPUT);
        }
        return causes.size() == first.causes().size() ? first : Verdict.among(causes, first.surfacedIn());
    }

    /** The function, and each one whose code was copied into it on either side. */
    private Set<String> withAllInlined(String function) {
        Set<String> found = new HashSet<>(List.of(function));
        Deque<String> work = new ArrayDeque<>(found);
        while (!work.isEmpty()) {
            String name = work.pop();
            for (ModuleTrails module : List.of(base, head)) {
                for (Trail.Step step : stepsOf(module, name)) {
                    step.inlined().stream().filter(found::add).forEach(work::push);
                }
            }
        }
        return found;
    }

    private static List<Trail.Step> stepsOf(ModuleTrails module, String function) {
        Trail trail = module.middle().get(function);
        return trail == null ? List.of() : trail.steps();
    }

    private Verdict firstCause(String function) {
        boolean sameIr = !differs(base.survivor(function), head.survivor(function));
        Verdict inMidEnd = sameIr && !setting.sameBackEnd() ? null : follow(function, 0);
        if (inMidEnd != null) {
            return inMidEnd;
        }
        if (!sameIr) {
            return explainDeletion(function);
        }
        Parting parting =
                Objects.requireNonNull(CodePair.of(function, base, head)).parting(setting.passes());
        return setting.sameBackEnd() ? fromElsewhere(parting) : Verdict.at(parting);
    }

    private static boolean differs(@Nullable Trail one, @Nullable Trail other) {
        if (one == null || other == null) {
            return one != null || other != null;
        }
        return one.last().fingerprint() != other.last().fingerprint();
    }

    private boolean differsInMachineCode(String function) {
        CodePair code = CodePair.of(function, base, head);
        return code != null && code.differs(referencesDiffer);
    }

    private boolean inputDiffers(String function) {
        Trail one = base.middle().get(function);
        Trail other = head.middle().get(function);
        if (one == null || other == null) {
            return setting.traced() && !function.isEmpty();
        }
        Trail.Step first = one.input();
        Trail.Step second = other.input();
        return first != null && second != null && first.fingerprint() != second.fingerprint();
    }

    /** Why a function's trails through the mid-end part; null if they do not, or while that is being worked out. */
    private @Nullable Verdict follow(String function, int depth) {
        Optional<Verdict> known = verdicts.putIfAbsent(function, Optional.empty());
        if (known != null) {
            return known.orElse(null);
        }
        Parting parting = Parting.of(base.middle().get(function), head.middle().get(function), setting.passes());
        Verdict verdict = parting == null ? null : judge(parting, depth);
        verdicts.put(function, Optional.ofNullable(verdict));
        return verdict;
    }

    private Verdict judge(Parting parting, int depth) {
        if (parting.position() == 0 || setting.passes().isOneSided(parting.position())) {
            return Verdict.at(parting);
        }
        Verdict inherited = depth < MAX_DEPTH ? fromCallees(parting, depth) : null;
        if (inherited != null) {
            return inherited;
        }
        return setting.sameMidEnd() ? fromElsewhere(parting) : Verdict.at(parting);
    }

    private @Nullable Verdict fromCallees(Parting parting, int depth) {
        Verdict first = null;
        SortedSet<String> causes = new TreeSet<>();
        for (String callee : parting.inlined()) {
            Verdict verdict = endsAlike(callee) ? null : follow(callee, depth + 1);
            if (verdict != null) {
                first = first == null ? verdict.inlinedFrom(callee, parting.pass()) : first;
                causes.addAll(verdict.causes());
            }
        }
        return causes.size() > 1 ? Verdict.among(causes, parting.pass()) : first;
    }

    /** Whether a callee's two trails, even if they parted, met again. Then it brings no difference with it. */
    private boolean endsAlike(String callee) {
        return lastState(base.middle().get(callee)) == lastState(head.middle().get(callee));
    }

    private static long lastState(@Nullable Trail trail) {
        long fingerprint = 0;
        for (Trail.Step step : trail == null ? List.<Trail.Step>of() : trail.steps()) {
            fingerprint = step.size() == 0 ? fingerprint : step.fingerprint();
        }
        return fingerprint;
    }

    /** The function went the same way on both sides until one of them deleted it. */
    private Verdict explainDeletion(String function) {
        Trail.Step inBase = deletionIn(base, function);
        Trail.Step inHead = deletionIn(head, function);
        int position = inBase != null
                ? setting.passes().inBase(inBase)
                : setting.passes().inHead(Objects.requireNonNull(inHead));
        return judge(new Parting(position, inBase, inHead), MAX_DEPTH);
    }

    private static Trail.@Nullable Step deletionIn(ModuleTrails module, String function) {
        Trail trail = module.middle().get(function);
        return trail == null ? null : trail.deletion();
    }

    private Verdict fromElsewhere(Parting parting) {
        if (moduleCauses == null) {
            moduleCauses = findModuleCauses();
        }
        return moduleCauses.isEmpty() ? Verdict.at(parting) : Verdict.among(moduleCauses, parting.pass());
    }

    /** All that can have made the module differ: its input, and one-sided passes that did anything to it. */
    private SortedSet<String> findModuleCauses() {
        SortedSet<String> causes = new TreeSet<>();
        addOneSidedPasses(base.middle().keySet(), head.middle().keySet(), causes);
        boolean someInputDiffers = Stream.of(base, head)
                .flatMap(module -> module.middle().keySet().stream())
                .anyMatch(this::inputDiffers);
        if (someInputDiffers || !setting.sameData() || (causes.isEmpty() && !setting.sameSource())) {
            causes.add(Verdict.INPUT);
        }
        return causes;
    }

    private void addOneSidedPasses(Set<String> inBase, Set<String> inHead, Set<String> causes) {
        addOneSidedPasses(base, inBase, setting.passes()::inBase, causes);
        addOneSidedPasses(head, inHead, setting.passes()::inHead, causes);
    }

    private void addOneSidedPasses(
            ModuleTrails module, Set<String> functions, ToIntFunction<Trail.Step> position, Set<String> causes) {
        for (String function : functions) {
            for (Trail.Step step : stepsOf(module, function)) {
                if (setting.passes().isOneSided(position.applyAsInt(step))) {
                    causes.add(step.pass());
                }
            }
        }
    }
}
