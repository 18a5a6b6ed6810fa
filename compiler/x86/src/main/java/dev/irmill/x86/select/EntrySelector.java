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

/** Selects how a function receives its arguments, the variable ones included. */
final class EntrySelector {
    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Emitter out;
    private final ArgumentPlaces dealt;
    private final Place[] places;
    private final long incoming;
    private int saveArea = Values.NONE;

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
        if (saveArea != Values.NONE) {
            requestUnnamed(selection.subtarget.implicitVectors(), Registers.VECTOR);
        }
        unnamed.forEach((physical, virtual) -> out.with(Operand.fixed(Operand.def(virtual), physical)));
        if (saveArea != Values.NONE) {
            saveUnnamedRegisters();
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
        for (int i = dealt.integersUsed(); i < ArgumentPlaces.INTEGER_REGISTERS; i++) {
            unnamed.computeIfAbsent(ArgumentPlaces.integerRegister(i), physical -> out.newGeneral());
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

    private void saveUnnamedRegisters() {
        Rm area = Rm.memory(Operand.slot(saveArea), 0);
        for (int i = dealt.integersUsed(); i < ArgumentPlaces.INTEGER_REGISTERS; i++) {
            out.emit(Op.STORE.code(Op.QUAD), useOf(ArgumentPlaces.integerRegister(i)), area.plus(i * Long.BYTES));
        }
        for (int i = dealt.ssesUsed(); i < ArgumentPlaces.SSE_REGISTERS && selection.subtarget.implicitVectors(); i++) {
            out.emit(Op.STORE_UPS.code(), useOf(Registers.XMM0 + i), area.plus(INTEGER_AREA + i * SSE_BYTES));
        }
    }

    private long useOf(int physical) {
        return Operand.use(Objects.requireNonNull(unnamed.get(physical)));
    }

    void start(Value listPointer) {
        if (saveArea == Values.NONE) {
            saveArea = selection.function.frame().addSlot(SAVE_AREA, SSE_BYTES);
        }
        Rm list = addresses.at(listPointer);
        int store = Op.STORE_IMMEDIATE.code(Op.LONG);
        out.emit(store, Operand.immediate((long) dealt.integersUsed() * Long.BYTES), list.plus(INTEGER_OFFSET));
        out.emit(store, Operand.immediate(INTEGER_AREA + (long) dealt.ssesUsed() * SSE_BYTES), list.plus(SSE_OFFSET));
        int overflow = values.address(Op.LEA, incoming, dealt.stackBytes(), null);
        out.emit(Op.STORE.code(Op.QUAD), Operand.use(overflow), list.plus(OVERFLOW_POINTER));
        int area = values.address(Op.LEA, Operand.slot(saveArea), 0, null);
        out.emit(Op.STORE.code(Op.QUAD), Operand.use(area), list.plus(SAVE_AREA_POINTER));
    }

    void copy(Value destination, Value source) {
        Rm from = addresses.at(source);
        Rm to = addresses.at(destination);
        for (int offset = 0; offset < LIST_BYTES; offset += Long.BYTES) {
            int word = out.unary(Op.LOAD, Op.QUAD, from.plus(offset));
            out.emit(Op.STORE.code(Op.QUAD), Operand.use(word), to.plus(offset));
        }
    }
}
