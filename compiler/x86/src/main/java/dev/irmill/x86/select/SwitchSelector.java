package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Selects a switch. Neighboring cases with one target become a range. Dense runs of ranges become a jump table, or bit
 * tests if they have few targets, and a binary search leads to what remains.
 */
final class SwitchSelector {
    private static final int FEWEST_TABLE_RANGES = 4;
    private static final int FEWEST_BIT_TEST_RANGES = 3;
    private static final int MOST_BIT_TESTS = 3;
    private static final int MOST_IN_A_ROW = 3;

    /** A table has at most this many entries for each of its ranges. */
    private static final int ENTRIES_PER_RANGE = 10;

    /** Cases that are too sparse for one table are cut where they lie further apart than this. */
    private static final int WIDEST_GAP = 12;

    private record Range(long low, long high, MachineBlock target, float weight) {}

    /** Ranges that one test or one table handles. */
    private record Cluster(List<Range> ranges) {
        long low() {
            return ranges.get(0).low();
        }

        long high() {
            return ranges.get(ranges.size() - 1).high();
        }

        float weight() {
            float sum = 0;
            for (Range range : ranges) {
                sum += range.weight();
            }
            return sum;
        }
    }

    private final Selection selection;
    private final Values values;
    private final Edges edges;
    private final Emitter out;
    private final MachineBlock otherwise;
    private final boolean exhaustive;
    private final int size;
    private final int input;
    private final float otherwiseWeight;
    private final List<Range> ranges;

    SwitchSelector(Selection selection, Values values, Extensions extensions, Edges edges, Instruction instruction) {
        this.selection = selection;
        this.values = values;
        this.edges = edges;
        out = selection.out;
        Block fallback = instruction.successor(0);
        otherwise = selection.head(fallback);
        exhaustive =
                fallback.first() == fallback.last() && fallback.terminator().opcode() == Opcode.UNREACHABLE;
        otherwiseWeight = selection.frequencies.probability(instruction.block(), 0);
        size = Emitter.workingSizeOf(instruction.operand(0).type());
        input = extensions.zeroExtended(instruction.operand(0), size);
        ranges = findRanges(instruction);
    }

