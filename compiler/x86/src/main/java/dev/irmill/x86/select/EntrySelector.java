package dev.irmill.x86.select;

import static dev.irmill.x86.select.VariableArguments.INTEGER_AREA;
import static dev.irmill.x86.select.VariableArguments.INTEGER_OFFSET;
import static dev.irmill.x86.select.VariableArguments.LIST_BYTES;
import static dev.irmill.x86.select.VariableArguments.OVERFLOW_POINTER;
import static dev.irmill.x86.select.VariableArguments.SAVE_AREA;
import static dev.irmill.x86.select.VariableArguments.SAVE_AREA_POINTER;
import static dev.irmill.x86.select.VariableArguments.SSE_BYTES;
import static dev.irmill.x86.select.VariableArguments.SSE_OFFSET;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.select.ArgumentPlaces.Place;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Selects how a function receives its arguments, the variable ones included. */
final class EntrySelector {
    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Emitter out;
    private final ArgumentPlaces dealt;
    private final Place[] places;
    private final long incoming;
    /** Where the unnamed arguments that come in registers are saved; null if nothing reads them. */
    private @Nullable Rm saveArea;

    /** By physical register, what holds the unnamed arguments for a {@code musttail} call to pass on. */
    private final SortedMap<Integer, Integer> unnamed = new TreeMap<>();

