package dev.irmill.x86.plan;

import static dev.irmill.x86.plan.Picks.ANY;
import static dev.irmill.x86.plan.Picks.PART;

import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.Repeated;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The shuffles that take one instruction. Picks are of bytes, and the result is as wide as the inputs. Each method gives
 * null if its instruction does not do the shuffle, or if the function lacks it.
 */
final class SingleShuffles {
    /** By the logarithm of a lane's bytes. */
    private static final List<String> LETTERS = List.of("b", "w", "d", "q");

    private static final List<String> UNPACKS = List.of("bw", "wd", "dq", "qdq");
    private static final int CLEARED_BYTE = 0x80;

    private final Planner planner;
    private final boolean floating;

    /** A value that moves between the integer and the floating-point units is late, so each kind has its instructions. */
    SingleShuffles(Planner planner, boolean floating) {
        this.planner = planner;
        this.floating = floating;
    }

    String prefer(String forFloats, String forIntegers) {
        return floating ? forFloats + "|" + forIntegers : forIntegers + "|" + forFloats;
    }

    @SafeVarargs
    static @Nullable Source firstOf(Supplier<@Nullable Source>... ways) {
        for (Supplier<@Nullable Source> way : ways) {
            Source plan = way.get();
            if (plan != null) {
                return plan;
            }
        }
        return null;
    }

    @Nullable
    Source ofOne(Source x, int[] picks) {
        return firstOf(
                () -> Picks.are(picks, i -> i) ? x : null,
                () -> permuteInParts(x, picks),
                () -> broadcast(x, picks),
                () -> unpack(x, x, picks, true),
                () -> moveParts(x, x, picks),
                () -> shiftBytes(x, picks, false),
                () -> pickInParts(x, picks, false),
                () -> permute(x, picks));
    }

    @Nullable
    Source ofTwo(Source x, Source y, int[] picks) {
        int[] mirrored = Picks.map(picks, pick -> pick ^ picks.length);
        return firstOf(
                () -> blend(x, y, picks),
                () -> unpack(x, y, picks, false),
                () -> unpack(y, x, mirrored, false),
                () -> pairs(x, y, picks),
                () -> pairs(y, x, mirrored),
                () -> align(x, y, picks),
                () -> align(y, x, mirrored),
                () -> moveParts(x, y, picks),
                () -> insertFloat(x, y, picks),
                () -> permute(x, y, picks));
    }

    /** For a second input that is zero. */
    @Nullable
    Source withZeros(Source x, int[] picks) {
        int width = picks.length;
        int[] kept = Picks.of(width, i -> picks[i] >= width ? 0 : -1);
        boolean inPlace = Picks.all(picks, (i, pick) -> pick == i || pick >= width);
        return firstOf(
                () -> inPlace ? planner.step(prefer("andps", "pand|pandd"), x.shape(), x, Repeated.of(1, kept)) : null,
                () -> shiftBytes(x, picks, true),
                () -> pickInParts(x, picks, true));
    }

    /** From the lowest lane of an input of any width. */
    @Nullable
    Source broadcast(Source x, int[] picks) {
        for (int log2 = 3; log2 >= 0; log2--) {
            if (Picks.are(Picks.ofLanes(picks, 1 << log2), lane -> 0)) {
                String integers = "pbroadcast" + LETTERS.get(log2);
                String name = log2 < 2 ? integers : prefer(log2 == 2 ? "broadcastss" : "broadcastsd", integers);
                return planner.step(name, Shape.vector(picks.length), Planner.resize(x, Shape.XMM));
            }
        }
        return null;
    }

    private @Nullable Source permuteInParts(Source x, int[] picks) {
        int[] longs = Picks.ofEachPart(picks, Integer.BYTES);
        if (longs != null) {
            return planner.step(prefer("permilps", "pshufd"), x.shape(), x, Picks.control(longs, 0));
        }
        int[] words = Picks.ofEachPart(picks, Short.BYTES);
        if (words != null && Picks.all(words, (i, pick) -> i < 4 ? pick < 4 : pick == i)) {
            return planner.step("pshuflw", x.shape(), x, Picks.control(words, 0));
        }
        if (words != null && Picks.all(words, (i, pick) -> i < 4 ? pick == i : pick >= 4)) {
            return planner.step("pshufhw", x.shape(), x, Picks.control(words, 4));
        }
        return null;
    }

