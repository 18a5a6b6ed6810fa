package dev.irmill.ir.fold;

import dev.irmill.ir.Alias;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Global;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;

/**
 * A constant pointer as a base and a byte offset.
 *
 * @param base a symbol, null, or an expression that is no GEP with a known offset
 * @param offset sign-extended from the index width
 * @param flags the GEP flags that hold for the whole step from the base
 */
public record Address(Constant base, long offset, int flags) {
    private static final int ALL_FLAGS = Flags.INBOUNDS | Flags.NUW;

    /** Looks through the GEPs of a scalar pointer. */
    public static Address of(Constant pointer, DataLayout layout) {
        int width = layout.indexType(pointer.type()).width();
        Address address = new Address(pointer, 0, ALL_FLAGS);
        while (width <= Long.SIZE && address.base instanceof ConstantExpr gep && gep.opcode() == Opcode.GEP) {
            GepOffset step = GepOffset.of(gep, layout);
            if (step == null || !step.isConstant()) {
                break;
            }
            long sum = address.offset + step.constant();
            int spare = Long.SIZE - width;
            int common = address.flags & gep.flags();
            // Two steps that each avoid signed wrapping may not as one, unless they stay within an object.
            if ((common & Flags.INBOUNDS) != Flags.INBOUNDS && address.base != pointer) {
                common &= ~Flags.NUSW;
            }
            address = new Address(gep.operand(0), (sum << spare) >> spare, common);
        }
        return address;
    }

    /** The bytes that are sure to be at the base: 1 for a function, and 0 if nothing is known. */
    public long knownSize(DataLayout layout) {
        if (!(base instanceof Symbol symbol) || !symbol.isBound()) {
            return 0;
        }
        Global global = symbol.global();
        if (global instanceof Alias || global.linkage() == Linkage.EXTERN_WEAK) {
            return 0;
        }
        if (global instanceof Function) {
            return 1;
        }
        Type type = global.valueType();
        return type.isSized() && !type.isScalable() ? layout.allocSize(type) : 0;
    }

    /** Whether the address is that of a byte of a global, and so not one past its end. */
    public boolean isInside(DataLayout layout) {
        return offset >= 0 && offset < knownSize(layout);
    }

    /** Whether the address is known not to be null. */
    public boolean isNonNull(DataLayout layout) {
        if (base instanceof BlockAddress) {
            return offset == 0;
        }
        if (!(base instanceof Symbol symbol) || !symbol.isBound() || symbol.addressSpace() != 0) {
            return false;
        }
        Global global = symbol.global();
        boolean mayBeAnything = global instanceof Alias
                || global.linkage() == Linkage.EXTERN_WEAK
                || global.metadata().has("absolute_symbol");
        return !mayBeAnything && (offset == 0 || (flags & Flags.INBOUNDS) == Flags.INBOUNDS || isInside(layout));
    }
}
