package dev.irmill.x86.frame;

import dev.irmill.codegen.mir.Frame;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.x86.isa.Registers;
import java.util.Arrays;

/**
 * Where everything lies in a frame. From high addresses to low:
 *
 * <pre>
 * stack arguments        the frame's address, in unwind tables, is here
 * return address
 * saved registers        rbp first, if it is the frame pointer
 * stack protector
 * slots                  the smallest last, where one byte of displacement reaches them from rsp
 * dynamic allocations
 * outgoing arguments     rsp is here, unless a leaf keeps its slots in the red zone
 * </pre>
 */
public final class FrameLayout {
    static final int WORD = 8;
    static final int PAGE = 4096;

    private static final int RED_ZONE = 128;
    private static final long LARGEST_FRAME = Integer.MAX_VALUE - (1 << 16);

    private final Frame slots;
    private final FrameNeeds needs;
    private final int[] saved;
    private final int extension;

    public FrameLayout(MachineFunction function, FrameNeeds needs, int usedRegisters) {
        this.slots = function.frame();
        this.needs = needs;
        IntList pushed = new IntList();
        if (needs.hasFramePointer()) {
            pushed.add(Registers.RBP);
        }
        for (int rest = usedRegisters & Registers.CALLEE_SAVED; rest != 0; rest &= rest - 1) {
            pushed.add(Integer.numberOfTrailingZeros(rest));
        }
        saved = pushed.toArray();
        long depth = placeSlots() + needs.outgoingSize();
        if (depth > LARGEST_FRAME) {
            throw CompileException.limit("the stack frame of " + function.source() + " is larger than 2 GiB");
        }
        if (needs.mayUseRedZone()) {
            depth = Math.max(pushedBytes(), DataLayout.alignUp(depth, WORD) - RED_ZONE);
        } else {
            depth = DataLayout.alignUp(depth, FrameNeeds.STACK_ALIGNMENT);
        }
        extension = (int) depth - pushedBytes();
    }

    /** Sets each slot's offset from the frame's address, and returns how deep they reach. */
    private long placeSlots() {
        // Small slots lie near the base register, except that buffers must lie next to a stack protector.
        boolean smallestFirst = needs.hasFramePointer() && needs.guardSlot() < 0;
        long[] order = new long[slots.slotCount()];
        for (int slot = 0; slot < order.length; slot++) {
            long rank = smallestFirst ? slots.size(slot) : Integer.MAX_VALUE - slots.size(slot);
            order[slot] = slot == needs.guardSlot() ? slot : rank << Integer.SIZE | slot;
        }
        Arrays.sort(order);
        long depth = pushedBytes();
        for (long entry : order) {
            int slot = (int) entry;
            if (slot != needs.incomingSlot()) {
                depth = DataLayout.alignUp(depth + slots.size(slot), slots.alignment(slot));
                slots.setOffset(slot, (int) -depth);
            }
        }
        return depth;
    }

    FrameNeeds needs() {
        return needs;
    }

    /** The registers that the prologue pushes, in order. */
    int[] saved() {
        return saved;
    }

    /** The return address and the saved registers. */
    int pushedBytes() {
        return WORD * (saved.length + 1);
    }

    /** What the prologue subtracts from the stack pointer after its pushes. */
    int extension() {
        return extension;
    }

    /** The bytes by which the function moves the stack pointer, dynamic allocations aside. */
    public int size() {
        return WORD * saved.length + extension;
    }

    /** Whether the prologue must touch the frame's pages one by one. */
    boolean probes() {
        return needs.probes() && extension > PAGE;
    }

    /** About how long an epilogue is. */
    public int epilogueBytes() {
        return saved.length * 3 / 2 + (extension > 0 ? 4 : 0);
    }

    public int baseRegister() {
        return needs.hasFramePointer() ? Registers.RBP : Registers.RSP;
    }

    /** The distance from {@link #baseRegister()} up to the frame's address. */
    int baseOffset() {
        return needs.hasFramePointer() ? 2 * WORD : pushedBytes() + extension;
    }

    /** A slot's distance from {@link #baseRegister()}. */
    public int displacement(int slot) {
        return slots.offset(slot) + baseOffset();
    }
}
