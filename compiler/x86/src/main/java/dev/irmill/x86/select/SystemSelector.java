package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.x86.frame.Exposure;
import dev.irmill.x86.frame.FrameNeeds;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.settings.Linking;
import java.util.List;
import java.util.Map;

/** Selects what deals with the machine rather than with values: the stack, threads and traps. */
final class SystemSelector {
    private static final long STACK = Operand.physical(Registers.RSP, Operand.USE);
    private static final long FRAME = Operand.physical(Registers.RBP, Operand.USE);
    private static final Rm THREAD_POINTER = new Rm(Memory.head(0, 0, Memory.FS), Operand.NONE, Operand.NONE, null);
    private static final List<Op> PREFETCHES = List.of(Op.PREFETCHNTA, Op.PREFETCHT2, Op.PREFETCHT1, Op.PREFETCHT0);
    private static final long LARGEST_SLOT = 1L << 31;

    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Extensions extensions;
    private final EntrySelector entry;
    private final Map<Instruction, Exposure> exposures;
    private final Emitter out;

    SystemSelector(
            Selection selection,
            Values values,
            Addresses addresses,
            Extensions extensions,
            EntrySelector entry,
            Map<Instruction, Exposure> exposures) {
        this.exposures = exposures;
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        this.extensions = extensions;
        this.entry = entry;
        out = selection.out;
    }

    static boolean selects(Instruction call) {
        return switch (call.intrinsic()) {
            case VA_START,
                    VA_COPY,
                    VA_END,
                    STACKSAVE,
                    STACKRESTORE,
                    TRAP,
                    UBSANTRAP,
                    DEBUGTRAP,
                    PREFETCH,
                    RETURNADDRESS,
                    ADDRESSOFRETURNADDRESS,
                    FRAMEADDRESS,
                    THREADLOCAL_ADDRESS,
                    THREAD_POINTER,
                    GET_ROUNDING,
                    SET_ROUNDING,
                    CLEAR_CACHE,
                    READCYCLECOUNTER -> true;
            default -> false;
        };
    }

    /** Returns the result, or {@link Values#NONE}. */
    int select(Instruction call) {
        switch (call.intrinsic()) {
            case VA_START -> entry.start(call.operand(0));
            case VA_COPY -> entry.copy(call.operand(0), call.operand(1));
            case VA_END, CLEAR_CACHE -> {}
            case TRAP -> out.emit(Op.UD2.code());
            case UBSANTRAP -> {
                // The displacement tells a debugger or a handler which check failed.
                long unread = Operand.physical(Registers.RAX, Operand.USE);
                out.emit(Op.UD1.code(), unread, Rm.memory(unread, (int) Values.immediate(call.operand(0)) & 0xff));
            }
            case DEBUGTRAP -> out.emit(Op.INT3.code());
            case PREFETCH -> {
                Rm address = addresses.at(call.operand(0));
                out.emit(PREFETCHES
                                .get((int) Values.immediate(call.operand(2)) & 3)
                                .code())
                        .with(address);
            }
            case STACKRESTORE -> {
                selection.frame.noteMovingStack();
                out.emit(
                        Op.LOAD.code(Op.QUAD),
                        Operand.physical(Registers.RSP, Operand.DEF),
                        values.use(call.operand(0)));
            }
            case SET_ROUNDING -> new RoundingModes(selection, values).set(call.operand(0));
            default -> {
                return query(call);
            }
        }
        return Values.NONE;
    }

    private int query(Instruction call) {
        Rm returnAddress = Rm.memory(Operand.slot(selection.frame.incomingSlot()), -Long.BYTES);
        return switch (call.intrinsic()) {
            case STACKSAVE -> {
                selection.frame.requireFramePointer();
                yield out.unary(Op.LOAD, Op.QUAD, Rm.only(STACK));
            }
            case RETURNADDRESS -> {
                long depth = Values.immediate(call.operand(0));
                yield out.unary(
                        Op.LOAD,
                        Op.QUAD,
                        depth == 0 ? returnAddress : Rm.memory(Operand.use(frameAt(depth)), Long.BYTES));
            }
            case ADDRESSOFRETURNADDRESS -> out.unary(Op.LEA, Op.QUAD, returnAddress);
            case FRAMEADDRESS -> frameAt(Values.immediate(call.operand(0)));
            case THREAD_POINTER -> out.unary(Op.LOAD, Op.QUAD, THREAD_POINTER);
            case THREADLOCAL_ADDRESS -> threadLocal(call.operand(0));
            case GET_ROUNDING -> new RoundingModes(selection, values).get();
            default -> readCycleCounter();
        };
    }

