package dev.irmill.x86.select;

import static dev.irmill.x86.select.ArgumentPlaces.ON_STACK;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.x86.frame.FrameNeeds;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.select.ArgumentPlaces.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects calls, tail calls and returns. */
final class CallSelector {
    private static final int SSE_BYTES = 16;
    private static final int LONGEST_INLINE_COPY = 256;
    private static final long STACK = Operand.physical(Registers.RSP, Operand.USE);

    private final Selection selection;
    private final Values values;
    private final Extensions extensions;
    private final Accesses accesses;
    private final X87Selector x87;
    private final Emitter out;

    CallSelector(Selection selection, Values values, Extensions extensions, Accesses accesses, X87Selector x87) {
        this.selection = selection;
        this.values = values;
        this.extensions = extensions;
        this.accesses = accesses;
        this.x87 = x87;
        out = selection.out;
    }

    /** Calls, and returns the registers that the results arrive in, for {@link #takeResults}. */
    int[] call(Instruction call, @Nullable MachineBlock pad) {
        ArgumentPlaces dealt = placesOf(call);
        long[] arguments = passArguments(call, dealt);
        long target = target(call);
        long stackMap = StackMapBundle.operandFor(call, selection, values);
        long landing = call.callHas(Attr.RETURNS_TWICE) || call.callHas(Attr.NOMERGE) ? Op.NEVER_MERGED : Operand.NONE;
        if (pad != null) {
            landing = selection.function.reference(call.successor(1).firstNonPhi(), 0);
        }

        selection.frame.noteCall(dealt.reservedBytes(), dealt.stackAlignment());
        int opcode = Op.CALL.code() | tracking(call);
        if (selection.tracksBranches && call.callHas(Attr.RETURNS_TWICE)) {
            opcode |= Op.RETURNS_TWICE;
        }
        if (keepsNothing(call) || preservesNone(call)) {
            if (pad != null) {
                // The landing pad is entered without the frame's pointers being loaded again.
                selection.frame.noteUnwindingPast(keepsNothing(call) ? -1 : ~(1 << Registers.RBP));
            }
            selection.frame.noteCallThatKeepsNothing(dealt.reservedBytes());
            opcode |= Op.KEEPS_NOTHING;
        }
        out.emit(opcode, target, pad == null ? Operand.NONE : Operand.block(pad))
                .with(landing);
        addAll(arguments);
        int[] physical = ArgumentPlaces.resultRegisters(call.type());
        int[] arriving = new int[physical.length];
        for (int i = 0; i < physical.length; i++) {
            arriving[i] = physical[i] == ON_STACK ? Values.NONE : values.requestedPart(call, i);
            if (arriving[i] != Values.NONE) {
                arriving[i] = ArgumentPlaces.fieldOf(call.type(), i).isInt(1) ? out.newGeneral() : arriving[i];
                out.with(Operand.fixed(Operand.def(arriving[i]), physical[i]));
            }
        }
        if (stackMap != Operand.NONE) {
            out.with(stackMap);
        }
        return arriving;
    }

    /** Finishes the results that do not arrive as their users expect. */
    void takeResults(Instruction call, int[] arriving) {
        int[] physical = ArgumentPlaces.resultRegisters(call.type());
        for (int i = 0; i < arriving.length; i++) {
            Type type = ArgumentPlaces.fieldOf(call.type(), i);
            int result = values.requestedPart(call, i);
            if (physical[i] == ON_STACK) {
                int start = out.position();
                int popped = x87.pop(type);
                if (result != Values.NONE) {
                    out.deliver(start, popped, result);
                }
            } else if (type.isInt(1) && result != Values.NONE) {
                out.lowBitInto(result, arriving[i]);
            }
        }
    }

    private void addAll(long[] operands) {
        for (long operand : operands) {
            if (operand != Operand.NONE) {
                out.with(operand);
            }
        }
    }

    private long target(Instruction call) {
        if (call.callee() instanceof Symbol symbol && !selection.linking.hasFarCalls()) {
            return selection.function.reference(symbol, selection.linking.callModifier(symbol));
        }
        int scratch = FrameNeeds.scratchRegister(call.callSite().callingConvention());
        return Operand.fixed(Operand.use(values.fleeting(call.callee())), scratch);
    }

    private int tracking(Instruction call) {
        boolean indirect =
                selection.tracksBranches && (!(call.callee() instanceof Symbol) || selection.linking.hasFarCalls());
        return indirect && isUnchecked(call) ? Op.NO_TRACK : 0;
    }

