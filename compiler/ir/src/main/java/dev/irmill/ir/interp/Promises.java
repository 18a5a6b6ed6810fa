package dev.irmill.ir.interp;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatClass;
import java.math.BigInteger;

/** Holds values to what attributes and metadata say of them. Most broken promises give poison; some are undefined. */
final class Promises {
    private final Run run;

    Promises(Run run) {
        this.run = run;
    }

    /** An argument or result, as it is under these attributes. */
    Datum apply(AttributeSet attributes, Datum given, Type type) {
        if (attributes.isEmpty()) {
            return given;
        }
        Datum value = given;
        if (attributes.has(Attr.NONNULL)) {
            value = require(value, type, Promises::isNonNull);
        }
        if (attributes.has(Attr.ALIGN) && !attributes.has(Attr.BYVAL)) {
            value = require(value, type, lane -> isAligned(lane, attributes.number(Attr.ALIGN)));
        }
        Attribute range = attributes.get(Attr.RANGE);
        if (range != null) {
            String[] words = range.argument().split(",? ", -1);
            value = require(value, type, lane -> isInRange(lane, number(words[1]), number(words[2]), type));
        }
        int excluded = FloatClass.excludedBy(attributes);
        if (excluded != 0) {
            value = require(value, type, lane -> isOutside(lane, excluded, type));
        }
        long bytes = attributes.number(Attr.DEREFERENCEABLE);
        long bytesOrNull = attributes.number(Attr.DEREFERENCEABLE_OR_NULL);
        if (attributes.has(Attr.NOUNDEF) || bytes != 0 || bytesOrNull != 0) {
            requireDefined(value);
        }
        if (value instanceof Scalar pointer) {
            requireDereferenceable(pointer, bytes, bytesOrNull);
        }
        return value;
    }

    /** The result of a load or call, as it is under this metadata. */
    Datum apply(Attachments metadata, Datum given, Type type) {
        if (metadata.isEmpty()) {
            return given;
        }
        Datum value = given;
        MetadataNode ranges = metadata.get("range");
        if (ranges != null) {
            value = require(value, type, lane -> isInRanges(lane, ranges, type));
        }
        if (metadata.has("nonnull")) {
            value = require(value, type, Promises::isNonNull);
        }
        if (metadata.has("align")) {
            value = require(value, type, lane -> isAligned(lane, numberOf(metadata, "align")));
        }
        if (metadata.has("noundef")) {
            requireDefined(value);
        }
        if (value instanceof Scalar pointer) {
            requireDereferenceable(
                    pointer, numberOf(metadata, "dereferenceable"), numberOf(metadata, "dereferenceable_or_null"));
        }
        return value;
    }

    /** The operand bundles of {@code llvm.assume}. */
    void assume(Instruction call, Datum[] operands) {
        int at = call.argumentCount();
        for (CallSite.Bundle bundle : call.callSite().bundles()) {
            boolean holds = switch (bundle.tag() + "/" + bundle.operandCount()) {
                case "nonnull/1" -> isNonNull((Scalar) operands[at]);
                case "align/2" -> isAligned((Scalar) operands[at], ((Scalar) operands[at + 1]).bits);
                default -> {
                    if (!bundle.tag().equals("ignore")) {
                        throw Halt.unsupported("an assumption of " + bundle.tag());
                    }
                    yield true;
                }
            };
            if (!holds) {
                throw Halt.undefined("an assumption is false");
            }
            at += bundle.operandCount();
        }
    }

    /** Makes the lanes poison for which a condition is not sure to hold. */
    private Datum require(Datum value, Type type, java.util.function.Predicate<Scalar> holds) {
        if (type.isAggregate()) {
            throw Halt.unsupported("a promise about an aggregate");
        }
        return Aggregate.lanes(type, lane -> {
            Scalar scalar = run.operations.use(value, lane, type);
            return !scalar.isPoison() && holds.test(scalar) ? scalar : Scalar.POISON;
        });
    }

    private static void requireDefined(Datum value) {
        if (value instanceof Aggregate aggregate) {
            for (int i = 0; i < aggregate.size(); i++) {
                requireDefined(aggregate.get(i));
            }
        } else if (((Scalar) value).isPoison() || ((Scalar) value).isUndef()) {
            throw Halt.undefined("a noundef value is " + value);
        }
    }

    private static void requireDereferenceable(Scalar pointer, long bytes, long bytesOrNull) {
        long needed = Math.max(bytes, pointer.isExact() && pointer.bits == 0 ? 0 : bytesOrNull);
        if (needed != 0 && (pointer.region == null || !pointer.region.contains(pointer.bits, needed))) {
            throw Halt.undefined("a pointer is not as dereferenceable as it is said to be");
        }
    }

    private static boolean isNonNull(Scalar pointer) {
        return pointer.bits != 0 && (pointer.isExact() || pointer.region != null);
    }

    private static boolean isAligned(Scalar pointer, long alignment) {
        return ((pointer.bits | pointer.open) & (alignment - 1)) == 0;
    }

    private static boolean isOutside(Scalar value, int classes, Type type) {
        return (FloatSemantics.classesOf(value, FloatSemantics.formatOf(type)) & classes) == 0;
    }

    private static boolean isInRanges(Scalar value, MetadataNode ranges, Type type) {
        for (int i = 0; i + 1 < ranges.operands().size(); i += 2) {
            ConstantInt start = ranges.intAt(i);
            ConstantInt end = ranges.intAt(i + 1);
            if (start != null && end != null && isInRange(value, start.bigSigned(), end.bigSigned(), type)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInRange(Scalar value, BigInteger start, BigInteger end, Type type) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(type.scalarBits());
        BigInteger distance = value.unsigned().subtract(start).mod(modulus);
        return value.isExact() && distance.compareTo(end.subtract(start).mod(modulus)) < 0;
    }

    private static BigInteger number(String word) {
        if (word.equals("true")) {
            return BigInteger.ONE;
        }
        return word.equals("false") ? BigInteger.ZERO : new BigInteger(word);
    }

    private static long numberOf(Attachments metadata, String kind) {
        MetadataNode node = metadata.get(kind);
        ConstantInt number = node == null ? null : node.intAt(0);
        return number == null ? 0 : number.unsigned();
    }
}