    private int frameAt(long depth) {
        if (depth < 0 || depth > Short.MAX_VALUE) {
            throw selection.unsupported("a frame " + depth + " calls up");
        }
        selection.frame.requireFramePointer();
        int frame = out.unary(Op.LOAD, Op.QUAD, Rm.only(FRAME));
        for (int i = 0; i < depth; i++) {
            frame = out.unary(Op.LOAD, Op.QUAD, Rm.memory(Operand.use(frame), 0));
        }
        return frame;
    }

    private int readCycleCounter() {
        int low = out.newGeneral();
        int high = out.newGeneral();
        out.emit(
                Op.RDTSC.code(),
                Operand.fixed(Operand.def(low), Registers.RAX),
                Operand.fixed(Operand.def(high), Registers.RDX));
        return out.binary(Op.OR, Op.QUAD, out.binary(Op.SHL, Op.QUAD, high, Integer.SIZE), Rm.register(low));
    }

    private int threadLocal(Value variable) {
        if (!(variable instanceof Symbol symbol) || !Linking.isThreadLocal(symbol.global())) {
            return values.register(variable);
        }
        MachineFunction function = selection.function;
        switch (selection.linking.threadLocalModel(symbol.global())) {
            case LOCAL_EXEC -> {
                long thread = Operand.use(out.unary(Op.LOAD, Op.QUAD, THREAD_POINTER));
                long offset = function.reference(symbol, Memory.THREAD_OFFSET);
                return out.unary(Op.LEA, Op.QUAD, new Rm(Memory.head(0), thread, offset, null));
            }
            case INITIAL_EXEC -> {
                Rm offset = Rm.memory(function.reference(symbol, Memory.GOT_THREAD_OFFSET), 0);
                return out.binary(Op.ADD, Op.QUAD, out.unary(Op.LOAD, Op.QUAD, THREAD_POINTER), offset);
            }
            default -> {
                selection.frame.noteCall(0, Long.BYTES);
                int result = out.newGeneral();
                long reference = function.reference(symbol, selection.linking.resolverModifier());
                out.emit(Op.TLS_CALL.code(), reference, Operand.fixed(Operand.def(result), Registers.RAX));
                return result;
            }
        }
    }

    // Allocas

    /** Whether an alloca has its place in the frame from the start. */
    static boolean isStatic(Instruction alloca) {
        return alloca.block().isEntry() && alloca.operand(0) instanceof ConstantInt;
    }

    /** Whether an alloca lies at a fixed place in the frame, with no code to find it. */
    static boolean isSlot(Instruction alloca) {
        return alloca.alignment() <= FrameNeeds.STACK_ALIGNMENT && isStatic(alloca);
    }

    /** A slot for a static alloca, with room to round its address up if the stack is less aligned than it. */
    int newSlot(Instruction alloca) {
        long element = selection.layout.allocSize(alloca.sourceType());
        long count = ((ConstantInt) alloca.operand(0)).unsigned();
        long slack = Math.max(0, alloca.alignment() - FrameNeeds.STACK_ALIGNMENT);
        if (((element | count) >>> 31) != 0 || element * count + slack >= LARGEST_SLOT) {
            throw CompileException.limit("the stack frame of " + selection.source + " is larger than 2 GiB");
        }
        int alignment = (int) Math.min(alloca.alignment(), FrameNeeds.STACK_ALIGNMENT);
        int slot = selection.function.frame().addSlot((int) Math.max(1, element * count + slack), alignment);
        Exposure exposure = exposures.get(alloca);
        if (exposure != null) {
            selection.frame.setExposure(slot, exposure);
        }
        return slot;
    }

    /** The address of an alloca that is dynamic, or more aligned than the stack. */
    int allocate(Instruction alloca) {
        long slack = Math.max(0, alloca.alignment() - FrameNeeds.STACK_ALIGNMENT);
        if (slack > Values.SYMBOL_REACH) {
            throw selection.unsupported("an alloca aligned to " + alloca.alignment() + " bytes");
        }
        int start;
        if (isStatic(alloca)) {
            start = values.address(Op.LEA, Operand.slot(newSlot(alloca)), 0, null);
        } else {
            selection.frame.noteMovingStack();
            int count = extensions.zeroExtended(alloca.operand(0), Op.QUAD);
            long element = selection.layout.allocSize(alloca.sourceType());
            int bytes = Multiplication.byConstant(out, values, Op.QUAD, count, element);
            int padded = out.binary(Op.ADD, Op.QUAD, bytes, slack + FrameNeeds.STACK_ALIGNMENT - 1);
            int rounded = out.binary(Op.AND, Op.QUAD, padded, -FrameNeeds.STACK_ALIGNMENT);
            start = out.newGeneral();
            out.emit(Op.ALLOCATE.code(), Operand.virtual(start, Operand.DEF | Operand.EARLY), Operand.use(rounded));
        }
        return slack == 0
                ? start
                : out.binary(Op.AND, Op.QUAD, out.binary(Op.ADD, Op.QUAD, start, slack), -alloca.alignment());
    }
}
