package dev.irmill.ir.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** Collects one module's entries, and beside them the time that each pass took. Any thread may add to it. */
public final class PassLog {
    private static final Comparator<PassEntry> ORDER = (one, other) -> one.step() != other.step()
            ? Integer.compare(one.step(), other.step())
            : Long.compare(one.fingerprint(), other.fingerprint());

    /** By function. Mangled names are long and begin alike, so sorting entries by them would be slow. */
    private final Map<String, List<PassEntry>> entries = new HashMap<>();

    private final List<String> warnings = new ArrayList<>();
    private final Map<String, LongAdder> nanos = new ConcurrentHashMap<>();
    private final SortedMap<String, Long> counters = new TreeMap<>();
    private final List<Refutation> refutations = new ArrayList<>();
    private List<String> passList = List.of();
    private long inputDigest;
    private final LongSupplier clock;

    public PassLog() {
        this(System::nanoTime);
    }

    /** @param clock what times are read from. A benchmark may give a steadier count, such as of allocated bytes. */
    public PassLog(LongSupplier clock) {
        this.clock = clock;
    }

    public synchronized void add(PassEntry entry) {
        entries.computeIfAbsent(entry.function(), name -> new ArrayList<>()).add(entry);
    }

    /** Adds something that the module's user should be told. It does not fail the module. */
    public synchronized void warn(String message) {
        warnings.add(message);
    }

    /** Notes the passes that run, in the order of their steps. Entries alone miss those that change nothing. */
    public synchronized void setPassList(List<String> names) {
        passList = List.copyOf(names);
    }

    public synchronized List<String> passList() {
        return passList;
    }

    /** Notes a hash of all that the input holds beside its functions' bodies. */
    public synchronized void setInputDigest(long digest) {
        inputDigest = digest;
    }

    /** 0 if none was noted. */
    public synchronized long inputDigest() {
        return inputDigest;
    }

    /** Adds to a statistic of the whole module. */
    public synchronized void count(String counter, long amount) {
        counters.merge(counter, amount, Long::sum);
    }

    public synchronized SortedMap<String, Long> counters() {
        return new TreeMap<>(counters);
    }

    public long now() {
        return clock.getAsLong();
    }

    public synchronized void refute(Refutation refutation) {
        refutations.add(refutation);
    }

    public synchronized List<Refutation> refutations() {
        return List.copyOf(refutations);
    }

    public void addTime(String pass, long nanoseconds) {
        nanos.computeIfAbsent(pass, name -> new LongAdder()).add(nanoseconds);
    }

    /** The entries by function and step, whatever order they came in. */
    public synchronized List<PassEntry> entries() {
        List<PassEntry> all = new ArrayList<>();
        for (List<PassEntry> ofFunction : new TreeMap<>(entries).values()) {
            ofFunction.sort(ORDER);
            all.addAll(ofFunction);
        }
        return Collections.unmodifiableList(all);
    }

    public synchronized List<String> warnings() {
        // Functions warn side by side.
        return warnings.stream().sorted().toList();
    }

    /** Nanoseconds by pass, summed over functions and threads. */
    public SortedMap<String, Long> times() {
        SortedMap<String, Long> sums = new TreeMap<>();
        nanos.forEach((pass, sum) -> sums.put(pass, sum.sum()));
        return sums;
    }
}
