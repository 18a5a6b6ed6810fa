package dev.irmill.opt.peephole.access;

import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Compares, differences and integer views of pointers that share a base, as arithmetic on their offsets. */
public final class PointerArithmetic {
    /** A pointer as {@code base + index * scale + constant}. */
    private record Linear(Value base, @Nullable Value index, long scale, long constant, int flags) {
        boolean isInbounds() {
            return (flags & Flags.INBOUNDS) == Flags.INBOUNDS;
        }
    }

    private PointerArithmetic() {}

    /** Looks through constant offsets and at most one variable index, but no further than to {@code stop}. */
    private static Linear linear(Value pointer, Value stop, DataLayout layout) {
        Linear linear = new Linear(pointer, null, 0, 0, Flags.INBOUNDS | Flags.NUW);
        for (int depth = 0; depth < 3 && linear.base != stop && GepOffset.isGep(linear.base); depth++) {
            GepOffset step = GepOffset.of(linear.base, layout);
            if (step == null || step.terms().size() > (linear.index == null ? 1 : 0)) {
                break;
            }
            GepOffset.Term term = step.isConstant() ? null : step.terms().get(0);
            if (term != null && (term.scale() == 0 || term.index().type() != layout.indexType(pointer.type()))) {
                break;
            }
            linear = new Linear(
                    GepOffset.baseOf(linear.base),
                    term == null ? linear.index : term.index(),
                    term == null ? linear.scale : term.scale(),
                    linear.constant + step.constant(),
                    linear.flags & GepOffset.flagsOf(linear.base));
        }
        return linear;
    }

    /** The two pointers over one base, or null. */
    private static Linear @Nullable [] overCommonBase(Value left, Value right, DataLayout layout) {
        if (!left.type().isPointer()
                || left.type() != right.type()
                || !(GepOffset.isGep(left) || GepOffset.isGep(right))) {
            return null;
        }
        Value leftBase = GepOffset.isGep(left) ? GepOffset.baseOf(left) : left;
        boolean siblings = GepOffset.isGep(right) && GepOffset.baseOf(right) == leftBase;
        Linear first = linear(left, siblings ? leftBase : right, layout);
        Linear second = linear(right, first.base, layout);
        if (first.base != second.base) {
            second = linear(right, left, layout);
            first = linear(left, second.base, layout);
        }
        boolean plain = layout.indexType(left.type()) == layout.intPtrType(left.type())
                && layout.indexType(left.type()).width() <= Long.SIZE;
        return first.base == second.base && plain ? new Linear[] {first, second} : null;
    }

    public static @Nullable Value combineCompare(Instruction compare, Rewriter rewriter) {
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        Predicate predicate = compare.predicate();
        Value uncast = withoutCasts(compare, rewriter);
        if (uncast != null || !left.type().isPointer() || predicate.isSigned()) {
            return uncast;
        }
        if (Forms.isZero(right)
                && predicate.isEquality()
                && Pointers.isInbounds(left)
                && !Pointers.isNullValid(left, rewriter.function())) {
            return rewriter.fired(
                    Rewrite.COMPARE_BASE_WITH_NULL, rewriter.setOperand(compare, 0, GepOffset.baseOf(left)));
        }
        Linear[] pair = overCommonBase(left, right, rewriter.layout());
        if (pair == null) {
            return null;
        }
        Linear first = pair[0].index != null ? pair[0] : pair[1];
        Linear second = pair[0].index != null ? pair[1] : pair[0];
        Value index = first.index;
        boolean exact = first.isInbounds() && second.isInbounds();
        long distance = second.constant - first.constant;
        if (index == null || !(exact || (predicate.isEquality() && first.scale == 1)) || distance % first.scale != 0) {
            return null;
        }
        if (distance != (int) distance || (second.index != null && (second.scale != first.scale || distance != 0))) {
            return null;
        }
        Predicate ordered = (pair[0].index != null ? predicate : predicate.swapped()).flipSignedness();
        Value bound = second.index != null ? second.index : Constants.integer(index.type(), distance / first.scale);
        return rewriter.fired(Rewrite.COMPARE_OFFSETS, rewriter.builder().compare(ordered, index, bound));
    }

