package dev.irmill.x86.plan;

import static dev.irmill.x86.plan.Picks.ANY;
import static dev.irmill.x86.plan.Picks.PART;
import static dev.irmill.x86.plan.SingleShuffles.firstOf;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.Repeated;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Plans any shuffle of two registers, with any features.
 *
 * <p>A shuffle is seen as picks of bytes, so that its lanes can be taken as wide as they happen to be. If no {@linkplain
 * SingleShuffles single instruction} does it, it is reduced to easier ones:
 *
 * <ul>
 *   <li>One that crosses the 16-byte parts of a wide register first moves whole parts, and then works within them; or it
 *       is done half by half.
 *   <li>One of two inputs puts the lanes of each in place, and blends them.
 *   <li>With SSE2 alone, one of bytes becomes two of words, and one of words brings pairs of words to the half that
 *       wants them.
 * </ul>
 */
public final class ShufflePlanner {
    private static final int[] ACROSS_PARTS = {0, 2, 1, 3};

    private final Planner planner;
    final SingleShuffles single;

    ShufflePlanner(Planner planner, boolean floating) {
        this.planner = planner;
        single = new SingleShuffles(planner, floating);
    }

    /** The lanes that a {@code shufflevector} takes, with -1 for those that are poison. */
    public static int[] maskOf(Instruction shuffle) {
        Constant lanes = (Constant) shuffle.operand(2);
        return Picks.of(
                (int) lanes.type().elementCount(),
                i -> lanes.element(i) instanceof ConstantInt lane ? (int) lane.signed() : ANY);
    }

    /** Whether a {@code shufflevector} leaves the low lanes of its first input where they are, and wants no others. */
    public static boolean keepsLowLanes(Instruction shuffle) {
        long length = shuffle.operand(0).type().elementCount();
        return Picks.all(maskOf(shuffle), (i, pick) -> pick == i && pick < length);
    }

    public static Source plan(Planner planner, Instruction shuffle) {
        Type type = shuffle.operand(0).type();
        int size = Source.laneBits(type) / Byte.SIZE;
        int length = (int) type.elementCount();
        int room = Source.shapeOf(type).bytes() / size;
        int[] mask = maskOf(shuffle);
        int[] lanes = Picks.of(Source.shapeOf(shuffle.type()).bytes() / size, i -> {
            int pick = i < mask.length ? mask[i] : ANY;
            return pick < length ? pick : pick - length + room;
        });
        for (int side = 0; side < 2; side++) {
            int input = side;
            if (shuffle.operand(side) instanceof Poison) {
                lanes = Picks.where(lanes, (i, pick) -> pick / room != input);
            }
        }
        return new ShufflePlanner(planner, type.scalar().isFloat())
                .plan(new Given(shuffle.operand(0)), new Given(shuffle.operand(1)), Picks.ofBytes(lanes, size));
    }

    /** The result is as wide as the picks are many. */
    Source plan(Source x, Source y, int[] picks) {
        int width = x.shape().bytes();
        int[] used = Picks.groupsUsed(picks, 0, picks.length, width);
        if (used.length == 0) {
            return Planner.resize(Repeated.of(1, 0), Shape.vector(picks.length));
        }
        if (used.length == 1 ? used[0] == 1 : isZero(x) && !isZero(y)) {
            return plan(y, x, Picks.map(picks, pick -> pick ^ width));
        }
        boolean both = used.length == 2;
        if (picks.length < width) {
            return narrow(x, both ? y : x, picks, both);
        }
        if (picks.length > width) {
            return widen(x, both ? y : x, picks, both);
        }
        return both ? ofTwo(x, y, picks) : ofOne(x, picks);
    }

    private static boolean isZero(Source source) {
        return source instanceof Given given && given.value() instanceof Constant constant && constant.isZero();
    }

    private static Source cheaper(Source one, @Nullable Source other) {
        return other != null && other.cost() < one.cost() ? other : one;
    }

