package dev.irmill.amdgpu.regalloc;

import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.regalloc.Holdings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Proves a kernel's allocation right by running it on symbols: it follows which words of virtual registers each
 * register, lane and word of scratch holds, and demands that each operand finds the words that it named before.
 *
 * <p>Each bank is followed along its own control-flow graph. The checker shares nothing with the allocator but the code
 * before and after. It is slow, and runs only under {@code -verify-machineinstrs}.
 */
public final class WaveAllocationChecker {
    /** More than the words of any tuple, and than the lanes of any wave. */
    private static final int STRIDE = 128;

    // Places that are no registers. A register's place is its number.
    private static final long LANES = 1L << 32;
    private static final long SCRATCH = 2L << 32;
    private static final long ACCUMULATORS = 3L << 32;

    private final WaveCode wave;
    private final MachineFunction code;
    private final Map<Integer, long[]> originals = new HashMap<>();
    private final Map<Integer, Op> originalOps = new HashMap<>();
    private final Map<MachineBlock, int[]> originalLists = new HashMap<>();

    private boolean vector;

    /** What the last instruction of a spill put into the register for far slots. */
    private int farAddress;

    /** Remembers the kernel as it is before allocation. */
    public WaveAllocationChecker(WaveCode wave) {
        this.wave = wave;
        code = wave.code();
        for (MachineBlock block : code.blocks()) {
            originalLists.put(block, block.code().toArray());
            for (int instruction : block.code().toArray()) {
                long[] operands = new long[code.operandCount(instruction)];
                Arrays.setAll(operands, index -> code.operand(instruction, index));
                originals.put(instruction, operands);
                originalOps.put(instruction, Op.of(code, instruction));
            }
        }
    }

    /** Checks the kernel as it is now. A fault is an {@link IllegalStateException} that names the instruction. */
    public void check() {
        checkBank(false);
        checkBank(true);
    }

    private void checkBank(boolean vectorBank) {
        vector = vectorBank;
        Map<MachineBlock, List<MachineBlock>> successors = new HashMap<>();
        for (MachineBlock block : code.blocks()) {
            for (MachineBlock source : wave.predecessors(block, vector)) {
                successors.computeIfAbsent(source, unused -> new ArrayList<>()).add(block);
            }
        }
        Holdings.follow(
                code.blocks(),
                nothingWritten(),
                block -> successors.getOrDefault(block, List.of()),
                this::run,
                (source, target, holdings) -> holdings.copy());
    }

    /** A word may be read on a path that has not written it, such as the unused part of a tuple. */
    private Holdings nothingWritten() {
        Holdings holdings = new Holdings();
        for (long[] operands : originals.values()) {
            for (long operand : operands) {
                for (int i = 0; isOfBank(operand) && i < Operand.length(operand); i++) {
                    holdings.setUndefined(word(operand, i), true);
                }
            }
        }
        return holdings;
    }

    private boolean isOfBank(long original) {
        return Operand.isVirtual(original) && wave.isVector(original) == vector;
    }

    private static int word(long virtual, int index) {
        return Operand.index(virtual) * STRIDE + Operand.lane(virtual) + index;
    }

    /** Walks the old and the new list together: the allocator adds spills, and drops copies that move nothing. */
    private void run(MachineBlock block, Holdings holdings) {
        int[] before = Objects.requireNonNull(originalLists.get(block));
        Set<Integer> kept = new HashSet<>();
        Arrays.stream(block.code().toArray()).forEach(kept::add);
        // A dropped copy only gives a value another name, which spills then carry along, so it can count at once.
        int next = skipDropped(before, 0, kept, holdings);
        for (int instruction : block.code().toArray()) {
            if (originals.containsKey(instruction)) {
                require(next < before.length && before[next] == instruction, "it was moved", instruction);
                execute(instruction, holdings);
                next = skipDropped(before, next + 1, kept, holdings);
            } else {
                spill(instruction, holdings);
            }
        }
    }

    /** Returns the index of the next instruction that was kept. */
    private int skipDropped(int[] before, int start, Set<Integer> kept, Holdings holdings) {
        int next = start;
        while (next < before.length && !kept.contains(before[next])) {
            dropped(before[next++], holdings);
        }
        return next;
    }

    private void dropped(int instruction, Holdings holdings) {
        Op op = originalOps.get(instruction);
        require(op == Op.COPY || op == Op.DEFINE, "it was dropped", instruction);
        long[] original = Objects.requireNonNull(originals.get(instruction));
        if (op == Op.COPY && isOfBank(original[0])) {
            require(isOfBank(original[1]), "it was dropped", instruction);
            holdings.copyName(word(original[1], 0), word(original[0], 0));
        } else if (isOfBank(original[0])) {
            define(original[0], holdings);
        }
    }

