package dev.irmill.opt.peephole.access;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import org.jspecify.annotations.Nullable;

/**
 * Brings GEPs into the forms that address modes and alias analysis read most easily.
 *
 * <p>A constant offset is {@code gep i8, p, N}, and two in a row are one. A single variable index is
 * {@code gep T, p, i}, as wide as the pointer's index type. A constant that is added to an index moves out into an
 * offset, so that {@code a[i]} and {@code a[i + 1]} share their arithmetic.
 */
public final class AddressRewrites {
    private AddressRewrites() {}

    public static @Nullable Value simplify(Instruction gep, Simplifier simplifier) {
        Value base = gep.operand(0);
        if (base.type() != gep.type()) {
            return null;
        }
        for (int i = 1; i < gep.operandCount(); i++) {
            if (!Forms.isZero(gep.operand(i)) && !(gep.operand(i) instanceof Undef)) {
                return null;
            }
        }
        return simplifier.fired(Rewrite.GEP_ZERO, base);
    }

    public static @Nullable Value combine(Instruction gep, Rewriter rewriter) {
        if (!gep.type().isPointer()) {
            return null;
        }
        IntType indexType = rewriter.layout().indexType(gep.type());
        if (gep.operandCount() == 2
                && gep.operand(1) instanceof ConstantInt bytes
                && gep.sourceType().isInt(Byte.SIZE)) {
            if (bytes.type() == indexType && indexType.width() <= Long.SIZE) {
                return mergeOffsets(gep, bytes.signed(), rewriter);
            }
        }
        GepOffset offset = indexType.width() > Long.SIZE ? null : GepOffset.of(gep, rewriter.layout());
        if (offset == null) {
            return null;
        }
        if (offset.isConstant()
                || (offset.terms().size() == 1 && offset.terms().get(0).scale() == 0)) {
            return rewriter.fired(
                    Rewrite.GEP_TO_OFFSET, rewriter.builder().offset(gep.operand(0), offset.constant(), gep.flags()));
        }
        for (int i = 1; i < gep.operandCount(); i++) {
            Value index = gep.operand(i);
            if (index.type() != indexType && !(index instanceof Constant)) {
                return rewriter.fired(
                        Rewrite.GEP_INDEX_WIDTH,
                        rewriter.setOperand(gep, i, rewriter.builder().resize(index, indexType, true)));
            }
        }
        return gep.operandCount() == 2
                ? combineIndexed(gep, offset.terms().get(0), rewriter)
                : dropZeros(gep, rewriter);
    }

    private static @Nullable Value mergeOffsets(Instruction gep, long bytes, Rewriter rewriter) {
        Instruction inner = Forms.as(gep.operand(0), Opcode.GEP);
        if (inner == null
                || inner.operandCount() != 2
                || !inner.sourceType().isInt(Byte.SIZE)
                || !(inner.operand(1) instanceof ConstantInt first)
                || first.type() != gep.operand(1).type()) {
            return null;
        }
        int flags = gep.flags() & inner.flags();
        boolean inbounds = (flags & Flags.INBOUNDS) == Flags.INBOUNDS;
        if (!inbounds || Bits.signedAddOverflows(first.signed(), bytes, first.width())) {
            flags &= Flags.NUW;
        }
        long sum = Bits.signExtend(first.signed() + bytes, first.width());
        return rewriter.fired(Rewrite.GEP_MERGE_OFFSETS, rewriter.builder().offset(inner.operand(0), sum, flags));
    }

    /** {@code gep [N x T], p, 0, i} is {@code gep T, p, i}; and a last index of zero adds nothing. */
    private static @Nullable Value dropZeros(Instruction gep, Rewriter rewriter) {
        Type source = gep.sourceType();
        int count = gep.operandCount();
        int dropped;
        if (Forms.isZero(gep.operand(count - 1))) {
            dropped = count - 1;
        } else if (Forms.isZero(gep.operand(1)) && source instanceof ArrayType array) {
            dropped = 1;
            source = array.element();
        } else {
            return null;
        }
        Value[] operands = new Value[count - 1];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = gep.operand(i < dropped ? i : i + 1);
        }
        return rewriter.fired(Rewrite.GEP_DROP_ZERO, rewriter.builder().gep(source, gep.flags(), operands));
    }

    private static @Nullable Value combineIndexed(Instruction gep, GepOffset.Term term, Rewriter rewriter) {
        if (!(term.index() instanceof Instruction index)) {
            return null;
        }
        Types types = gep.type().types();
        boolean exactQuotient =
                index.has(Flags.EXACT) && index.opcode() != Opcode.UDIV && index.opcode() != Opcode.LSHR;
        if (exactQuotient && divisorOf(index) == term.scale()) {
            Value bytes =
                    rewriter.builder().gep(types.i8(), gep.flags() & Flags.INBOUNDS, gep.operand(0), index.operand(0));
            return rewriter.fired(Rewrite.GEP_EXACT_QUOTIENT, bytes);
        }
        if (!index.hasOneUse()) {
            return null;
        }
        boolean extended = index.opcode() == Opcode.SEXT || index.opcode() == Opcode.ZEXT;
        Instruction sum = extended ? Forms.sole(index.operand(0), Opcode.ADD) : Forms.as(index, Opcode.ADD);
        ConstantInt addend = sum == null ? null : Forms.number(sum.operand(1));
        if (sum == null || addend == null) {
            return null;
        }
        boolean unsigned = index.opcode() == Opcode.ZEXT && sum.has(Flags.NUW);
        boolean signed = (index.opcode() == Opcode.SEXT || index.has(Flags.NNEG)) && sum.has(Flags.NSW);
        long bytes = (unsigned ? addend.unsigned() : addend.signed()) * term.scale();
        if ((extended && !unsigned && !signed) || bytes != (int) bytes) {
            return null;
        }
        // The address in between is inside the object only if it lies between the base and the result.
        boolean between = sum.has(Flags.NSW)
                && !addend.isNegative()
                && rewriter.facts().of(sum.operand(0)).isNonNegative();
        int flags = between ? gep.flags() : 0;
        IrBuilder builder = rewriter.builder();
        Value rest = builder.resize(sum.operand(0), index.type(), !unsigned);
        Value element = builder.gep(gep.sourceType(), flags, gep.operand(0), rest);
        return rewriter.fired(Rewrite.GEP_SPLIT_CONSTANT, builder.offset(element, bytes, flags));
    }

    private static long divisorOf(Instruction quotient) {
        if (quotient.opcode() == Opcode.ASHR) {
            int amount = Forms.shiftAmount(quotient);
            return amount < 0 ? 0 : 1L << amount;
        }
        ConstantInt divisor = Forms.number(quotient.operand(1));
        return divisor == null ? 0 : divisor.signed();
    }
}
