package dev.irmill.x86.frame;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.DataLayout;

/** What selection found that a function needs of its frame. */
public final class FrameNeeds {
    public static final int STACK_ALIGNMENT = 16;
    public static final int NO_SLOT = -1;

    private final int incomingSlot;
    private final boolean probes;
    private final boolean redZone;
    private int guardSlot = NO_SLOT;
    private boolean framePointer;
    private boolean calls;
    private int outgoingSize;
    private int outgoingAlignment = STACK_ALIGNMENT;

    public FrameNeeds(MachineFunction function) {
        incomingSlot = function.frame().addSlot(0, 1);
        AttributeSet attributes = function.source().attributes().function();
        probes = attributes.string("probe-stack") != null;
        redZone = !attributes.has(Attr.NOREDZONE);
        framePointer = "all".equals(attributes.string("frame-pointer"));
        if (attributes.string("stackrealign") != null || attributes.has(Attr.ALIGNSTACK)) {
            outgoingAlignment = (int) Math.max(2 * STACK_ALIGNMENT, attributes.number(Attr.ALIGNSTACK));
            framePointer = true;
        }
    }

    /** The slot that stands for the arguments on the stack. */
    public int incomingSlot() {
        return incomingSlot;
    }

    /** The stack protector's slot, which lies above all others; or {@link #NO_SLOT}. */
    public int guardSlot() {
        return guardSlot;
    }

    public void setGuardSlot(int slot) {
        guardSlot = slot;
    }

    public boolean hasFramePointer() {
        return framePointer;
    }

    /** The stack pointer moves or is read, or the program asks for the frame's address. */
    public void requireFramePointer() {
        framePointer = true;
    }

    public void noteCall(int stackBytes, int alignment) {
        calls = true;
        outgoingSize = Math.max(outgoingSize, stackBytes);
        outgoingAlignment = Math.max(outgoingAlignment, alignment);
        framePointer |= alignment > STACK_ALIGNMENT;
    }

    public boolean makesCalls() {
        return calls;
    }

    /** The bytes at the top of the stack that are kept for the arguments of calls. */
    public int outgoingSize() {
        return (int) DataLayout.alignUp(outgoingSize, STACK_ALIGNMENT);
    }

    public int outgoingAlignment() {
        return outgoingAlignment;
    }

    /** Whether each page of a large frame must be touched in turn, so that none skips the guard page. */
    public boolean probes() {
        return probes;
    }

    public boolean mayUseRedZone() {
        return redZone && !calls && !framePointer;
    }
}