    private List<Range> findRanges(Instruction instruction) {
        List<Range> cases = new ArrayList<>();
        for (int i = 1; i < instruction.operandCount(); i++) {
            ConstantInt label = (ConstantInt) instruction.operand(i);
            long value = label.width() < Integer.SIZE ? label.unsigned() : label.signed();
            MachineBlock target = selection.head(instruction.successor(i));
            if (target != otherwise) {
                cases.add(new Range(value, value, target, selection.frequencies.probability(instruction.block(), i)));
            }
        }
        cases.sort(Comparator.comparingLong(Range::low));
        List<Range> merged = new ArrayList<>();
        for (Range next : cases) {
            Range last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && last.target() == next.target() && last.high() + 1 == next.low()) {
                merged.set(
                        merged.size() - 1,
                        new Range(last.low(), next.high(), last.target(), last.weight() + next.weight()));
            } else {
                merged.add(next);
            }
        }
        return merged;
    }

    void select() {
        if (ranges.isEmpty()) {
            edges.jump(otherwise);
        } else {
            search(findClusters(), otherwiseWeight);
        }
    }

    private List<Cluster> findClusters() {
        if (suitsTable(ranges) || suitsBitTests(ranges)) {
            return List.of(new Cluster(ranges));
        }
        List<Cluster> clusters = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= ranges.size(); end++) {
            if (end < ranges.size()
                    && isWithin(ranges.get(end - 1).high(), ranges.get(end).low(), WIDEST_GAP)) {
                continue;
            }
            List<Range> run = ranges.subList(start, end);
            if (suitsTable(run) || suitsBitTests(run)) {
                clusters.add(new Cluster(run));
            } else {
                run.forEach(range -> clusters.add(new Cluster(List.of(range))));
            }
            start = end;
        }
        return clusters;
    }

    private static boolean isWithin(long from, long to, long distance) {
        return Long.compareUnsigned(to - from, distance) < 0;
    }

    private static boolean spansAtMost(List<Range> run, long values) {
        return isWithin(run.get(0).low(), run.get(run.size() - 1).high(), values);
    }

    private boolean suitsTable(List<Range> run) {
        boolean allowed =
                !"true".equals(selection.source.attributes().function().string("no-jump-tables"));
        return allowed && run.size() >= FEWEST_TABLE_RANGES && spansAtMost(run, (long) run.size() * ENTRIES_PER_RANGE);
    }

    private static boolean suitsBitTests(List<Range> run) {
        if (run.size() < FEWEST_BIT_TEST_RANGES || !spansAtMost(run, Long.SIZE)) {
            return false;
        }
        int targets = weightsByTarget(run).size();
        return targets <= MOST_BIT_TESTS && run.size() >= 2 * targets;
    }

    private static Map<MachineBlock, Float> weightsByTarget(List<Range> run) {
        Map<MachineBlock, Float> weights = new LinkedHashMap<>();
        run.forEach(range -> weights.merge(range.target(), range.weight(), Float::sum));
        return weights;
    }

    private static float weightOf(List<Cluster> clusters) {
        float sum = 0;
        for (Cluster cluster : clusters) {
            sum += cluster.weight();
        }
        return sum;
    }

    /** The recursion halves the list, so its depth is logarithmic. */
    private void search(List<Cluster> clusters, float missWeight) {
        float remaining = weightOf(clusters) + missWeight;
        if (clusters.size() > MOST_IN_A_ROW) {
            List<Cluster> lower = clusters.subList(0, clusters.size() / 2);
            List<Cluster> upper = clusters.subList(lower.size(), clusters.size());
            MachineBlock below = edges.newBlock();
            MachineBlock above = edges.newBlock();
            compare(input, upper.get(0).low());
            edges.branch(Condition.L, below, above, (weightOf(lower) + missWeight / 2) / remaining);
            edges.enter(below);
            search(lower, missWeight / 2);
            edges.enter(above);
            search(upper, missWeight / 2);
            return;
        }
        List<Cluster> likeliestFirst = new ArrayList<>(clusters);
        likeliestFirst.sort(Comparator.comparingDouble(cluster -> -cluster.weight()));
        for (int i = 0; i < likeliestFirst.size(); i++) {
            Cluster cluster = likeliestFirst.get(i);
            boolean last = i == likeliestFirst.size() - 1;
            MachineBlock miss = last ? otherwise : edges.newBlock();
            test(cluster, miss, last && exhaustive, share(cluster.weight(), remaining));
            remaining -= cluster.weight();
            if (!last) {
                edges.enter(miss);
            }
        }
    }

    private static float share(float part, float whole) {
        return whole > part ? Math.min(part / whole, 0.999f) : 0.999f;
    }

    private void test(Cluster cluster, MachineBlock miss, boolean certain, float probability) {
        boolean single = cluster.ranges().size() == 1;
        MachineBlock first = cluster.ranges().get(0).target();
        if (single && certain) {
            edges.jump(first);
            return;
        }
        if (cluster.low() == cluster.high()) {
            compare(input, cluster.low());
            edges.branch(Condition.E, first, miss, probability);
            return;
        }
        boolean bits = !single && suitsBitTests(cluster.ranges());
        // Small cases need no subtraction: the mask or the table just starts earlier.
        boolean fromZero = !single && cluster.low() >= 0 && (bits ? cluster.high() < Long.SIZE : cluster.low() <= 2);
        long low = fromZero
                        && miss == otherwise
                        && ranges.size() == cluster.ranges().size()
                ? 0
                : cluster.low();
        int index = subtract(low, !single);
        if (!certain) {
            MachineBlock hit = single ? first : edges.newBlock();
            compare(index, cluster.high() - low);
            edges.branch(Condition.BE, hit, miss, probability);
            if (single) {
                return;
            }
            edges.enter(hit);
        }
        if (bits) {
            testBits(cluster, index, low);
        } else {
            jumpThroughTable(cluster, index, low);
        }
    }

    private int subtract(long low, boolean asIndex) {
        if (low == 0) {
            boolean clean =
                    size == Op.QUAD || selection.upperBits.of(selection.root().operand(0)) <= Integer.SIZE;
            return clean || !asIndex ? input : out.unary(Op.LOAD, Op.LONG, Rm.register(input));
        }
        if (size == Op.LONG || -low == (int) -low) {
            return out.binary(Op.ADD, size, input, Values.lowHalf(-low));
        }
        return out.binary(Op.SUB, size, input, Rm.register(values.number(low)));
    }

    private void compare(int register, long value) {
        if (value == 0) {
            out.emit(Op.TEST.code(size), Operand.use(register), Operand.use(register));
            return;
        }
        long source = value == (int) value ? Operand.immediate(value) : Operand.use(values.number(value));
        out.emit(Op.CMP.code(size), source, Rm.register(register));
    }

    private void testBits(Cluster cluster, int index, long low) {
        Map<MachineBlock, Float> weights = weightsByTarget(cluster.ranges());
        float remaining = cluster.weight() + otherwiseWeight / 2;
        int left = weights.size();
        for (Map.Entry<MachineBlock, Float> entry : weights.entrySet()) {
            long mask = 0;
            for (Range range : cluster.ranges()) {
                long bits = -1L >>> (Long.SIZE - 1 - (range.high() - range.low())) << (range.low() - low);
                mask |= range.target() == entry.getKey() ? bits : 0;
            }
            MachineBlock miss = --left == 0 ? otherwise : edges.newBlock();
            out.emit(Op.BT.code(Op.QUAD), Operand.use(index), Operand.use(values.number(mask)));
            edges.branch(Condition.B, entry.getKey(), miss, share(entry.getValue(), remaining));
            remaining -= entry.getValue();
            if (left > 0) {
                edges.enter(miss);
            }
        }
    }

    private void jumpThroughTable(Cluster cluster, int index, long low) {
        Map<MachineBlock, Float> weights = weightsByTarget(cluster.ranges());
        int temporary = Operand.DEF | Operand.EARLY;
        out.emit(
                        Op.SWITCH.code(),
                        Operand.virtual(out.newGeneral(), temporary),
                        Operand.virtual(out.newGeneral(), temporary))
                .with(Operand.use(index));
        long entries = 0;
        for (Range range : cluster.ranges()) {
            for (; entries <= range.high() - low; entries++) {
                boolean hole = entries < range.low() - low;
                out.with(Operand.block(hole ? otherwise : range.target()));
                if (hole) {
                    weights.putIfAbsent(otherwise, otherwiseWeight / 2);
                }
            }
        }
        float total = cluster.weight() + weights.getOrDefault(otherwise, 0f);
        weights.forEach((target, weight) -> edges.connect(target, weight / total));
    }
}
