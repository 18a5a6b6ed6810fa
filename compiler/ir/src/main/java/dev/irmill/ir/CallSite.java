package dev.irmill.ir;

import java.util.List;

/**
 * All that a call says beside its operands.
 *
 * @param bundles the operand bundles, whose operands follow the arguments in this order
 */
public record CallSite(FunctionType type, int callingConvention, Attributes attributes, List<Bundle> bundles) {
    /** An operand bundle, such as {@code "align"(ptr %p, i64 16)}. */
    public record Bundle(String tag, int operandCount) {}

    /** A plain C call. */
    public static CallSite of(FunctionType type) {
        return new CallSite(type, CallingConventions.C, Attributes.EMPTY, List.of());
    }

    public CallSite withAttributes(Attributes other) {
        return new CallSite(type, callingConvention, other, bundles);
    }

    public int bundleOperandCount() {
        int count = 0;
        for (int i = 0; i < bundles.size(); i++) {
            count += bundles.get(i).operandCount();
        }
        return count;
    }
}
