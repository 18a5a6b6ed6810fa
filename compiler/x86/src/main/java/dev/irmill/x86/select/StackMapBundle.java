package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.StackMap;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.frame.FrameNeeds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stack map as an operand bundle, in which form it passes the legalizer. The operands are the map's id and room, and then for
 * each location a size and a value: a number or an alloca for itself if the size is 0, and else the alloca that holds it.
 */
final class StackMapBundle {
    private static final String TAG = "irmill.stackmap";

    /** What LLVM records for an undefined value. */
    private static final long UNDEFINED = 0xfefefefeL;

    /** The format counts a record's locations, and a location's bytes, in 16 bits. */
    private static final int MOST = 0xffff;

    private final Instruction call;
    private final IrBuilder builder;
    private final IntType word;
    private final List<Value> operands = new ArrayList<>();
    private final Map<Value, Instruction> slots = new HashMap<>();

    StackMapBundle(Instruction call, long id, long room) {
        this.call = call;
        this.builder = IrBuilder.exact(call.function().module());
        this.word = builder.types().i64();
        if (room < 0 || room > MOST) {
            throw CompileException.unsupported("a statepoint with " + room + " bytes for patching", call.function());
        }
        operands.add(word.constant(id));
        operands.add(word.constant(room));
    }

    void add(Value value) {
        Value itself = directly(value);
        long size = itself != null ? 0 : builder.module().layout().storeSize(value.type());
        if (size > MOST || operands.size() / 2 > MOST || (itself == null && size == 0)) {
            throw CompileException.unsupported("a stack map of this size", call.function());
        }
        operands.add(word.constant(size));
        operands.add(itself != null ? itself : slots.computeIfAbsent(value, this::spill));
    }

    private @Nullable Value directly(Value value) {
        if (value instanceof Constant constant
                && !value.type().isVector()
                && value.type().scalarBits() <= Long.SIZE) {
            if (constant.isUndefOrPoison() || constant.isZero()) {
                return word.constant(constant.isZero() ? 0 : UNDEFINED);
            }
            return constant instanceof ConstantInt number ? word.constant(number.signed()) : null;
        }
        return value.is(Opcode.ALLOCA) ? value : null;
    }

    private Instruction spill(Value value) {
        long alignment = Math.min(builder.module().layout().abiAlignment(value.type()), FrameNeeds.STACK_ALIGNMENT);
        Instruction slot = builder.before(call.function().entry().firstNonPhi()).alloca(value.type(), alignment);
        builder.before(call).store(value, slot, alignment);
        return slot;
    }

    /** A value that was added, as the collector has left it. */
    Value reload(IrBuilder at, Value value, Type type) {
        Instruction slot = slots.get(value);
        return slot == null ? value : at.load(type, slot, slot.alignment());
    }

    List<Value> operands() {
        return operands;
    }

    CallSite.Bundle bundle() {
        return new CallSite.Bundle(TAG, operands.size());
    }

    /** The operand that gives a machine call its stack map, or {@link Operand#NONE}. */
    static long operandFor(Instruction call, Selection selection, Values values) {
        if (call.callSite().bundles().isEmpty()) {
            return Operand.NONE;
        }
        String tag = call.callSite().bundles().get(0).tag();
        if (!tag.equals(TAG) && !Statepoints.BUNDLES.contains(tag)) {
            return Operand.NONE; // The table of demands has refused it.
        }
        if (!tag.equals(TAG)) {
            throw selection.unsupported("the operand bundle \"" + tag + "\" outside a statepoint");
        }
        int first = call.argumentCount();
        List<StackMap.Location> locations = new ArrayList<>();
        int room = (int) Values.immediate(call.operand(first + 1));
        for (int i = first + 2; i < call.operandCount() - 1; i += 2) {
            int size = (int) Values.immediate(call.operand(i));
            int slot = values.slotOf(call.operand(i + 1));
            if (call.operand(i + 1) instanceof ConstantInt number) {
                locations.add(new StackMap.Location(StackMap.Kind.CONSTANT, Long.BYTES, 0, number.signed()));
            } else if (slot == Values.NONE) {
                throw selection.unsupported("a dynamic or over-aligned alloca in a stack map");
            } else {
                StackMap.Kind kind = size == 0 ? StackMap.Kind.DIRECT : StackMap.Kind.INDIRECT;
                locations.add(new StackMap.Location(kind, size == 0 ? Long.BYTES : size, slot, 0));
            }
        }
        return selection.function.reference(new StackMap(Values.immediate(call.operand(first)), room, locations), 0);
    }
}