    private Source narrow(Source x, Source y, int[] picks, boolean both) {
        int[] padded = Picks.of(x.shape().bytes(), i -> i < picks.length ? picks[i] : ANY);
        Source whole = both ? single.ofTwo(x, y, padded) : single.ofOne(x, padded);
        Shape shape = Shape.vector(picks.length);
        return cheaper(fromPieces(x, y, picks), whole == null ? null : Planner.resize(whole, shape));
    }

    private Source widen(Source x, Source y, int[] picks, boolean both) {
        Source spread = both ? null : single.broadcast(x, picks);
        if (spread != null) {
            return spread;
        }
        Source joined = both
                ? single.insert(Planner.resize(x, Shape.vector(2 * x.shape().bytes())), y, 1)
                : x;
        Source whole = single.ofOne(Planner.resize(joined, Shape.vector(picks.length)), picks);
        return cheaper(byHalves(x, y, picks), whole);
    }

    private Source byHalves(Source x, Source y, int[] picks) {
        int half = picks.length / 2;
        int[] upper = Arrays.copyOfRange(picks, half, picks.length);
        Source low = Planner.resize(ofHalf(x, y, Arrays.copyOf(picks, half)), Shape.vector(picks.length));
        return Picks.all(upper, (i, pick) -> false) ? low : single.insert(low, ofHalf(x, y, upper), 1);
    }

    private Source ofHalf(Source x, Source y, int[] picks) {
        return picks.length < x.shape().bytes() ? fromPieces(x, y, picks) : plan(x, y, picks);
    }

    /** Cuts the inputs into pieces as wide as the result, and takes from two of them at a time. */
    private Source fromPieces(Source x, Source y, int[] picks) {
        int width = picks.length;
        int[] used = Picks.groupsUsed(picks, 0, width, width);
        Source result = Planner.resize(Repeated.of(1, 0), Shape.vector(width));
        for (int at = 0; at < used.length; at += 2) {
            int first = used[at];
            int second = used[Math.min(at + 1, used.length - 1)];
            int[] own = Picks.where(picks, (i, pick) -> pick / width == first || pick / width == second);
            Source pair = plan(
                    piece(x, y, width, first),
                    piece(x, y, width, second),
                    Picks.map(own, pick -> pick % width + (pick / width == first ? 0 : width)));
            result = at == 0 ? pair : blend(result, pair, Picks.of(width, i -> own[i] == ANY ? i : width + i));
        }
        return result;
    }

    private Source piece(Source x, Source y, int width, int index) {
        int count = x.shape().bytes() / width;
        return single.extract(index < count ? x : y, Shape.vector(width), index % count);
    }

    private Source ofOne(Source x, int[] picks) {
        Source plan = single.ofOne(x, picks);
        if (plan != null) {
            return plan;
        }
        if (picks.length > PART) {
            return cheaper(byHalves(x, x, picks), afterMovingParts(x, x, picks));
        }
        int[] words = Picks.ofLanes(picks, Short.BYTES);
        return words != null ? ofWords(x, words) : ofBytes(x, picks);
    }

    private Source ofTwo(Source x, Source y, int[] picks) {
        int width = picks.length;
        boolean zeros = isZero(y);
        Source plan = firstOf(() -> single.ofTwo(x, y, picks), () -> zeros ? single.withZeros(x, picks) : null);
        if (plan != null) {
            return plan;
        }
        Source first = ofOne(x, Picks.where(picks, (i, pick) -> pick < width));
        Source second = zeros ? y : ofOne(y, Picks.map(Picks.where(picks, (i, pick) -> pick >= width), p -> p - width));
        plan = blend(first, second, Picks.of(width, i -> picks[i] == ANY ? ANY : picks[i] / width * width + i));
        plan = cheaper(plan, joinedBytes(x, y, picks));
        if (width == PART) {
            return cheaper(cheaper(plan, ofFourLongs(x, y, picks)), packed(x, y, picks));
        }
        return Picks.staysInParts(picks)
                ? plan
                : cheaper(cheaper(plan, beforeMovingQuads(x, y, picks)), afterMovingParts(x, y, picks));
    }

