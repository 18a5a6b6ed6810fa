package dev.irmill.opt.pass;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Job;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.Remark;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.machine.Machine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What passes on one function share: its analyses, and the notes for the running pass's entry in the log. */
public final class PassContext implements Reporter {
    /** Keeps a log small when a pass has the same thing to say about thousands of instructions. */
    private static final int MAX_REMARKS = 16;

    private final Function function;
    private final String displayName;
    private final Job job;
    private final Map<Class<?>, Object> moduleFacts;
    private final AnalysisCache analyses;
    private final RuleCounts rules = new RuleCounts();
    private final List<Remark> remarks = new ArrayList<>();
    private final Set<String> inlined = new LinkedHashSet<>();

    private long lastFingerprint;
    private int round;
    private boolean needsCleanup;

    /** A context of its own, for running a pass outside a pass list. */
    public PassContext(Function function, Job job) {
        this(function, job, new ConcurrentHashMap<>());
    }

    public PassContext(Function function, Job job, Map<Class<?>, Object> moduleFacts) {
        this.function = function;
        this.displayName = function.loggedName();
        this.job = job;
        this.moduleFacts = moduleFacts;
        this.analyses = new AnalysisCache(function);
    }

    public Function function() {
        return function;
    }

    public DataLayout layout() {
        return function.module().layout();
    }

    /** Fails the module if its time is up. It reads the clock, so call it for each round, not each instruction. */
    public void poll() {
        job.poll();
    }

    /**
     * An analysis of the function, from the cache. A pass asks for one that reads instructions before it edits any,
     * since the cache notices only edits of blocks and edges.
     */
    public <T> T get(Analysis<T> analysis) {
        return analyses.get(analysis, this);
    }

    public Dominators dominators() {
        return get(Analysis.DOMINATORS);
    }

    public Loops loops() {
        return get(Analysis.LOOPS);
    }

    public ValueFacts facts() {
        return get(Analysis.FACTS);
    }

    /** What the function will run on. */
    public Machine machine() {
        return shared(Machine.Table.class, () -> new Machine.Table(function.module(), ""))
                .of(function);
    }

    /** Has the next run of {@code <cleanup>} passes in the list visit this function. */
    public void askForCleanup() {
        needsCleanup = true;
    }

    /** Notes how many runs of cleanup passes have ended. Returns whether the next is wanted. */
    public boolean enterRound(int current) {
        needsCleanup &= current == round;
        round = current;
        return needsCleanup;
    }

    /** Drops all other analyses. */
    public void keepOnly(List<Analysis<?>> kept) {
        analyses.keepOnly(kept);
    }

    /** Computes each cached analysis anew, and fails if the two differ. */
    public void verifyAnalyses() {
        analyses.verify(new PassContext(function, job, moduleFacts));
    }

    /** The module's one instance of a cache. Several threads may use it at once. */
    public <T> T shared(Class<T> type, Supplier<T> create) {
        Object known = moduleFacts.get(type);
        return type.cast(known != null ? known : moduleFacts.computeIfAbsent(type, unused -> create.get()));
    }

    @Override
    public void fired(RewriteName rewrite) {
        rules.add(rewrite.logName());
    }

    /** Says why a near miss was declined. The message is made only if there is room for it. */
    public void missed(@Nullable Instruction at, String name, Supplier<String> message) {
        if (remarks.size() < MAX_REMARKS) {
            Remark remark = Remark.at(at, Remark.Kind.MISSED, name, message.get());
            if (!remarks.contains(remark)) {
                remarks.add(remark);
            }
        }
    }

    /** Notes that a callee's body was copied into the function. */
    public void inlined(Function callee) {
        inlined.add(callee.loggedName());
    }

    /** Whether the running pass has remarked on anything. */
    public boolean hasRemarks() {
        return !remarks.isEmpty();
    }

    /** That of the latest entry, which holds until a pass changes the function. */
    public long lastFingerprint() {
        return lastFingerprint;
    }

    /** Ends a pass: its notes become an entry, and the next pass starts with none. */
    public PassEntry takeEntry(String pass, int step, int before, long fingerprint) {
        PassEntry entry = new PassEntry(
                displayName,
                pass,
                step,
                before,
                function.instructionCount(),
                fingerprint,
                rules.take(),
                List.copyOf(remarks),
                List.copyOf(inlined),
                Collections.emptySortedMap());
        lastFingerprint = fingerprint;
        remarks.clear();
        inlined.clear();
        return entry;
    }
}