    /** Compares what was cast to or from a pointer, where the cast keeps every bit. */
    private static @Nullable Value withoutCasts(Instruction compare, Rewriter rewriter) {
        if (!(compare.operand(0) instanceof Instruction cast) || !isLosslessCast(cast, rewriter.layout())) {
            return null;
        }
        Value source = cast.operand(0);
        Instruction twin = Forms.as(compare.operand(1), cast.opcode());
        Value other = twin != null
                ? twin.operand(0)
                : Forms.isZero(compare.operand(1)) ? source.type().zero() : null;
        if (other == null || other.type() != source.type()) {
            return null;
        }
        return rewriter.fired(Rewrite.COMPARE_UNCAST, rewriter.builder().compare(compare.predicate(), source, other));
    }

    private static boolean isLosslessCast(Instruction cast, DataLayout layout) {
        if (cast.opcode() != Opcode.PTRTOINT && cast.opcode() != Opcode.INTTOPTR) {
            return false;
        }
        boolean toInteger = cast.opcode() == Opcode.PTRTOINT;
        Type pointer = toInteger ? cast.operand(0).type() : cast.type();
        Type integer = toInteger ? cast.type() : cast.operand(0).type();
        return layout.intPtrType(pointer) == integer
                && layout.indexType(pointer) == integer.scalar()
                && !layout.isNonIntegral(pointer);
    }

    public static @Nullable Value combineDifference(Instruction sub, Rewriter rewriter) {
        Instruction left = Forms.as(sub.operand(0), Opcode.PTRTOINT);
        Instruction right = Forms.as(sub.operand(1), Opcode.PTRTOINT);
        if (left == null || right == null || !isLosslessCast(left, rewriter.layout())) {
            return null;
        }
        Linear[] pair = overCommonBase(left.operand(0), right.operand(0), rewriter.layout());
        if (pair == null) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Value variable = builder.binary(
                Opcode.SUB, scaledIndex(pair[0], sub.type(), builder), scaledIndex(pair[1], sub.type(), builder));
        return rewriter.fired(
                Rewrite.POINTER_DIFFERENCE, builder.binary(Opcode.ADD, variable, pair[0].constant - pair[1].constant));
    }

    private static Value scaledIndex(Linear pointer, Type type, IrBuilder builder) {
        if (pointer.index == null) {
            return type.zero();
        }
        return builder.binary(
                Opcode.MUL,
                pointer.index,
                Constants.integer(type, pointer.scale),
                pointer.isInbounds() ? Flags.NSW : 0);
    }

    /** The integer behind a pointer that was made from one, or that is an offset from null. */
    public static @Nullable Value combineToInteger(Instruction cast, Rewriter rewriter) {
        DataLayout layout = rewriter.layout();
        Value pointer = cast.operand(0);
        if (!cast.type().isInt()
                || layout.isNonIntegral(pointer.type())
                || layout.indexType(pointer.type()) != layout.intPtrType(pointer.type())) {
            return null;
        }
        Type word = layout.intPtrType(pointer.type());
        Linear linear = linear(pointer, cast, layout);
        Instruction origin = Forms.as(linear.base, Opcode.INTTOPTR);
        if ((origin == null && !Forms.isZero(linear.base))
                || (linear.base != pointer && !Forms.hasOneUse(pointer))
                || !ValueFacts.tracks(word)) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Value start = origin == null ? word.zero() : builder.resize(origin.operand(0), word, false);
        Value sum = builder.binary(
                Opcode.ADD, builder.binary(Opcode.ADD, start, scaledIndex(linear, word, builder)), linear.constant);
        return rewriter.fired(Rewrite.POINTER_ROUND_TRIP, builder.resize(sum, cast.type(), false));
    }
}