    private static boolean isUnchecked(Instruction call) {
        Function callee = call.calledFunction();
        return call.callSite().attributes().function().find("nocf_check", false) != null
                || (callee != null && callee.attributes().function().find("nocf_check", false) != null);
    }

    private ArgumentPlaces placesOf(Instruction call) {
        return new ArgumentPlaces(
                selection, call.callSite().callingConvention(), call.callSite().type());
    }

    /** Whether the callee preserves only {@code rbp}. */
    static boolean preservesNone(Instruction call) {
        return call.callSite().callingConvention() == CallingConventions.PRESERVE_NONE;
    }

    static boolean keepsNothing(Instruction call) {
        Function callee = call.callee() instanceof Symbol symbol ? symbol.asFunction() : null;
        return keepsNothing(call.callSite().attributes()) || (callee != null && keepsNothing(callee.attributes()));
    }

    private static boolean keepsNothing(Attributes attributes) {
        return attributes.function().string("no_callee_saved_registers") != null;
    }

    /** The attributes that bear on how an argument is passed. The call's own count first. */
    static AttributeSet attributesOf(Instruction call, int index) {
        AttributeSet own = call.callSite().attributes().parameter(index);
        Function callee = call.calledFunction();
        if (callee == null || own.has(Attr.BYVAL)) {
            return own;
        }
        AttributeSet declared = callee.attributes().parameter(index);
        return declared.has(Attr.BYVAL) || declared.has(Attr.NEST) ? declared : own;
    }

    /** Stores the arguments that go on the stack, and returns operands for the others. */
    private long[] passArguments(Instruction call, ArgumentPlaces dealt) {
        boolean variadic = call.callSite().type().isVarArgs();
        long[] operands = new long[call.argumentCount() + (dealt.isPositional() ? dealt.integerRegisters() : 1)];
        for (int i = 0; i < call.argumentCount(); i++) {
            Value argument = call.operand(i);
            Place place = dealt.next(argument.type(), attributesOf(call, i));
            if (place.isByValue()) {
                if (Addresses.segmentOf(argument) != Memory.NO_SEGMENT) {
                    throw selection.unsupported("a byval argument in " + argument.type());
                }
                copy(Rm.memory(STACK, place.offset()), Rm.memory(values.use(argument), 0), place.copiedBytes());
            } else if (place.register() != ON_STACK) {
                int register = widenArgument(call, i);
                operands[i] = Operand.fixed(Operand.use(register), place.register());
                if (variadic && dealt.isPositional() && Registers.isSse(place.register())) {
                    // The callee saves only the general registers.
                    int position = place.register() - Registers.XMM0;
                    long bits = Operand.use(bitsOf(register));
                    operands[call.argumentCount() + position] = Operand.fixed(bits, dealt.integerRegister(position));
                }
            } else if (Emitter.classOf(argument.type()) != Registers.GENERAL
                    || Emitter.sizeOf(argument.type()) >= Op.LONG) {
                accesses.store(argument, Rm.memory(STACK, place.offset()));
            } else {
                out.emit(Op.STORE.code(Op.LONG), Operand.use(widenArgument(call, i)), Rm.memory(STACK, place.offset()));
            }
        }
        if (variadic && !dealt.isPositional() && !call.has(Flags.MUST_TAIL)) {
            int count = values.number(dealt.ssesUsed());
            operands[call.argumentCount()] = Operand.fixed(Operand.use(count), Registers.RAX);
        }
        return operands;
    }

    private int bitsOf(int scalar) {
        Rm slot = Rm.memory(Operand.slot(selection.function.frame().addSlot(Long.BYTES, Long.BYTES)), 0);
        out.emit(Registers.storeOpcode(Registers.SCALAR), Operand.use(scalar), slot);
        return out.unary(Op.LOAD, Op.QUAD, slot);
    }

    private int widenArgument(Instruction call, int index) {
        Value argument = call.operand(index);
        if (!argument.type().isInt() || argument.type().scalarBits() >= Integer.SIZE) {
            return values.fleeting(argument);
        }
        return widen(argument, call.argumentHas(index, Attr.SIGNEXT), call.argumentHas(index, Attr.ZEROEXT));
    }

    private int widen(Value value, boolean signed, boolean unsigned) {
        if (signed) {
            return extensions.signExtended(value, Op.LONG);
        }
        return unsigned ? extensions.zeroExtended(value, Op.LONG) : values.fleeting(value);
    }

