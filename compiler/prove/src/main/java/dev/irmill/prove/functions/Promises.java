package dev.irmill.prove.functions;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.prove.semantics.FloatBits;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Holds values to what attributes and metadata say of them. Most broken promises give poison; some are undefined. */
final class Promises {
    private static final Set<String> CHECKED =
            Set.of("nonnull", "align", "range", "nofpclass", "noundef", "dereferenceable", "dereferenceable_or_null");

    private final Trace trace;

    Promises(Trace trace) {
        this.trace = trace;
    }

    /** The attributes that have no encoding, and so must be the same before and after. */
    static String unchecked(Attributes attributes, int parameters) {
        return unchecked(attributes, parameters, Set.of());
    }

    static String unchecked(Attributes attributes, int parameters, Set<String> checkedElsewhere) {
        List<AttributeSet> sets = new ArrayList<>(List.of(attributes.function(), attributes.result()));
        IntStream.range(0, parameters).forEach(i -> sets.add(attributes.parameter(i)));
        return sets.stream()
                .map(set -> set.list().stream()
                        .filter(attribute ->
                                !CHECKED.contains(attribute.name()) && !checkedElsewhere.contains(attribute.name()))
                        .toList())
                .toList()
                .toString();
    }

    List<Lane> apply(AttributeSet attributes, List<Lane> given, Type type) {
        List<Lane> value = given;
        if (attributes.has(Attr.NONNULL)) {
            value = require(value, this::isNonNull);
        }
        if (attributes.has(Attr.ALIGN) && !attributes.has(Attr.BYVAL)) {
            value = require(value, lane -> trace.allocations.isAligned(lane, attributes.number(Attr.ALIGN)));
        }
        Attribute range = attributes.get(Attr.RANGE);
        if (range != null) {
            String[] words = range.argument().split(",? ", -1);
            value = require(value, lane -> isInRange(lane.bits(), number(words[1]), number(words[2])));
        }
        int excluded = FloatClass.excludedBy(attributes);
        if (excluded != 0) {
            FloatBits format = FloatBits.of(trace.shapes.lanesOf(type).get(0));
            value = require(value, lane -> format.isIn(lane.bits(), excluded).not());
        }
        long bytes = attributes.number(Attr.DEREFERENCEABLE);
        return strictly(value, attributes.has(Attr.NOUNDEF), bytes, attributes.number(Attr.DEREFERENCEABLE_OR_NULL));
    }

    List<Lane> apply(Attachments metadata, List<Lane> given) {
        List<Lane> value = given;
        MetadataNode ranges = metadata.get("range");
        if (ranges != null) {
            value = require(value, lane -> isInRanges(lane.bits(), ranges));
        }
        if (metadata.has("nonnull")) {
            value = require(value, this::isNonNull);
        }
        if (metadata.has("align")) {
            value = require(value, lane -> trace.allocations.isAligned(lane, numberOf(metadata, "align")));
        }
        long bytes = numberOf(metadata, "dereferenceable");
        return strictly(value, metadata.has("noundef"), bytes, numberOf(metadata, "dereferenceable_or_null"));
    }

    /** The promises whose breach is undefined. */
    private List<Lane> strictly(List<Lane> value, boolean defined, long bytes, long bytesOrNull) {
        if (!defined && bytes == 0 && bytesOrNull == 0) {
            return value;
        }
        trace.requireDefined(value);
        for (Lane pointer : bytes == 0 && bytesOrNull == 0 ? List.<Lane>of() : value) {
            trace.undefinedIf(lacks(pointer, bytes).or(isNonNull(pointer).and(lacks(pointer, bytesOrNull))));
        }
        return trace.choices.settle(value).stream()
                .map(lane -> new Lane(lane.bits(), trace.pool.truth(false), lane.object()))
                .toList();
    }

    private Expr lacks(Lane pointer, long bytes) {
        Expr length = trace.pool.bits(Long.SIZE, bytes);
        return length.eq(0).or(trace.allocations.contains(pointer, length)).not();
    }

    /** An operand bundle of {@code llvm.assume}. */
    void assume(String tag, List<Lane> operands) {
        if (tag.equals("ignore")) {
            return;
        }
        boolean constant = operands.size() == 2 && operands.get(1).bits().isConstant();
        long number = constant ? operands.get(1).bits().number().longValue() : 0;
        Expr holds;
        if (tag.equals("nonnull")) {
            holds = isNonNull(operands.get(0));
        } else if (tag.equals("align") && Long.bitCount(number) == 1) {
            holds = trace.allocations.isAligned(operands.get(0), number);
        } else if (tag.equals("dereferenceable") && constant) {
            holds = lacks(operands.get(0), number).not();
        } else {
            throw new Unsupported("an assumption of " + tag);
        }
        trace.undefinedIf(holds.not().or(operands.get(0).poison()));
    }

    private static List<Lane> require(List<Lane> value, java.util.function.Function<Lane, Expr> promise) {
        return value.stream()
                .map(lane -> lane.poisonedIf(promise.apply(lane).not()))
                .toList();
    }

    private Expr isNonNull(Lane pointer) {
        return trace.allocations.address(pointer).eq(0).not();
    }

    private Expr isInRanges(Expr bits, MetadataNode ranges) {
        Expr any = trace.pool.truth(false);
        for (int i = 0; i + 1 < ranges.operands().size(); i += 2) {
            BigInteger start = Objects.requireNonNull(ranges.intAt(i)).bigSigned();
            any = any.or(isInRange(
                    bits, start, Objects.requireNonNull(ranges.intAt(i + 1)).bigSigned()));
        }
        return any;
    }

    private Expr isInRange(Expr bits, BigInteger start, BigInteger end) {
        return bits.sub(trace.pool.bits(bits.width(), start)).ult(trace.pool.bits(bits.width(), end.subtract(start)));
    }

    private static BigInteger number(String word) {
        return switch (word) {
            case "true" -> BigInteger.ONE;
            case "false" -> BigInteger.ZERO;
            default -> new BigInteger(word);
        };
    }

    private static long numberOf(Attachments metadata, String kind) {
        MetadataNode node = metadata.get(kind);
        return node == null ? 0 : Objects.requireNonNull(node.intAt(0)).unsigned();
    }
}
