package dev.irmill.x86.frame;

import dev.irmill.codegen.mir.Frame;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.StackMap;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Where everything lies in a frame. From high addresses to low:
 *
 * <pre>
 * stack arguments        the frame's address, in unwind tables, is here
 * return address
 * saved registers        rbp first, if it is the frame pointer
 * stack protector
 * slots                  by their exposure; then the most used for their size where one byte of displacement reaches them
 * dynamic allocations
 * outgoing arguments     rsp is here, unless a leaf keeps its slots in the red zone
 * </pre>
 *
 * <p>If the caller may have left the stack unaligned, there is a gap of unknown size below the saved registers. The slots
 * are then found from the aligned stack pointer, or from its copy in rbx if it moves later.
 */
public final class FrameLayout {
    static final int WORD = 8;
    private static final int VECTOR_BYTES = 16;
    private static final int SLOT_BITS = 29;
    private static final int USE_SCALE = 256;
    private static final int RED_ZONE = 128;
    private static final long LARGEST_FRAME = Integer.MAX_VALUE - (1 << 16);

    private final Frame slots;
    private final FrameNeeds needs;
    private final int[] saved;
    private final int extension;
    private final int extraPreserved;
    private final MachineFunction function;

    /** The slot in which each SSE register is saved, by register. */
    private final SortedMap<Integer, Integer> savedVectors = new TreeMap<>();

    public FrameLayout(MachineFunction function, FrameNeeds needs, int usedRegisters, boolean hasSse) {
        this.function = function;
        this.slots = function.frame();
        this.needs = needs;
        extraPreserved = needs.extraPreserved() == 0 ? 0 : needs.extraPreserved() & ~resultRegisters();

        int lost = needs.losesAllRegisters()
                ? -1
                : usedRegisters | (needs.hasBasePointer() ? 1 << FrameNeeds.BASE_POINTER : 0);
        int toSave = lost & needs.calleeSaved();
        if (extraPreserved != 0) {
            // A vzeroupper touches every vector register.
            int cleared = Registers.isWide(needs.savedVectorClass()) ? Registers.ALL_SSE : 0;
            toSave |= extraPreserved
                    & (needs.makesCalls() ? -1 : touchedRegisters() | cleared)
                    & (hasSse ? -1 : ~Registers.ALL_SSE);
        }
        IntList pushed = new IntList();
        if (needs.hasFramePointer()) {
            pushed.add(Registers.RBP);
            toSave &= ~(1 << Registers.RBP);
        }
        for (int rest = toSave; rest != 0; rest &= rest - 1) {
            int register = Integer.numberOfTrailingZeros(rest);
            if (Registers.isSse(register)) {
                savedVectors.put(register, slots.addSlot(Registers.bytesOf(needs.savedVectorClass()), VECTOR_BYTES));
            } else {
                pushed.add(register);
            }
        }
        saved = pushed.toArray();

        long depth = placeSlots() + needs.outgoingSize();
        if (depth > LARGEST_FRAME) {
            throw CompileException.limit("the stack frame of " + function.source() + " is larger than 2 GiB");
        }
        if (needs.mayUseRedZone() && (!needs.hasAssembly() || depth == pushedBytes())) {
            depth = Math.max(pushedBytes(), DataLayout.alignUp(depth, WORD) - RED_ZONE);
        } else {
            depth = DataLayout.alignUp(depth, FrameNeeds.STACK_ALIGNMENT);
        }
        extension = (int) depth - pushedBytes();
    }

    /** Every register that the code names, or that the prologue may use. */
    public int touchedRegisters() {
        int touched = needs.probeStep() > 0 ? 1 << needs.scratch() : 0;
        for (MachineBlock block : function.blocks()) {
            for (int i = 0; i < block.code().size(); i++) {
                touched |= Registers.namedBy(function, block.code().get(i));
            }
        }
        return touched;
    }

    private int resultRegisters() {
        int results = 0;
        for (MachineBlock block : function.blocks()) {
            if (!block.code().isEmpty() && function.opcode(block.code().last()) == Op.RETURN.code()) {
                results |= Registers.namedBy(function, block.code().last());
            }
        }
        return results;
    }

    /** The registers that come back unchanged beyond those of C's convention. */
    public int extraPreserved() {
        return extraPreserved;
    }