    private Source blend(Source x, Source y, int[] picks) {
        Source plan = single.blend(x, y, picks);
        if (plan != null) {
            return plan;
        }
        Shape shape = x.shape();
        Source first = Repeated.of(1, Picks.of(picks.length, i -> picks[i] < picks.length ? -1 : 0));
        Source second = Repeated.of(1, Picks.of(picks.length, i -> picks[i] < picks.length ? 0 : -1));
        String and = single.prefer("andps", "pand");
        return Objects.requireNonNull(planner.step(
                single.prefer("orps", "por"),
                shape,
                planner.step(and, shape, x, first),
                planner.step(and, shape, y, second)));
    }

    /** Each input gives its bytes and zeros. */
    private @Nullable Source joinedBytes(Source x, Source y, int[] picks) {
        Source first = single.pickInParts(x, picks, true);
        Source second = single.pickInParts(y, Picks.map(picks, pick -> pick ^ picks.length), true);
        // A blend by a vector takes as long as two instructions, so this one wins a tie.
        return Picks.ofLanes(picks, Integer.BYTES) == null ? planner.step("por|pord", x.shape(), first, second) : null;
    }

    /** {@code shufps} takes its low half from one vector and its high half from another, so three of them do anything. */
    private @Nullable Source ofFourLongs(Source x, Source y, int[] picks) {
        int[] longs = Picks.ofLanes(picks, Integer.BYTES);
        if (longs == null) {
            return null;
        }
        @Nullable Source[] halves = new Source[2];
        for (int half = 0; half < 2; half++) {
            int a = longs[2 * half] == ANY ? Math.max(0, longs[2 * half + 1]) : longs[2 * half];
            int b = longs[2 * half + 1] == ANY ? a : longs[2 * half + 1];
            boolean mixed = a / 4 != b / 4;
            Source control = Picks.control(new int[] {a, a, b, b}, 0);
            Source own = a < 4 ? x : y;
            halves[half] = mixed ? planner.step("shufps", Shape.XMM, own, b < 4 ? x : y, control) : own;
            longs[2 * half] = mixed ? 0 : a;
            longs[2 * half + 1] = mixed ? 2 : b;
        }
        return planner.step("shufps", Shape.XMM, halves[0], halves[1], Picks.control(longs, 0));
    }

    /** Every other byte, or every other word. */
    private @Nullable Source packed(Source x, Source y, int[] picks) {
        for (int size = 1; size <= Short.BYTES; size++) {
            int[] lanes = Picks.ofLanes(picks, size);
            boolean odd = Picks.are(lanes, i -> 2 * i + 1);
            if (odd || Picks.are(lanes, i -> 2 * i)) {
                String name = size == 1 ? "packuswb" : "packssdw";
                return planner.step(name, Shape.XMM, extended(x, size, odd), extended(y, size, odd));
            }
        }
        return null;
    }

    private @Nullable Source extended(Source x, int size, boolean odd) {
        Source bits = new Immediate((long) size * Byte.SIZE);
        if (size == 1) {
            return planner.step(odd ? "psrlw" : "pand", Shape.XMM, x, odd ? bits : Repeated.of(Short.BYTES, 0xff));
        }
        return planner.step("psrad", Shape.XMM, odd ? x : planner.step("pslld", Shape.XMM, x, bits), bits);
    }

    /** For a shuffle that would stay within the parts, if the two middle quadwords changed places afterwards. */
    private @Nullable Source beforeMovingQuads(Source x, Source y, int[] picks) {
        if (x.shape() != Shape.YMM) {
            return null;
        }
        int[] exchange = Picks.ofBytes(ACROSS_PARTS, Long.BYTES);
        int[] earlier = Picks.of(picks.length, i -> picks[exchange[i]]);
        return Picks.staysInParts(earlier) ? single.ofOne(plan(x, y, earlier), exchange) : null;
    }

