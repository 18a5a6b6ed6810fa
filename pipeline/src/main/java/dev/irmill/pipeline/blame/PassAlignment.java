package dev.irmill.pipeline.blame;

import dev.irmill.ir.log.PassEntry;
import dev.irmill.pipeline.summary.Trail;
import java.util.BitSet;
import java.util.List;

/**
 * Lays two pass lists along one axis, as a diff would. A step's number means nothing in the other list: leave one pass
 * out, and all later ones move up.
 */
public final class PassAlignment {
    private final int[] basePositions;
    private final int[] headPositions;
    private final BitSet oneSided = new BitSet();

    /** Takes names with commas between them. Position 0 is the input's. */
    public PassAlignment(String baseList, String headList) {
        List<String> base = split(baseList);
        List<String> head = split(headList);
        basePositions = new int[base.size() + 1];
        headPositions = new int[head.size() + 1];
        int[][] common = longestCommonTails(base, head);
        int inBase = 0;
        int inHead = 0;
        for (int position = 1; inBase < base.size() || inHead < head.size(); position++) {
            boolean bothGoOn = inBase < base.size() && inHead < head.size();
            if (bothGoOn && base.get(inBase).equals(head.get(inHead))) {
                basePositions[++inBase] = position;
                headPositions[++inHead] = position;
                continue;
            }
            oneSided.set(position);
            if (bothGoOn ? common[inBase + 1][inHead] >= common[inBase][inHead + 1] : inBase < base.size()) {
                basePositions[++inBase] = position;
            } else {
                headPositions[++inHead] = position;
            }
        }
    }

    private static List<String> split(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }

    /** For each pair of starting points, the length of the longest common subsequence from there on. */
    private static int[][] longestCommonTails(List<String> base, List<String> head) {
        int[][] lengths = new int[base.size() + 1][head.size() + 1];
        for (int i = base.size() - 1; i >= 0; i--) {
            for (int j = head.size() - 1; j >= 0; j--) {
                lengths[i][j] = base.get(i).equals(head.get(j))
                        ? lengths[i + 1][j + 1] + 1
                        : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
            }
        }
        return lengths;
    }

    int inBase(Trail.Step step) {
        return positionOf(step, basePositions);
    }

    int inHead(Trail.Step step) {
        return positionOf(step, headPositions);
    }

    /** A back end's steps are the same in every batch, and beyond any list. */
    private static int positionOf(Trail.Step step, int[] positions) {
        return step.step() < positions.length ? positions[step.step()] : PassEntry.BACK_END + step.step();
    }

    /** Whether only one of the lists has a pass at this position. */
    boolean isOneSided(int position) {
        return oneSided.get(position);
    }
}
