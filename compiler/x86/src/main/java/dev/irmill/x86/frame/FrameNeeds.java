package dev.irmill.x86.frame;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.DataLayout;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.settings.ModuleSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What a function's attributes ask of its frame, and what selection found that it needs. */
public final class FrameNeeds {
    public static final int STACK_ALIGNMENT = 16;

    /** Where the slots are found when the stack is realigned and also moves. */
    static final int BASE_POINTER = Registers.RBX;

    private static final int PAGE = 4096;
    private static final int LARGEST_PROBE_STEP = 1 << 30;

    private final int incomingSlot;
    private final int probeStep;
    private final boolean redZone;
    private final boolean distrustsAlignment;
    private final int callAlignment;
    private final boolean pointerIfCalling;
    private final boolean keepsCallersPointer;
    private final int extraPreserved;
    private final Map<Integer, Exposure> exposures = new HashMap<>(0);

    private final int calleeSaved;
    private final int scratch;
    private final int savedVectorClass;
    private int lostWhenUnwinding;
    private boolean framePointer;
    private boolean movesStack;
    private boolean calls;
    private boolean assembly;
    private boolean losesAllRegisters;
    private int outgoingSize;
    private int alignment = STACK_ALIGNMENT;

    public FrameNeeds(MachineFunction function, ModuleSettings settings) {
        incomingSlot = function.frame().addSlot(0, 1);
        AttributeSet attributes = function.source().attributes().function();
        probeStep = attributes.string("probe-stack") == null ? 0 : probeStepOf(attributes);
        redZone = !attributes.has(Attr.NOREDZONE) && function.source().callingConvention() != CallingConventions.WIN64;
        extraPreserved = settings.extraPreserved(function.source());

        int convention = function.source().callingConvention();
        calleeSaved = convention == CallingConventions.PRESERVE_NONE ? 1 << Registers.RBP : Registers.CALLEE_SAVED;
        scratch = scratchRegister(convention);
        boolean wide = extraPreserved != 0
                && convention != CallingConventions.COLD
                && convention != CallingConventions.WIN64
                && settings.subtargetOf(function.source()).hasAvx();
        savedVectorClass = wide ? Registers.VECTOR256 : Registers.VECTOR;
        String mode = Objects.requireNonNullElse(attributes.string("frame-pointer"), "none");
        pointerIfCalling = mode.startsWith("non-leaf");
        keepsCallersPointer = mode.equals("non-leaf") || mode.equals("reserved");

        callAlignment = settings.stackAlignment();
        distrustsAlignment = attributes.string("stackrealign") != null
                || attributes.has(Attr.ALIGNSTACK)
                || callAlignment < STACK_ALIGNMENT;
        alignment = (int) Math.max(alignment, attributes.number(Attr.ALIGNSTACK));
        framePointer = mode.equals("all") || distrustsAlignment;
    }

    /** A register that carries no argument and need not be preserved. */
    public static int scratchRegister(int convention) {
        return convention == CallingConventions.PRESERVE_NONE ? Registers.R10 : Registers.R11;
    }

    int scratch() {
        return scratch;
    }

    /** Those of C's preserved registers that this function must preserve. */
    int calleeSaved() {
        return calleeSaved;
    }

    /** How much of a vector register is preserved, if it is. */
    int savedVectorClass() {
        return savedVectorClass;
    }

    private static int probeStepOf(AttributeSet attributes) {
        String size = attributes.string("stack-probe-size");
        long step = size == null ? PAGE : Long.parseLong(size) & -STACK_ALIGNMENT;
        return (int) Math.min(Math.max(step, STACK_ALIGNMENT), LARGEST_PROBE_STEP);
    }

    /** The slot that stands for the arguments on the stack. */
    public int incomingSlot() {
        return incomingSlot;
    }

    public void setExposure(int slot, Exposure exposure) {
        exposures.put(slot, exposure);
    }

    Exposure exposureOf(int slot) {
        return exposures.isEmpty() ? Exposure.NONE : exposures.getOrDefault(slot, Exposure.NONE);
    }

    public boolean hasFramePointer() {
        return framePointer || (pointerIfCalling && calls);
    }

    /** The program asks for the frame's address, or reads the stack pointer in order to set it later. */
    public void requireFramePointer() {
        framePointer = true;
    }

    /** The stack pointer changes after the prologue. */
    public void noteMovingStack() {
        movesStack = true;
        framePointer = true;
    }

    public void noteCall(int stackBytes, int stackAlignment) {
        calls = true;
        outgoingSize = Math.max(outgoingSize, stackBytes);
        alignment = Math.max(alignment, Math.max(stackAlignment, callAlignment));
        framePointer |= alignment > STACK_ALIGNMENT;
    }

    /** The callee preserves nothing. Above its arguments there must be room for the frame's own pointers. */
    public void noteCallThatKeepsNothing(int stackBytes) {
        losesAllRegisters = true;
        noteCall(stackBytes + 2 * Long.BYTES, Long.BYTES);
    }

    /** An exception may land in this function with these registers lost. */
    public void noteUnwindingPast(int lost) {
        lostWhenUnwinding |= lost;
    }

    public boolean losesPointerWhenUnwinding() {
        return (lostWhenUnwinding & reservedRegisters()) != 0;
    }

    boolean losesAllRegisters() {
        return losesAllRegisters;
    }

    /** The function has inline assembly, which may push or call without saying so. */
    public void noteAssembly() {
        assembly = true;
    }

    public boolean hasAssembly() {
        return assembly;
    }

    public boolean makesCalls() {
        return calls;
    }

    /** The registers that the allocator may not give out, beside the stack pointer. */
    public int reservedRegisters() {
        return (hasFramePointer() || keepsCallersPointer ? 1 << Registers.RBP : 0)
                | (hasBasePointer() ? 1 << BASE_POINTER : 0);
    }

    /** Whether the caller may have left the stack less aligned than the slots need, so that rbp cannot find them. */
    public boolean distrustsAlignment() {
        return distrustsAlignment;
    }

    boolean movesStack() {
        return movesStack;
    }

    boolean hasBasePointer() {
        return distrustsAlignment && movesStack;
    }

    /** The bytes at the top of the stack that are kept for the arguments of calls. */
    public int outgoingSize() {
        return (int) DataLayout.alignUp(outgoingSize, STACK_ALIGNMENT);
    }

    /** The multiple to which the stack pointer must be rounded down; 0 if it is aligned as it comes. */
    int realignment() {
        return distrustsAlignment || alignment > STACK_ALIGNMENT ? alignment : 0;
    }

    /** The farthest that the stack may grow without being touched, lest it skip the guard page; 0 for no limit. */
    int probeStep() {
        return probeStep;
    }

    /** The registers that the function preserves beyond those of C's convention. */
    public int extraPreserved() {
        return extraPreserved;
    }

    boolean mayUseRedZone() {
        return redZone && !calls && !hasFramePointer();
    }
}
