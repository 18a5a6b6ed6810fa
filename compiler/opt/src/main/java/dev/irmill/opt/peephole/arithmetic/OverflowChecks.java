package dev.irmill.opt.peephole.arithmetic;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The idioms around arithmetic that reports its overflow. */
public final class OverflowChecks {
    private OverflowChecks() {}

    /** {@code x * y / x != y} and {@code -1 / x < y} ask whether a product overflows, at the price of a division. */
    public static @Nullable Value combineCompare(Instruction compare, Rewriter rewriter) {
        for (int side = 0; side < 2; side++) {
            if (!(compare.operand(side) instanceof Instruction quotient) || !quotient.hasOneUse()) {
                continue;
            }
            boolean signed = quotient.opcode() == Opcode.SDIV;
            if ((!signed && quotient.opcode() != Opcode.UDIV)
                    || !rewriter.layout().isNativeWidth(quotient.type().scalarBits())) {
                continue;
            }
            Value divisor = quotient.operand(1);
            Value other = compare.operand(1 - side);
            Predicate predicate =
                    side == 0 ? compare.predicate() : compare.predicate().swapped();
            Instruction product = Forms.as(quotient.operand(0), Opcode.MUL);
            boolean roundTrip =
                    predicate.isEquality() && product != null && Forms.otherOperand(product, divisor) == other;
            boolean limit = !signed
                    && Forms.isAllOnes(quotient.operand(0))
                    && (predicate == Predicate.ULT || predicate == Predicate.UGE);
            if ((roundTrip || limit) && compare.type().isInt()) {
                IrBuilder builder = rewriter.builder();
                Intrinsic checked = signed ? Intrinsic.SMUL_WITH_OVERFLOW : Intrinsic.UMUL_WITH_OVERFLOW;
                Type pair = builder.types().struct(other.type(), compare.type());
                Value overflows = builder.extractValue(
                        builder.intrinsic(checked, List.of(other.type()), pair, divisor, other), 1);
                boolean asksForOverflow = predicate == Predicate.NE || predicate == Predicate.ULT;
                return rewriter.fired(
                        Rewrite.OVERFLOW_WITHOUT_DIVISION, asksForOverflow ? overflows : builder.not(overflows));
            }
        }
        return null;
    }

    /** The unsigned sum or difference, or its limit where it overflows. */
    public static @Nullable Value combineSelect(Instruction select, Rewriter rewriter) {
        Instruction overflow = Forms.as(select.operand(0), Opcode.EXTRACT_VALUE);
        Instruction result = Forms.as(select.operand(2), Opcode.EXTRACT_VALUE);
        Instruction call = overflow == null ? null : Forms.as(overflow.operand(0), Opcode.CALL);
        if (overflow == null || result == null || call == null || result.operand(0) != call) {
            return null;
        }
        boolean sum = call.intrinsic() == Intrinsic.UADD_WITH_OVERFLOW && Forms.isAllOnes(select.operand(1));
        boolean difference = call.intrinsic() == Intrinsic.USUB_WITH_OVERFLOW && Forms.isZero(select.operand(1));
        if (!(sum || difference)
                || overflow.indices().get(0) != 1
                || result.indices().get(0) != 0) {
            return null;
        }
        Intrinsic saturating = sum ? Intrinsic.UADD_SAT : Intrinsic.USUB_SAT;
        return rewriter.fired(
                Rewrite.OVERFLOW_TO_SATURATION,
                rewriter.builder().intrinsic(saturating, call.operand(0), call.operand(1)));
    }
}
