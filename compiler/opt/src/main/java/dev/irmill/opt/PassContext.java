package dev.irmill.opt;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Job;
import dev.irmill.ir.Names;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.Remark;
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
public final class PassContext {
    /** Keeps a log small when a pass has the same thing to say about thousands of instructions. */
    private static final int MAX_REMARKS = 16;

    private final Function function;
    private final String displayName;
    private final Job job;
    private final Map<Class<?>, Object> moduleFacts;
    private @Nullable Dominators dominators;
    private @Nullable Loops loops;
    private final RuleCounts rules = new RuleCounts();
    private final List<Remark> remarks = new ArrayList<>();
    private final Set<String> inlined = new LinkedHashSet<>();

    /** A context of its own, for running a pass outside a pass list. */
    public PassContext(Function function, Job job) {
        this(function, job, new ConcurrentHashMap<>());
    }

    PassContext(Function function, Job job, Map<Class<?>, Object> moduleFacts) {
        this.function = function;
        this.displayName = Names.display(function.name());
        this.job = job;
        this.moduleFacts = moduleFacts;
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

    /** The current dominator tree. It is built again only if the control flow has changed. */
    public Dominators dominators() {
        if (dominators == null || !dominators.isCurrent()) {
            dominators = new Dominators(function);
        }
        return dominators;
    }

    /** The current loops. They are found again only if the control flow has changed. */
    public Loops loops() {
        if (loops == null || !loops.dominators().isCurrent()) {
            loops = new Loops(dominators());
        }
        return loops;
    }

    /** The module's one instance of a cache. Several threads may use it at once. */
    public <T> T shared(Class<T> type, Supplier<T> create) {
        Object known = moduleFacts.get(type);
        return type.cast(known != null ? known : moduleFacts.computeIfAbsent(type, unused -> create.get()));
    }

    /** Counts a rewrite under its name, which is in lower case with hyphens. */
    public void fired(String rule) {
        rules.add(rule);
    }

    /** Says why a near miss was declined. The message is made only if there is room for it. */
    public void missed(@Nullable Instruction at, String name, Supplier<String> message) {
        remark(at, Remark.Kind.MISSED, name, message);
    }

    /** Says what was done, where the rule's name does not say enough. */
    public void passed(@Nullable Instruction at, String name, Supplier<String> message) {
        remark(at, Remark.Kind.PASSED, name, message);
    }

    private void remark(@Nullable Instruction at, Remark.Kind kind, String name, Supplier<String> message) {
        if (remarks.size() < MAX_REMARKS) {
            Remark remark = Remark.at(at, kind, name, message.get());
            if (!remarks.contains(remark)) {
                remarks.add(remark);
            }
        }
    }

    /** Notes that a callee's body was copied into the function. */
    public void inlined(Function callee) {
        inlined.add(Names.display(callee.name()));
    }

    /** Whether the running pass has remarked on anything. */
    public boolean hasRemarks() {
        return !remarks.isEmpty();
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
        remarks.clear();
        inlined.clear();
        return entry;
    }
}
