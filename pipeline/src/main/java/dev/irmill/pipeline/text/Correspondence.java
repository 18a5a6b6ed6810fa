package dev.irmill.pipeline.text;

import dev.irmill.ir.StableHash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says which local name of one listing stands for which of another. No two get the same partner, so two lines that are
 * equal under it do the same to the same values.
 *
 * <p>Lines are aligned three times, each time within the gaps that are left. First by their shapes together with those
 * of the lines that define their operands, which tells most loads of a function apart. Then by their own shapes. Last,
 * an instruction that was changed in place is paired with what it became, so that its users do not all seem changed.
 */
final class Correspondence {
    private final Listing base;
    private final Listing head;
    private final Map<String, Long> baseNumbers;
    private final Map<String, Long> headNumbers = new HashMap<>();
    private final Map<String, String> headNames = new HashMap<>();

    /** The lines that are not yet aligned, between two that are. */
    private record Gap(int baseStart, int baseEnd, int headStart, int headEnd) {}

    Correspondence(Listing base, Listing head) {
        this.base = base;
        this.head = head;
        this.baseNumbers = base.ownNumbering();
        head.ownNumbering()
                .forEach((name, number) -> headNumbers.put(name, number < 0 ? number : number + base.lines.size()));
        for (int i = 0; i < Math.min(base.given.size(), head.given.size()); i++) {
            headNames.put(base.given.get(i), head.given.get(i));
        }
        List<Gap> gaps = List.of(new Gap(0, base.lines.size(), 0, head.lines.size()));
        gaps = align(gaps, inContext(base), inContext(head));
        gaps = align(gaps, shapes(base), shapes(head));
        align(gaps, sorts(base), sorts(head));
    }

    /** What each line of the base says. One that is equal to one of {@link #headHashes} says the same. */
    List<Long> baseHashes() {
        return base.hashes(baseNumbers);
    }

    List<Long> headHashes() {
        return head.hashes(headNumbers);
    }

    /** What the head calls a name of the base. One that is gone gets a suffix, if the head uses it for another. */
    String inHeadsNames(String name) {
        boolean clashes = baseNumbers.containsKey(name) && headNumbers.containsKey(name);
        return headNames.getOrDefault(name, clashes ? name + ".old" : name);
    }

    private static List<Long> shapes(Listing listing) {
        return listing.lines.stream().map(Line::shape).toList();
    }

    /** Only whether a line is a label, makes a value or does neither. */
    private static List<Long> sorts(Listing listing) {
        return listing.lines.stream()
                .map(line -> line.defines() == null ? 0L : isLabel(line) ? 1L : 2L)
                .toList();
    }

    static boolean isLabel(Line line) {
        return line.defines() != null && !line.text().startsWith(" ");
    }

    /** A label is known by the line after it, and an argument by its place. */
    private static List<Long> inContext(Listing listing) {
        List<Long> own = new ArrayList<>(shapes(listing));
        for (int i = 0; i + 1 < own.size(); i++) {
            if (isLabel(listing.lines.get(i))) {
                own.set(i, own.get(i) + own.get(i + 1));
            }
        }
        Map<String, Long> meanings = new HashMap<>();
        listing.ownNumbering()
                .forEach((name, number) -> meanings.put(name, number < 0 ? number : own.get((int) (number - 1))));
        List<Long> hashes = new ArrayList<>(listing.hashes(meanings));
        for (int i = 0; i < hashes.size(); i++) {
            hashes.set(i, StableHash.mix(hashes.get(i), own.get(i)));
        }
        return hashes;
    }

    private List<Gap> align(List<Gap> gaps, List<Long> baseKeys, List<Long> headKeys) {
        List<Gap> left = new ArrayList<>();
        for (Gap gap : gaps) {
            int inBase = gap.baseStart();
            int inHead = gap.headStart();
            for (Edit edit :
                    Edit.between(baseKeys.subList(inBase, gap.baseEnd()), headKeys.subList(inHead, gap.headEnd()))) {
                while (inBase < gap.baseStart() + edit.baseStart()) {
                    pair(inBase++, inHead++);
                }
                left.add(new Gap(inBase, inBase + edit.removed(), inHead, inHead + edit.added()));
                inBase += edit.removed();
                inHead += edit.added();
            }
            while (inBase < gap.baseEnd()) {
                pair(inBase++, inHead++);
            }
        }
        return left;
    }

    private void pair(int inBase, int inHead) {
        String one = base.lines.get(inBase).defines();
        String other = head.lines.get(inHead).defines();
        if (one != null && other != null) {
            headNumbers.put(other, inBase + 1L);
            headNames.put(one, other);
        }
    }
}
