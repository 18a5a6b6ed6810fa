package dev.irmill.x86.select;

import dev.irmill.codegen.variables.Home;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells debug information where a function's values are once it is selected. It asks for no register. */
final class ValueHomes implements Home.Directory {
    private static final int LARGEST_BITS = 128;

    private final Selection selection;
    private final Values values;
    private final EntrySelector entry;

    ValueHomes(Selection selection, Values values, EntrySelector entry) {
        this.selection = selection;
        this.values = values;
        this.entry = entry;
    }

    @Override
    public @Nullable Home of(Local value) {
        if (!isReadable(value.type()) || !(values.origin(value) instanceof Local origin)) {
            return null;
        }
        if (values.slotOf(origin) != Values.NONE) {
            return new Home.FrameAddress(values.slotOf(origin), 0);
        }
        int register = registerOf(origin);
        if (origin instanceof Argument argument) {
            ArgumentPlaces.Place place = entry.placeOf(argument);
            int incoming = selection.frame.incomingSlot();
            if (place.isByValue()) {
                return new Home.FrameAddress(incoming, place.offset());
            }
            if (register != Values.NONE && selection.recipes.contains(register)) {
                return origin == value ? new Home.InFrame(incoming, place.offset()) : null;
            }
            register = register == Values.NONE ? standInFor(argument) : register;
        }
        return register == Values.NONE ? null : new Home.Register(register);
    }

    /** Masks and {@code long double} lie in registers otherwise than their types say. */
    private boolean isReadable(Type type) {
        if (type.isVector()) {
            return !type.scalar().isInt(1) && selection.layout.storeSize(type) * Byte.SIZE <= LARGEST_BITS;
        }
        return type.isPointer() || type.isInt() || (type.isFloat() && !X87Selector.isExtended(type));
    }

    private int registerOf(Local value) {
        if (value instanceof Instruction field && field.is(Opcode.EXTRACT_VALUE)) {
            return field.operand(0) instanceof Instruction whole
                    ? values.requestedPart(whole, field.indices().get(0))
                    : Values.NONE;
        }
        return values.requested(value);
    }

    /** An argument that nothing reads has no virtual register, and is given a number beyond all of those. */
    private int standInFor(Argument argument) {
        return selection.function.registerCount() + argument.index();
    }

    @Override
    public Map<Integer, Integer> arrivals() {
        Map<Integer, Integer> arrivals = new TreeMap<>();
        for (Argument argument : selection.source.arguments()) {
            int register = entry.placeOf(argument).register();
            if (register != ArgumentPlaces.ON_STACK && values.requested(argument) == Values.NONE) {
                arrivals.put(register, standInFor(argument));
            }
        }
        return arrivals;
    }
}