    /** By a vector of indices. With {@code zeros}, the picks from the second input give zero. */
    @Nullable
    Source pickInParts(Source x, int[] picks, boolean zeros) {
        int width = picks.length;
        if (!Picks.staysInParts(Picks.where(picks, (i, pick) -> pick < width))) {
            return null;
        }
        int[] longs = zeros || !floating ? null : Picks.ofLanes(picks, Integer.BYTES);
        Source plan = longs == null ? null : planner.step("permilps", x.shape(), x, indices(Integer.BYTES, longs));
        int[] bytes = Picks.of(width, i -> picks[i] == ANY || picks[i] >= width ? CLEARED_BYTE : picks[i] % PART);
        return plan != null ? plan : planner.step("pshufb", x.shape(), x, Repeated.of(1, bytes));
    }

    private static Source indices(int size, int[] picks) {
        return Repeated.of(size, Picks.of(picks.length, i -> Math.max(0, picks[i])));
    }

    /** With {@code zeros}, the bytes that come in must be those from the second input. */
    private @Nullable Source shiftBytes(Source x, int[] picks, boolean zeros) {
        int width = picks.length;
        for (int count = 1 - PART; count < PART; count++) {
            int distance = count;
            boolean shifts = Picks.all(picks, (i, pick) -> {
                int from = i % PART + distance;
                return (from >= 0 && from < PART) ? pick == i + distance : zeros && pick >= width;
            });
            if (shifts) {
                return planner.step(count < 0 ? "pslldq" : "psrldq", x.shape(), x, new Immediate(Math.abs(count)));
            }
        }
        return null;
    }

    private @Nullable Source permute(Source x, int[] picks) {
        int[] quads = Picks.ofLanes(picks, Long.BYTES);
        if (quads != null && x.shape() == Shape.YMM) {
            return planner.step(prefer("permpd", "permq"), Shape.YMM, x, Picks.control(quads, 0));
        }
        for (int log2 = 2; log2 >= 0; log2--) {
            int[] lanes = Picks.ofLanes(picks, 1 << log2);
            if (lanes != null) {
                String name = log2 == 2 ? prefer("permps", "permd") : "perm" + LETTERS.get(log2);
                return planner.step(name, x.shape(), indices(1 << log2, lanes), x);
            }
        }
        return null;
    }

    private @Nullable Source permute(Source x, Source y, int[] picks) {
        for (int log2 = 2; log2 >= 0; log2--) {
            int[] lanes = Picks.ofLanes(picks, 1 << log2);
            if (lanes != null) {
                String name = log2 == 2 ? prefer("permt2ps", "permt2d") : "permt2" + LETTERS.get(log2);
                return planner.step(name, x.shape(), x, indices(1 << log2, lanes), y);
            }
        }
        return null;
    }

    /** Each lane stays in its place. */
    @Nullable
    Source blend(Source x, Source y, int[] picks) {
        int width = picks.length;
        if (!Picks.all(picks, (i, pick) -> pick % width == i)) {
            return null;
        }
        int[] longs = Picks.ofLanes(picks, Integer.BYTES);
        int[] words = Picks.ofEachPart(picks, Short.BYTES);
        Source second = Repeated.of(1, Picks.of(width, i -> picks[i] >= width ? -1 : 0));
        Shape shape = x.shape();
        return firstOf(
                () -> longs == null ? null : planner.step(prefer("blendps", "pblendd"), shape, x, y, seconds(longs)),
                () -> words == null ? null : planner.step("pblendw", shape, x, y, seconds(words)),
                () -> shape == Shape.XMM && Picks.are(longs, i -> i == 0 ? 4 : i)
                        ? planner.step("movss", shape, x, y)
                        : null,
                () -> planner.step("pternlogd", shape, x, y, second, new Immediate(0xd8)),
                () -> planner.step("pblendvb", shape, x, y, second));
    }

    /** A bit for each lane that comes from the second input. */
    private static Source seconds(int[] picks) {
        int bits = 0;
        for (int i = 0; i < picks.length; i++) {
            bits |= picks[i] >= picks.length ? 1 << i : 0;
        }
        return new Immediate(bits);
    }

