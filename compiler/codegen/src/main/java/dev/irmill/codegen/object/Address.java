package dev.irmill.codegen.object;

import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * A constant in the form that a linker can finish: {@code base - minus + offset}.
 *
 * @param base a {@link Symbol} or a {@link BlockAddress}; null for a plain number
 * @param minus likewise, and only present with a base
 */
public record Address(@Nullable Constant base, @Nullable Constant minus, long offset) {
    /** The form of a scalar integer or pointer constant; null if it has none. */
    public static @Nullable Address of(Constant constant, DataLayout layout) {
        if (constant instanceof Symbol || constant instanceof BlockAddress) {
            return new Address(constant, null, 0);
        }
        if (constant instanceof ConstantInt number) {
            return number.fitsLong() ? number(number.signed()) : null;
        }
        if (constant.type().isVector()) {
            return null;
        }
        if (constant instanceof ConstantExpr expression) {
            return ofExpression(expression, layout);
        }
        return constant.isZero() || constant.isUndefOrPoison() ? number(0) : null;
    }

    private static Address number(long value) {
        return new Address(null, null, value);
    }

    private static @Nullable Address ofExpression(ConstantExpr expression, DataLayout layout) {
        Address first = of(expression.operand(0), layout);
        if (first == null) {
            return null;
        }
        return switch (expression.opcode()) {
            case NO_CFI, DSO_LOCAL_EQUIVALENT -> first;
            case PTRTOINT, PTRTOADDR, INTTOPTR, TRUNC -> first.resized(expression, layout);
            case GEP -> {
                GepOffset step = GepOffset.of(expression, layout);
                yield step != null && step.isConstant() ? first.plus(number(step.constant())) : null;
            }
            case ADD, SUB -> {
                Address second = of(expression.operand(1), layout);
                if (second == null || expression.type().scalarBits() > Long.SIZE) {
                    yield null;
                }
                yield first.plus(expression.opcode() == Opcode.ADD ? second : second.negated());
            }
            default -> null;
        };
    }

    /** Narrowing is left to the relocation's size. Only a whole address, or a number, can be zero-extended. */
    private @Nullable Address resized(ConstantExpr cast, DataLayout layout) {
        long from = layout.sizeInBits(cast.operand(0).type());
        if (layout.sizeInBits(cast.type()) <= from) {
            return this;
        }
        if (base == null && from < Long.SIZE) {
            return number(offset & ((1L << from) - 1));
        }
        boolean whole = base != null && minus == null && cast.operand(0).type().isPointer();
        return whole ? this : null;
    }

    private Address negated() {
        return new Address(/* base= */ minus, /* minus= */ base, -offset);
    }

    private @Nullable Address plus(Address other) {
        if ((base != null && other.base != null) || (minus != null && other.minus != null)) {
            return null;
        }
        Constant added = base != null ? base : other.base;
        Constant subtracted = minus != null ? minus : other.minus;
        if (added == subtracted) {
            return number(offset + other.offset);
        }
        return added == null ? null : new Address(added, subtracted, offset + other.offset);
    }
}