    private void copy(Rm to, Rm from, int bytes) {
        if (bytes > LONGEST_INLINE_COPY) {
            int[] registers = {Registers.RDI, Registers.RSI, Registers.RCX};
            int[] inputs = {out.unary(Op.LEA, Op.QUAD, to), out.unary(Op.LEA, Op.QUAD, from), values.number(bytes)};
            out.emit(Op.REP_MOVSB.code());
            for (int i = 0; i < registers.length; i++) {
                out.with(Operand.fixed(Operand.use(inputs[i]), registers[i]));
                out.with(Operand.fixed(Operand.def(out.newGeneral()), registers[i]));
            }
            return;
        }
        Types types = selection.source.types();
        int widest = selection.subtarget.implicitVectors() ? SSE_BYTES : Long.BYTES;
        int done = 0;
        while (done < bytes) {
            int piece = Math.min(widest, Integer.highestOneBit(bytes - done));
            Type type = piece == SSE_BYTES ? types.vector(types.i64(), 2) : types.integer(piece * Byte.SIZE);
            int register = out.unary(Accesses.loadOpcode(type), Emitter.classOf(type), from.plus(done));
            out.emit(Accesses.storeOpcode(type), Operand.use(register), to.plus(done));
            done += piece;
        }
    }

    /**
     * Leaves the function by a jump. Stack arguments are gathered apart first, since they may be made of the old ones.
     */
    void tailCall(Instruction call, EntrySelector entry) {
        boolean forwards = call.has(Flags.MUST_TAIL) && call.callSite().type().isVarArgs();
        if (!call.callSite().bundles().isEmpty()) {
            throw selection.unsupported("a musttail call with an operand bundle");
        }
        if (forwards
                && call.argumentCount() > call.callSite().type().parameters().size()) {
            throw selection.unsupported("a musttail call that adds to its variable arguments");
        }
        if (selection.frame.extraPreserved() != 0
                || call.callSite().callingConvention() == CallingConventions.WIN64
                || (keepsNothing(call) && !keepsNothing(selection.source.attributes()))) {
            throw selection.unsupported("a musttail call that would lose registers which the function preserves");
        }
        ArgumentPlaces dealt = placesOf(call);
        long[] arguments = passArguments(call, dealt);
        if (dealt.stackBytes() > 0) {
            selection.frame.noteCall(dealt.stackBytes(), dealt.stackAlignment());
            copy(Rm.memory(Operand.slot(selection.frame.incomingSlot()), 0), Rm.memory(STACK, 0), dealt.stackBytes());
        }
        out.emit(Op.TAIL_CALL.code() | tracking(call), target(call));
        addAll(arguments);
        if (forwards) {
            addAll(entry.forwarded());
        }
    }

    void ret(Instruction ret) {
        if (ret.operandCount() == 0) {
            Argument result = resultPointer(selection.source);
            long operand = result == null ? Operand.NONE : Operand.fixed(values.use(result), Registers.RAX);
            out.emit(Op.RETURN.code(), operand);
            return;
        }
        Value whole = ret.operand(0);
        int[] registers = ArgumentPlaces.resultRegisters(whole.type());
        AttributeSet attributes = selection.source.attributes().result();
        long[] operands = new long[registers.length];
        for (int i = registers.length - 1; i >= 0; i--) {
            Value field = whole.type().isAggregate() ? fieldOf(whole, i) : whole;
            if (registers[i] == ON_STACK) {
                x87.push(field);
            } else if (!(field instanceof Constant constant && constant.isUndefOrPoison())) {
                boolean narrow = field.type().isInt() && field.type().scalarBits() < Integer.SIZE;
                int register =
                        widen(field, narrow && attributes.has(Attr.SIGNEXT), narrow && attributes.has(Attr.ZEROEXT));
                operands[i] = Operand.fixed(Operand.use(register), registers[i]);
            }
        }
        out.emit(Op.RETURN.code());
        addAll(operands);
    }

    /** The {@code sret} parameter, which a function gives back in {@code rax}. */
    static @Nullable Argument resultPointer(Function function) {
        List<Argument> arguments = function.arguments();
        for (int i = 0; i < Math.min(2, arguments.size()); i++) {
            if (arguments.get(i).attributes().has(Attr.SRET)) {
                return arguments.get(i);
            }
        }
        return null;
    }

    private Value fieldOf(Value aggregate, int index) {
        Value at = aggregate;
        while (at instanceof Instruction insertion && insertion.opcode() == Opcode.INSERT_VALUE) {
            if (insertion.indices().get(0) == index) {
                return insertion.operand(1);
            }
            at = insertion.operand(0);
        }
        Constant element = at instanceof Constant constant ? constant.element(index) : null;
        if (element == null) {
            throw selection.unsupported("returning a " + aggregate.type() + " as a whole");
        }
        return element;
    }
}
