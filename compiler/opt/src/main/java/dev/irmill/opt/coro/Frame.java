package dev.irmill.opt.coro;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Sets up a coroutine's frame, in the place of {@code llvm.coro.begin}, and accesses it. */
final class Frame {
    private final Coroutine coroutine;
    private final FrameLayout layout;
    private final IrBuilder builder;
    private final Instruction address;
    private final List<Instruction> localAddresses = new ArrayList<>();

    Frame(Coroutine coroutine, FrameLayout layout) {
        this.coroutine = coroutine;
        this.layout = layout;
        Instruction begin = coroutine.begin;
        builder = IrBuilder.exact(coroutine.function.module()).before(begin);
        Types types = builder.types();
        Value memory = begin.operand(1);
        FrameLayout.Field given = layout.memory();
        Value padding = types.i64().zero();
        if (given != null) {
            Value negated = builder.negate(builder.cast(Opcode.PTRTOINT, memory, types.i64()));
            padding = builder.binary(Opcode.AND, negated, layout.alignment() - 1);
        }
        address = builder.insert(Instructions.gep(types.i8(), Flags.INBOUNDS, memory, padding));
        address.setName("frame");
        if (given != null) {
            store(builder, given, memory);
        }
    }

    Instruction address() {
        return address;
    }

    /** The addresses that stand for the locals in the frame. Each is made from {@link #address} alone. */
    List<Instruction> localAddresses() {
        return localAddresses;
    }

    void store(IrBuilder at, Local owner, Value value) {
        store(at, layout.fieldOf(owner), value);
    }

    private void store(IrBuilder at, FrameLayout.Field field, Value value) {
        at.store(value, at.offset(address, field.offset(), Flags.INBOUNDS), field.alignment());
    }

    Value load(IrBuilder at, Local owner) {
        return load(at, address, layout.fieldOf(owner), owner.type());
    }

    private static Value load(IrBuilder at, Value frame, FrameLayout.Field field, Type type) {
        return at.load(type, at.offset(frame, field.offset(), Flags.INBOUNDS), field.alignment());
    }

    Value loadIndex(IrBuilder at, Value frame) {
        return load(at, frame, layout.index(), at.types().i32());
    }

    /** Notes that the coroutine stands at a suspension. */
    void storeIndex(IrBuilder at, int index) {
        store(at, layout.index(), at.types().i32().constant(index));
    }

    void markDone(IrBuilder at) {
        Handles.storePart(at, address, Handles.RESUME, at.types().ptr().zero());
    }

    /** The address to give back to the allocator. */
    Value memoryOf(IrBuilder at, Value frame) {
        FrameLayout.Field given = layout.memory();
        return given == null ? frame : load(at, frame, given, frame.type());
    }

    /** Puts a place in the frame for an alloca, which has no lifetime markers. */
    void takeIn(Instruction alloca) {
        builder.before(coroutine.begin);
        Instruction inFrame =
                (Instruction) builder.offset(address, layout.fieldOf(alloca).offset(), Flags.INBOUNDS);
        inFrame.setName(alloca.name());
        localAddresses.add(inFrame);
        alloca.replaceWith(inFrame);
    }
}