    /** For a shuffle of which each part takes from two parts at most. */
    private @Nullable Source afterMovingParts(Source x, Source y, int[] picks) {
        int width = picks.length;
        if (x.shape() != Shape.YMM || Picks.staysInParts(picks)) {
            return null;
        }
        int[][] moved = {{ANY, ANY}, {ANY, ANY}};
        for (int part = 0; part < 2; part++) {
            int[] used = Picks.groupsUsed(picks, part * PART, (part + 1) * PART, PART);
            if (used.length > 2) {
                return null;
            }
            int own = used.length == 2 && used[1] == part ? 1 : 0;
            for (int i = 0; i < used.length; i++) {
                moved[i ^ own][part] = used[i];
            }
        }
        int[] later = Picks.of(width, i -> {
            int side = picks[i] / PART == moved[0][i / PART] ? 0 : width;
            return picks[i] == ANY ? ANY : side + i / PART * PART + picks[i] % PART;
        });
        return plan(plan(x, y, Picks.ofBytes(moved[0], PART)), plan(x, y, Picks.ofBytes(moved[1], PART)), later);
    }

    /** Each half of the result can take from two of the four pairs of words at once. */
    private Source ofWords(Source x, int[] words) {
        int[] pairs = Picks.of(4, i -> ANY);
        for (int half = 0; half < 2; half++) {
            int[] used = Picks.groupsUsed(words, 4 * half, 4 * half + 4, 2);
            boolean stays = Arrays.stream(used).allMatch(half == 0 ? pair -> pair < 2 : pair -> pair >= 2);
            if (used.length > 2) {
                Source first = ofOne(x, Picks.ofBytes(Picks.where(words, (i, pick) -> i % 4 < 2), Short.BYTES));
                Source second = ofOne(x, Picks.ofBytes(Picks.where(words, (i, pick) -> i % 4 >= 2), Short.BYTES));
                return plan(first, second, Picks.ofBytes(new int[] {0, 5, 2, 7}, Integer.BYTES));
            }
            for (int i = 0; i < used.length; i++) {
                pairs[stays ? used[i] : 2 * half + i] = used[i];
            }
        }
        int[] later = Picks.of(words.length, i -> {
            int first = i / 4 * 2;
            return words[i] == ANY ? ANY : 2 * (pairs[first] == words[i] / 2 ? first : first + 1) + words[i] % 2;
        });
        Source result = ofOne(x, Picks.ofBytes(pairs, Integer.BYTES));
        result = ofOne(result, Picks.ofBytes(Picks.of(words.length, i -> i < 4 ? later[i] : i), Short.BYTES));
        return ofOne(result, Picks.ofBytes(Picks.of(words.length, i -> i < 4 ? i : later[i]), Short.BYTES));
    }

    /** Each byte is doubled to a word, and the even and the odd bytes of the result are picked as words. */
    private Source ofBytes(Source x, int[] picks) {
        Source low = ofOne(x, Picks.of(PART, i -> i / 2));
        Source high = ofOne(x, Picks.of(PART, i -> (PART + i) / 2));
        int[] even = Picks.of(PART / 2, i -> picks[2 * i] == ANY ? picks[2 * i + 1] : picks[2 * i]);
        int[] odd = Picks.of(PART / 2, i -> picks[2 * i + 1]);
        Source evens = plan(low, high, Picks.ofBytes(even, Short.BYTES));
        if (Picks.are(odd, i -> even[i])) {
            return evens;
        }
        return blend(evens, plan(low, high, Picks.ofBytes(odd, Short.BYTES)), Picks.of(PART, i -> i % 2 * PART + i));
    }
}
