package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.select.ArgumentPlaces.Place;
import java.util.List;

/** Selects how a function receives its arguments, the variable ones included. */
final class EntrySelector {
    private static final int SSE_BYTES = 16;
    private static final int INTEGER_AREA = ArgumentPlaces.INTEGER_REGISTERS * Long.BYTES;
    private static final int SAVE_AREA = INTEGER_AREA + ArgumentPlaces.SSE_REGISTERS * SSE_BYTES;

    // The fields of a va_list.
    private static final int INTEGER_OFFSET = 0;
    private static final int SSE_OFFSET = 4;
    private static final int OVERFLOW_POINTER = 8;
    private static final int SAVE_AREA_POINTER = 16;
    private static final int LIST_BYTES = 24;

    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Emitter out;
    private final ArgumentPlaces dealt;
    private final Place[] places;
    private final long incoming;
    private int saveArea = Values.NONE;

    /** With {@code overwritten}, a tail call puts its own arguments where this function's were. */
    EntrySelector(Selection selection, Values values, Addresses addresses, boolean overwritten) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        out = selection.out;
        dealt = new ArgumentPlaces(selection);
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

    /** Goes on with the {@code INCOMING} instruction. */
    private void saveUnnamedRegisters() {
        int[] integers = new int[ArgumentPlaces.INTEGER_REGISTERS];
        int[] sses = new int[selection.subtarget.implicitVectors() ? ArgumentPlaces.SSE_REGISTERS : 0];
        for (int i = dealt.integersUsed(); i < integers.length; i++) {
            integers[i] = out.newGeneral();
            out.with(Operand.fixed(Operand.def(integers[i]), ArgumentPlaces.integerRegister(i)));
        }
        for (int i = dealt.ssesUsed(); i < sses.length; i++) {
            sses[i] = out.newRegister(Registers.VECTOR);
            out.with(Operand.fixed(Operand.def(sses[i]), Registers.XMM0 + i));
        }
        Rm area = Rm.memory(Operand.slot(saveArea), 0);
        for (int i = dealt.integersUsed(); i < integers.length; i++) {
            out.emit(Op.STORE.code(Op.QUAD), Operand.use(integers[i]), area.plus(i * Long.BYTES));
        }
        for (int i = dealt.ssesUsed(); i < sses.length; i++) {
            out.emit(Op.STORE_UPS.code(), Operand.use(sses[i]), area.plus(INTEGER_AREA + i * SSE_BYTES));
        }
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

    /** The {@code va_arg} instruction, without a branch: both places are computed, and one is chosen. */
    int next(Instruction instruction) {
        Type type = instruction.type();
        int registerClass = Emitter.classOf(type);
        if (registerClass == Registers.VECTOR || type.isInt(1)) {
            throw selection.unsupported("va_arg of " + type);
        }
        boolean integer = registerClass == Registers.GENERAL;
        Rm list = addresses.at(instruction.operand(0));
        Rm offsetField = list.plus(integer ? INTEGER_OFFSET : SSE_OFFSET);
        int offset = out.unary(Op.LOAD, Op.LONG, offsetField);
        int overflow = out.unary(Op.LOAD, Op.QUAD, list.plus(OVERFLOW_POINTER));
        int saved = out.binary(Op.ADD, Op.QUAD, offset, list.plus(SAVE_AREA_POINTER));
        int nextOffset = out.binary(Op.ADD, Op.LONG, offset, integer ? Long.BYTES : SSE_BYTES);
        int nextOverflow = out.binary(Op.ADD, Op.QUAD, overflow, Long.BYTES);
        out.emit(Op.CMP.code(Op.LONG), Operand.immediate(integer ? INTEGER_AREA : SAVE_AREA), Operand.use(offset));
        int address = out.choose(Op.QUAD, Condition.B, overflow, saved);
        int newOffset = out.choose(Op.LONG, Condition.B, offset, nextOffset);
        int newOverflow = out.choose(Op.QUAD, Condition.B, nextOverflow, overflow);
        out.emit(Op.STORE.code(Op.LONG), Operand.use(newOffset), offsetField);
        out.emit(Op.STORE.code(Op.QUAD), Operand.use(newOverflow), list.plus(OVERFLOW_POINTER));
        return out.unary(Accesses.loadOpcode(type), registerClass, Rm.memory(Operand.use(address), 0));
    }
}
