package dev.irmill.ir.log;

import java.util.List;
import java.util.SortedMap;

/**
 * What one pass did to one function. There is an entry only if the pass changed it or had something to remark.
 *
 * @param function the name as people read it; empty for a change to the module's variables
 * @param step the pass's position in the pass list, from 1; {@link #INPUT} has 0, back ends {@link #BACK_END} and up
 * @param before instructions before the pass
 * @param after instructions after it; 0 if it deleted the function
 * @param fingerprint a hash of the function afterwards that ignores local names and numbering
 * @param rules how often each rule fired, by name
 * @param inlined the callees that the pass copied into the function
 * @param figures a back end's measurements, such as {@code codeSize}, {@code frameSize} and {@code spills}
 * @param bytesFingerprint for finished machine code, a hash of its bytes without what they refer to; otherwise 0. The
 *     first release's logs lack it, and have that hash as their {@code fingerprint}.
 */
public record PassEntry(
        String function,
        String pass,
        int step,
        int before,
        int after,
        long fingerprint,
        SortedMap<String, Integer> rules,
        List<Remark> remarks,
        List<String> inlined,
        SortedMap<String, Long> figures,
        long bytesFingerprint) {
    /** The name under which each function's state before any pass is entered. */
    public static final String INPUT = "input";

    /** The step of a back end's first entry, beyond any pass list. */
    public static final int BACK_END = 10_000;

    /** An entry for anything but finished machine code. */
    public PassEntry(
            String function,
            String pass,
            int step,
            int before,
            int after,
            long fingerprint,
            SortedMap<String, Integer> rules,
            List<Remark> remarks,
            List<String> inlined,
            SortedMap<String, Long> figures) {
        this(function, pass, step, before, after, fingerprint, rules, remarks, inlined, figures, 0);
    }
}
