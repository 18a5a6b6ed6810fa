package dev.irmill.opt.memory;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import org.jspecify.annotations.Nullable;

/** Tells whether a load can run where the program did not have it. */
public final class Dereferenceable {
    private Dereferenceable() {}

    /** Whether the pointer is always so aligned, and points to enough bytes for the type. */
    public static boolean canLoad(Value pointer, Type type, long alignment, DataLayout layout) {
        Pointers.Displaced address = Pointers.strip(pointer, layout);
        return canLoad(address.base(), address.offset(), type, alignment, layout);
    }

    /** The same for an address so far from a base. */
    public static boolean canLoad(Value base, long offset, Type type, long alignment, DataLayout layout) {
        if (type.isScalable()) {
            return false;
        }
        long size = 0;
        long aligned = 1;
        if (base instanceof Instruction alloca && alloca.opcode() == Opcode.ALLOCA) {
            size = Allocas.fixedSize(alloca, layout);
            aligned = alloca.alignment();
        } else if (base instanceof Argument argument) {
            size = argument.attributes().number(Attr.DEREFERENCEABLE);
            aligned = Math.max(1, argument.attributes().number(Attr.ALIGN));
        } else if (base instanceof Symbol symbol && isAlwaysThere(symbol.asVariable())) {
            Global variable = symbol.global();
            size = layout.storeSize(variable.valueType());
            aligned = variable.alignment() != 0 ? variable.alignment() : layout.abiAlignment(variable.valueType());
        }
        return offset >= 0
                && layout.storeSize(type) <= size - offset
                && DataLayout.alignmentAt(aligned, offset) >= alignment;
    }

    private static boolean isAlwaysThere(@Nullable GlobalVariable variable) {
        return variable != null
                && variable.linkage() != Linkage.EXTERN_WEAK
                && variable.valueType().isSized();
    }
}