    /** The hardware has filled a pinned register. Any other has no particular value. */
    private void define(long register, Holdings holdings) {
        int pin = wave.pinOf(Operand.index(register));
        for (int i = 0; i < Operand.length(register); i++) {
            holdings.forget(word(register, i));
            holdings.setUndefined(word(register, i), pin < 0);
            if (pin >= 0) {
                holdings.set((long) pin + Operand.lane(register) + i, Set.of(word(register, i)));
            }
        }
    }

    private void execute(int instruction, Holdings holdings) {
        long[] original = Objects.requireNonNull(originals.get(instruction));
        for (int index = 0; index < original.length; index++) {
            boolean read = isOfBank(original[index]) && Operand.isUse(original[index]);
            for (int i = 0; read && i < Operand.length(original[index]); i++) {
                boolean found = holdings.holds(place(instruction, index, i), word(original[index], i));
                require(found, "an input is missing", instruction);
            }
        }
        if (originalOps.get(instruction) == Op.COPY && isOfBank(original[0]) && isOfBank(original[1])) {
            holdings.copyName(word(original[1], 0), word(original[0], 0));
            holdings.set(place(instruction, 0, 0), holdings.get(place(instruction, 1, 0)));
            return;
        }
        for (int register = 0;
                originalOps.get(instruction) == Op.S_SWAPPC_B64 && register < Operands.REGISTER_FILE;
                register++) {
            if (!Convention.isPreserved(register)) {
                holdings.set((long) register, Set.of());
            }
        }
        for (int index = 0; index < original.length; index++) {
            if (Operand.isDef(original[index])) {
                write(instruction, index, original[index], holdings);
            }
        }
    }

    private void write(int instruction, int index, long original, Holdings holdings) {
        long given = code.operand(instruction, index);
        for (int other = 0; Operand.has(original, Operand.EARLY) && other < code.operandCount(instruction); other++) {
            long source = code.operand(instruction, other);
            boolean tied = Objects.requireNonNull(originals.get(instruction))[other] == Operands.read(original);
            boolean overlaps = !tied && Operand.isUse(source) && Operands.overlap(given, source);
            require(!overlaps, "an early result overlaps a source", instruction);
        }
        for (int i = 0; i < Operand.length(original); i++) {
            if (isOfBank(original)) {
                holdings.forget(word(original, i));
                holdings.setUndefined(word(original, i), false);
            }
            holdings.set(place(instruction, index, i), isOfBank(original) ? Set.of(word(original, i)) : Set.of());
        }
    }

    private long place(int instruction, int index, int word) {
        long operand = code.operand(instruction, index);
        require(Operand.isPhysical(operand), "an operand has no register", instruction);
        return (long) Operand.index(operand) + word;
    }

    private void spill(int instruction, Holdings holdings) {
        switch (Op.of(code, instruction)) {
            case V_WRITELANE_B32 -> {
                holdings.set(lane(instruction, 0), holdings.get(place(instruction, 1, 0)));
                holdings.set(place(instruction, 0, 0), Set.of());
            }
            case V_READLANE_B32 -> holdings.set(place(instruction, 0, 0), holdings.get(lane(instruction, 1)));
            case V_ACCVGPR_WRITE_B32 ->
                holdings.set(accumulator(instruction, 0), holdings.get(place(instruction, 1, 0)));
            case V_ACCVGPR_READ_B32 ->
                holdings.set(place(instruction, 0, 0), holdings.get(accumulator(instruction, 1)));
            case S_MOV_B32, S_ADD_U32 -> {
                farAddress = Operands.value(code.operand(instruction, 1));
                holdings.set(place(instruction, 0, 0), Set.of());
            }
            default -> throughScratch(instruction, holdings);
        }
    }

    private long accumulator(int instruction, int index) {
        return ACCUMULATORS + Operands.value(code.operand(instruction, index));
    }

    private long lane(int instruction, int holder) {
        return LANES + place(instruction, holder, 0) * STRIDE + Operands.value(code.operand(instruction, 2));
    }

    private void throughScratch(int instruction, Holdings holdings) {
        Access access = Access.of(code, instruction);
        long start = SCRATCH
                + access.offset()
                + (access.base() == Operands.NONE || access.base() == Convention.FRAME_POINTER ? 0 : farAddress);
        boolean loads = Op.of(code, instruction).isLoad();
        long register = loads ? access.result() : access.data();
        for (int i = 0; i < Operand.length(register); i++) {
            long inRegister = (long) Operand.index(register) + i;
            long inScratch = start + (long) Integer.BYTES * i;
            holdings.set(loads ? inRegister : inScratch, holdings.get(loads ? inScratch : inRegister));
        }
    }

    private void require(boolean holds, String fault, int instruction) {
        if (!holds) {
            List<String> operands = Arrays.stream(Objects.requireNonNullElse(originals.get(instruction), new long[0]))
                    .mapToObj(Operand::toString)
                    .toList();
            String mnemonic = Op.of(code, instruction).mnemonic();
            throw new IllegalStateException("register allocation: " + fault + " at " + mnemonic + " " + operands);
        }
    }
}