    private @Nullable Source unpack(Source x, Source y, int[] picks, boolean same) {
        for (int log2 = 3; log2 >= 0; log2--) {
            int count = PART >> log2;
            int[] lanes = Picks.ofEachPart(picks, 1 << log2);
            for (int half = 0; half < 2; half++) {
                int start = half * count / 2;
                if (Picks.are(lanes, i -> start + i / 2 + (same ? 0 : i % 2 * count))) {
                    String side = half == 0 ? "l" : "h";
                    String integers = "punpck" + side + UNPACKS.get(log2);
                    String name = log2 < 2 ? integers : prefer("unpck" + side + (log2 == 2 ? "ps" : "pd"), integers);
                    return planner.step(name, x.shape(), x, y);
                }
            }
        }
        return null;
    }

    /** The low half of each part comes from the first input, and the high half from the second. */
    @Nullable
    Source pairs(Source x, Source y, int[] picks) {
        int[] longs = Picks.ofEachPart(picks, Integer.BYTES);
        if (longs != null && Picks.all(longs, (i, pick) -> pick / 4 == i / 2)) {
            return planner.step("shufps", x.shape(), x, y, Picks.control(longs, 0));
        }
        int[] quads = Picks.staysInParts(picks) ? Picks.ofLanes(picks, Long.BYTES) : null;
        if (quads == null || !Picks.all(quads, (i, pick) -> pick / quads.length == i % 2)) {
            return null;
        }
        int odd = 0;
        for (int i = 0; i < quads.length; i++) {
            odd |= (quads[i] & 1) << i;
        }
        return planner.step("shufpd", x.shape(), x, y, new Immediate(odd));
    }

    private @Nullable Source align(Source low, Source high, int[] picks) {
        int[] bytes = Picks.ofEachPart(picks, 1);
        for (int count = 1; count < PART; count++) {
            int start = count;
            if (Picks.are(bytes, i -> start + i)) {
                return planner.step("palignr", low.shape(), high, low, new Immediate(count));
            }
        }
        return null;
    }

    /** One float of the second input goes anywhere in the first. */
    private @Nullable Source insertFloat(Source x, Source y, int[] picks) {
        int[] longs = x.shape() == Shape.XMM ? Picks.ofLanes(picks, Integer.BYTES) : null;
        for (int lane = 0; longs != null && lane < 4; lane++) {
            int place = lane;
            if (longs[lane] >= 4 && Picks.all(longs, (i, pick) -> i == place || pick == i)) {
                return planner.step("insertps", Shape.XMM, x, y, new Immediate((longs[lane] & 3) << 6 | lane << 4));
            }
        }
        return null;
    }

    /** Whole parts of 16 bytes. */
    @Nullable
    Source moveParts(Source x, Source y, int[] picks) {
        int[] parts = picks.length == PART ? null : Picks.ofLanes(picks, PART);
        if (parts == null) {
            return null;
        }
        if (parts.length == 4) {
            boolean same = x.equals(y);
            return same || Picks.all(parts, (i, pick) -> pick / 4 == i / 2)
                    ? planner.step(prefer("shuff64x2", "shufi64x2"), Shape.ZMM, x, y, Picks.control(parts, 0))
                    : null;
        }
        if (parts[1] == ANY && parts[0] != ANY) {
            return Planner.resize(extract(parts[0] < 2 ? x : y, Shape.XMM, parts[0] % 2), Shape.YMM);
        }
        int low = Math.max(0, parts[0]);
        int high = Math.max(0, parts[1]);
        if (low % 2 == 0 && high % 2 == 0) {
            return insert(low == 0 ? x : y, Planner.resize(high == 0 ? x : y, Shape.XMM), 1);
        }
        return planner.step(prefer("perm2f128", "perm2i128"), Shape.YMM, x, y, new Immediate(low | high << 4));
    }

    /** One of the pieces of this width. */
    Source extract(Source x, Shape piece, int index) {
        if (index == 0) {
            return Planner.resize(x, piece);
        }
        return Objects.requireNonNull(
                planner.step(forPieces("extract", x.shape(), piece), piece, x, new Immediate(index)));
    }

    Source insert(Source x, Source piece, int index) {
        String name = forPieces("insert", x.shape(), piece.shape());
        return Objects.requireNonNull(planner.step(name, x.shape(), x, piece, new Immediate(index)));
    }

    private String forPieces(String verb, Shape whole, Shape piece) {
        String size = whole == Shape.YMM ? "128" : piece == Shape.XMM ? "32x4" : "64x4";
        return prefer(verb + "f" + size, verb + "i" + size);
    }
}