    /** Sets each slot's offset from the frame's address, and returns how deep they reach. */
    private long placeSlots() {
        boolean densestFirst = needs.hasFramePointer() && !needs.distrustsAlignment();
        long[] order = new long[slots.slotCount()];
        int[] uses = countUses();
        for (int slot = 0; slot < order.length; slot++) {
            long bytesPerUse = Math.min(Integer.MAX_VALUE, (long) slots.size(slot) * USE_SCALE / (uses[slot] + 1));
            long byDensity = densestFirst ? bytesPerUse : Integer.MAX_VALUE - bytesPerUse;
            long exposure = needs.exposureOf(slot).ordinal();
            order[slot] = (exposure << (Integer.SIZE - 1) | byDensity) << SLOT_BITS | slot;
        }
        Arrays.sort(order);
        long depth = pushedBytes();
        for (long entry : order) {
            int slot = (int) entry & ((1 << SLOT_BITS) - 1);
            if (slot != needs.incomingSlot()) {
                depth = DataLayout.alignUp(depth + slots.size(slot), Math.min(slots.alignment(slot), VECTOR_BYTES));
                slots.setOffset(slot, (int) -depth);
            }
        }
        return depth;
    }

    /** How many instructions name each slot. */
    private int[] countUses() {
        int[] uses = new int[slots.slotCount()];
        for (MachineBlock block : uses.length > 1 ? function.blocks() : List.<MachineBlock>of()) {
            for (int i = 0; i < block.code().size(); i++) {
                int instruction = block.code().get(i);
                for (int index = 0; index < function.operandCount(instruction); index++) {
                    long operand = function.operand(instruction, index);
                    if (Operand.kind(operand) == Operand.SLOT) {
                        uses[Operand.index(operand)]++;
                    }
                }
            }
        }
        return uses;
    }

    FrameNeeds needs() {
        return needs;
    }

    /** The registers that the prologue pushes, in order. */
    int[] saved() {
        return saved;
    }

    SortedMap<Integer, Integer> savedVectors() {
        return savedVectors;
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

    /** The same if that is the whole frame at every call; else -1. */
    public int fixedSize() {
        return needs.movesStack() || needs.realignment() != 0 ? -1 : size();
    }

    /** A stack map with registers and displacements in the place of its slots. */
    public StackMap resolve(StackMap map) {
        return new StackMap(
                map.id(),
                map.room(),
                map.locations().stream().map(this::resolve).toList());
    }

    private StackMap.Location resolve(StackMap.Location location) {
        if (location.kind() == StackMap.Kind.CONSTANT) {
            return location;
        }
        int base = Registers.dwarfNumber(baseRegister(location.base()));
        return new StackMap.Location(location.kind(), location.size(), base, displacement(location.base()));
    }

    /** Whether the prologue must touch the frame's pages one by one. */
    boolean probes() {
        long beyond = needs.mayUseRedZone() ? RED_ZONE : WORD;
        return needs.probeStep() > 0 && extension + needs.realignment() + beyond > needs.probeStep();
    }

    /** About how long an epilogue is. */
    public int epilogueBytes() {
        return saved.length * 3 / 2 + (extension > 0 ? 4 : 0);
    }

    /** The register from which unwinders find the frame's address. */
    int frameRegister() {
        return needs.hasFramePointer() ? Registers.RBP : Registers.RSP;
    }

    /** The distance from {@link #frameRegister()} up to the frame's address. */
    int frameOffset() {
        return needs.hasFramePointer() ? 2 * WORD : pushedBytes() + extension;
    }

    /** Whether its distance from the frame's address is known only at run time. */
    public boolean liesBelowGap(int slot) {
        return needs.distrustsAlignment() && slot != needs.incomingSlot();
    }

    public int baseRegister(int slot) {
        if (!liesBelowGap(slot)) {
            return frameRegister();
        }
        return needs.hasBasePointer() ? FrameNeeds.BASE_POINTER : Registers.RSP;
    }

    /** A slot's distance from its {@link #baseRegister}. */
    public int displacement(int slot) {
        return slots.offset(slot) + (liesBelowGap(slot) ? pushedBytes() + extension : frameOffset());
    }
}
