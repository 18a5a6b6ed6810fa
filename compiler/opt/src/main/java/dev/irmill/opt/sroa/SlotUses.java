package dev.irmill.opt.sroa;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.Allocas;
import dev.irmill.opt.pass.PassContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a function's slots and sorts out their uses, in one walk and with no use lists. */
final class SlotUses {
    private final DataLayout layout;
    private final List<Slot> slots = new ArrayList<>();

    /** For each pointer into a slot, by id: the slot, and the offset in it. */
    private @Nullable Slot[] slotOf;

    private long[] offsetOf;

    SlotUses(Function function, PassContext context) {
        layout = context.layout();
        slotOf = new Slot[function.valueCount()];
        offsetOf = new long[function.valueCount()];
        for (Instruction at = function.entry().first(); at != null; at = at.next()) {
            long size = Allocas.fixedSize(at, layout);
            if (size >= 0 && !at.has(Flags.SWIFTERROR)) {
                Slot slot = new Slot(at, size);
                slots.add(slot);
                slotOf[at.id()] = slot;
            }
        }
        List<Instruction> phis = new ArrayList<>();
        for (Block block : context.dominators().reversePostOrder()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.opcode() == Opcode.PHI) {
                    phis.add(at);
                } else {
                    visit(at);
                }
            }
        }
        phis.forEach(this::visit);
    }

    List<Slot> slots() {
        return slots;
    }

    @Nullable
    Slot slotOf(Value pointer) {
        return pointer instanceof Instruction instruction && instruction.id() < slotOf.length
                ? slotOf[instruction.id()]
                : null;
    }

    /** Notes how an instruction uses slots. One that is made later is shown here too. */
    void visit(Instruction user) {
        for (int i = 0; i < user.operandCount(); i++) {
            Slot slot = slotOf(user.operand(i));
            if (slot != null && slot.escape == null) {
                long offset = offsetOf[((Instruction) user.operand(i)).id()];
                if (!note(slot, offset, user, i)) {
                    slot.escape = user;
                }
            }
        }
    }

    private boolean note(Slot slot, long offset, Instruction user, int operand) {
        return switch (user.opcode()) {
            case LOAD -> noteTyped(slot, offset, user, false);
            case STORE -> operand == 1 && noteTyped(slot, offset, user, true);
            case GEP -> noteAddress(slot, offset, user);
            case CALL -> noteCall(slot, offset, user, operand);
            default -> false;
        };
    }

    private boolean noteTyped(Slot slot, long offset, Instruction access, boolean writes) {
        Type type = access.accessType();
        return access.isSimpleAccess()
                && !type.isScalable()
                && noteAccess(slot, access, offset, layout.storeSize(type), writes);
    }

    private static boolean noteAccess(Slot slot, Instruction access, long offset, long size, boolean writes) {
        if (offset < 0 || size < 0 || size > slot.size - offset) {
            return false;
        }
        slot.accesses.add(new Slot.Access(access, offset, offset + size, writes));
        return true;
    }

    private boolean noteAddress(Slot slot, long offset, Instruction gep) {
        GepOffset added = GepOffset.of(gep, layout);
        if (added == null || !added.isConstant() || gep.type().isVector()) {
            return false;
        }
        if (gep.id() >= slotOf.length) {
            slotOf = Arrays.copyOf(slotOf, gep.id() * 2);
            offsetOf = Arrays.copyOf(offsetOf, gep.id() * 2);
        }
        slotOf[gep.id()] = slot;
        offsetOf[gep.id()] = offset + added.constant();
        slot.scaffolding.add(gep);
        return true;
    }

    private boolean noteCall(Slot slot, long offset, Instruction call, int operand) {
        Intrinsic intrinsic = call.intrinsic();
        if (intrinsic.isLifetimeMarker()) {
            slot.scaffolding.add(call);
            return true;
        }
        boolean copiesWithin = intrinsic.isMemoryCopy() && slotOf(call.operand(0)) == slotOf(call.operand(1));
        return (intrinsic.isMemoryCopy() || intrinsic.isMemorySet())
                && operand < 2
                && !copiesWithin
                && !Effects.isVolatileMemoryIntrinsic(call)
                && call.operand(2) instanceof ConstantInt length
                && noteAccess(slot, call, offset, length.unsigned(), operand == 0);
    }
}