    /** With {@code overwritten}, a tail call puts its own arguments where this function's were. */
    EntrySelector(Selection selection, Values values, Addresses addresses, boolean overwritten) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        out = selection.out;
        dealt = new ArgumentPlaces(selection, selection.source.callingConvention(), selection.source.type());
        incoming = Operand.slot(selection.frame.incomingSlot());
        List<Argument> arguments = selection.source.arguments();
        places = new Place[arguments.size()];
        for (int i = 0; i < places.length; i++) {
            Argument argument = arguments.get(i);
            places[i] = dealt.next(argument.type(), argument.attributes());
            boolean reloadable = !overwritten && Emitter.classOf(argument.type()) == Registers.GENERAL;
            if (places[i].isByValue()) {
                values.bind(argument, values.address(Op.LEA, incoming, places[i].offset(), null));
            } else if (places[i].register() == ArgumentPlaces.ON_STACK
                    && reloadable
                    && !argument.type().isInt(1)) {
                MachineBlock scope = selection.head(selection.source.entry());
                boolean narrow = Emitter.sizeOf(argument.type()) < Op.QUAD;
                values.bind(
                        argument,
                        values.address(Op.LOAD, narrow ? Op.LONG : Op.QUAD, incoming, places[i].offset(), scope));
            }
        }
    }

    Place placeOf(Argument argument) {
        return places[argument.index()];
    }

    /** The code at the function's start. It comes last, when it is known which arguments are used. */
    void receive() {
        List<Argument> arguments = selection.source.arguments();
        int[] received = new int[places.length];
        out.emit(Op.INCOMING.code());
        for (int i = 0; i < places.length; i++) {
            int register = values.requested(arguments.get(i));
            received[i] = register != Values.NONE && arguments.get(i).type().isInt(1) ? out.newGeneral() : register;
            if (register != Values.NONE && places[i].register() != ArgumentPlaces.ON_STACK) {
                out.with(Operand.fixed(Operand.def(received[i]), places[i].register()));
            }
        }
        if (saveArea != null) {
            requestUnnamed(savesVectors(), Registers.VECTOR);
        }
        unnamed.forEach((physical, virtual) -> out.with(Operand.fixed(Operand.def(virtual), physical)));
        if (saveArea != null) {
            saveUnnamedRegisters(saveArea);
        }
        for (int i = 0; i < places.length; i++) {
            Argument argument = arguments.get(i);
            if (received[i] == Values.NONE || selection.recipes.contains(received[i])) {
                continue;
            }
            if (places[i].register() == ArgumentPlaces.ON_STACK) {
                Rm address = Rm.memory(incoming, places[i].offset());
                out.emit(Accesses.loadOpcode(argument.type()), Operand.def(received[i]), address);
            }
            if (argument.type().isInt(1)) {
                out.lowBitInto(values.requested(argument), received[i]);
            }
        }
    }

    private void requestUnnamed(boolean withVectors, int vectorClass) {
        for (int i = dealt.integersUsed(); i < dealt.integerRegisters(); i++) {
            unnamed.computeIfAbsent(dealt.integerRegister(i), physical -> out.newGeneral());
        }
        for (int i = dealt.ssesUsed(); withVectors && i < ArgumentPlaces.SSE_REGISTERS; i++) {
            unnamed.computeIfAbsent(Registers.XMM0 + i, physical -> out.newRegister(vectorClass));
        }
    }

    /** The operands with which a jump passes on every register that may hold an unnamed argument, and their count. */
    long[] forwarded() {
        int bits = selection.subtarget.vectorBits();
        requestUnnamed(bits > 0, bits == 0 ? Registers.VECTOR : Registers.classOf(Shape.vector(bits / Byte.SIZE)));
        unnamed.computeIfAbsent(Registers.RAX, physical -> out.newGeneral());
        return unnamed.entrySet().stream()
                .mapToLong(entry -> Operand.fixed(Operand.use(entry.getValue()), entry.getKey()))
                .toArray();
    }

    private boolean savesVectors() {
        return selection.subtarget.implicitVectors() && !dealt.isPositional();
    }

    private void saveUnnamedRegisters(Rm area) {
        for (int i = dealt.integersUsed(); i < dealt.integerRegisters(); i++) {
            out.emit(Op.STORE.code(Op.QUAD), useOf(dealt.integerRegister(i)), area.plus(i * Long.BYTES));
        }
        for (int i = dealt.ssesUsed(); i < ArgumentPlaces.SSE_REGISTERS && savesVectors(); i++) {
            out.emit(Op.STORE_UPS.code(), useOf(Registers.XMM0 + i), area.plus(INTEGER_AREA + i * SSE_BYTES));
        }
    }

    private long useOf(int physical) {
        return Operand.use(Objects.requireNonNull(unnamed.get(physical)));
    }

    void start(Value listPointer) {
        Rm list = addresses.at(listPointer);
        int overflow = values.address(Op.LEA, incoming, dealt.stackBytes(), null);
        if (dealt.isPositional()) {
            // The list is one pointer, since each register is saved in its place among the stack's arguments.
            saveArea = Rm.memory(incoming, 0);
            out.emit(Op.STORE.code(Op.QUAD), Operand.use(overflow), list);
            return;
        }
        if (saveArea == null) {
            saveArea = Rm.memory(Operand.slot(selection.function.frame().addSlot(SAVE_AREA, SSE_BYTES)), 0);
        }
        int area = values.address(Op.LEA, saveArea.base(), 0, null);
        int store = Op.STORE_IMMEDIATE.code(Op.LONG);
        out.emit(store, Operand.immediate((long) dealt.integersUsed() * Long.BYTES), list.plus(INTEGER_OFFSET));
        out.emit(store, Operand.immediate(INTEGER_AREA + (long) dealt.ssesUsed() * SSE_BYTES), list.plus(SSE_OFFSET));
        out.emit(Op.STORE.code(Op.QUAD), Operand.use(overflow), list.plus(OVERFLOW_POINTER));

        out.emit(Op.STORE.code(Op.QUAD), Operand.use(area), list.plus(SAVE_AREA_POINTER));
    }

    void copy(Value destination, Value source) {
        Rm from = addresses.at(source);
        Rm to = addresses.at(destination);
        for (int offset = 0; offset < (dealt.isPositional() ? Long.BYTES : LIST_BYTES); offset += Long.BYTES) {
            int word = out.unary(Op.LOAD, Op.QUAD, from.plus(offset));
            out.emit(Op.STORE.code(Op.QUAD), Operand.use(word), to.plus(offset));
        }
    }
}
