package dev.irmill.x86.inline;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;

/** Moves a value's bits into the type that its register holds, and back. Bits are cut off or added at the top. */
final class Conversions {
    private final Function function;
    private final IrBuilder builder;
    private final Codes codes;

    Conversions(Function function, IrBuilder builder, Codes codes) {
        this.function = function;
        this.builder = builder;
        this.codes = codes;
    }

    Value convert(Value value, Type type) {
        if (value.type() == type) {
            return value;
        }
        Type from = bitsOf(value.type());
        Type to = bitsOf(type);
        if (from == to && !value.type().isAggregate() && !type.isAggregate()) {
            return builder.reinterpret(value, type);
        }
        return reinterpret(builder.resize(reinterpret(value, from), to, false), type);
    }

    private Type bitsOf(Type type) {
        if (codes.bitsOf(type) > Short.MAX_VALUE) {
            throw CompileException.unsupported("inline assembly with " + type + " in a register", function);
        }
        return function.types().integer((int) codes.bitsOf(type));
    }

    private Value reinterpret(Value value, Type type) {
        if (value.type().isAggregate() || type.isAggregate()) {
            return builder.load(type, inSlot(value), 1);
        }
        return builder.reinterpret(value, type);
    }

    /** The address of a copy. */
    Value inSlot(Value value) {
        Instruction slot = slotFor(value.type());
        builder.store(value, slot, slot.alignment());
        return slot;
    }

    Instruction slotFor(Type type) {
        if (codes.bitsOf(type) == Integer.MAX_VALUE) {
            throw CompileException.unsupported("inline assembly with " + type + " in memory", function);
        }
        long alignment = function.module().layout().abiAlignment(type);
        return IrBuilder.exact(function.module())
                .before(function.entry().firstNonPhi())
                .alloca(type, alignment);
    }
}
