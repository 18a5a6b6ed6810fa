package dev.irmill.opt.peephole.arithmetic;

import dev.irmill.ir.Constants;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Range;
import org.jspecify.annotations.Nullable;

/** Writes the test that a value lies in a range. */
public final class RangeCompares {
    private RangeCompares() {}

    /** The instructions that the test takes: none, a compare, or an add and a compare. */
    public static int cost(Range range) {
        if (range.isEmpty() || range.isFull()) {
            return 0;
        }
        return predicateFor(range) != null ? 1 : 2;
    }

    private static @Nullable Predicate predicateFor(Range range) {
        if (range.isSingle()) {
            return Predicate.EQ;
        }
        if (range.complement().isSingle()) {
            return Predicate.NE;
        }
        if (range.signedFirst() == Bits.minSigned(range.width())) {
            return Predicate.SLT;
        }
        if (range.signedLast() == Bits.maxSigned(range.width())) {
            return Predicate.SGT;
        }
        if (range.first() == 0) {
            return Predicate.ULT;
        }
        return range.last() == Bits.mask(range.width()) ? Predicate.UGT : null;
    }

    public static Value emit(Value subject, Range range, IrBuilder builder) {
        if (cost(range) == 0) {
            return Constants.integer(subject.type().withScalar(builder.types().i1()), range.isEmpty() ? 0 : 1);
        }
        Predicate predicate = predicateFor(range);
        if (predicate == null) {
            // The shorter arc gives the smaller immediate.
            boolean inside = Bits.below(range.span(), range.complement().span());
            long offset = inside ? -range.first() : -range.complement().first();
            return emit(builder.binary(Opcode.ADD, subject, offset), range.plus(offset), builder);
        }
        return builder.compare(predicate, subject, bound(range));
    }

    /** The constant, sign-extended, of a test that takes one compare. */
    public static long bound(Range range) {
        Predicate predicate = predicateFor(range);
        boolean fromBelow = predicate == Predicate.UGT || predicate == Predicate.SGT;
        long bound = predicate == Predicate.EQ ? range.first() : fromBelow ? range.first() - 1 : range.last() + 1;
        return Bits.signExtend(bound, range.width());
    }
}
