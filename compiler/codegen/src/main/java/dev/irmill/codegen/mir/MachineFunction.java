package dev.irmill.codegen.mir;

import dev.irmill.ir.Function;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A function's machine code: its instructions, which live in arrays here, and the blocks that list them. */
public final class MachineFunction {
    private final Function source;
    private final Frame frame = new Frame();
    private final List<MachineBlock> blocksById = new ArrayList<>();
    private final IntList registerClasses;
    private final List<Object> references = new ArrayList<>();
    private final Map<Object, Integer> referenceIndices = new HashMap<>();
    private List<MachineBlock> blocks = new ArrayList<>();

    private int instructionCount;
    private int[] opcodes;

    /** Instruction {@code i} has the operands from {@code starts[i]} up to {@code starts[i + 1]}. */
    private int[] starts;

    private long[] operands;
    private @Nullable MemoryAnnotation[] annotations;
    private @Nullable MetadataNode @Nullable [] locations;
    private @Nullable MetadataNode currentLocation;
    private final List<@Nullable MetadataNode> mergedLocations = new ArrayList<>(0);

    public MachineFunction(Function source) {
        this.source = source;
        int capacity = source.instructionCount() * 2 + 16;
        opcodes = new int[capacity];
        starts = new int[capacity + 1];
        operands = new long[capacity * 3];
        annotations = new MemoryAnnotation[capacity];
        registerClasses = new IntList(source.instructionCount() + 8);
    }

    public Function source() {
        return source;
    }

    public Frame frame() {
        return frame;
    }

    // Blocks

    /** The blocks in their order, the entry first: the function's own list, to read or change. */
    public List<MachineBlock> blocks() {
        return blocks;
    }

    public void setBlocks(List<MachineBlock> blocks) {
        this.blocks = blocks;
    }

    /** A new block, which the caller puts into {@link #blocks()}. */
    public MachineBlock newBlock() {
        MachineBlock block = new MachineBlock(blocksById.size());
        blocksById.add(block);
        return block;
    }

    public MachineBlock block(int id) {
        return blocksById.get(id);
    }

    /** One more than the largest block id. */
    public int blockCount() {
        return blocksById.size();
    }

    /** Leads every operand and the edge that go from a block to one successor to another. Not for code in SSA form. */
    public void redirect(MachineBlock block, MachineBlock from, MachineBlock to) {
        IntList code = block.code();
        long former = Operand.block(from);
        for (int i = 0; i < code.size(); i++) {
            for (int at = starts[code.get(i)]; at < starts[code.get(i) + 1]; at++) {
                if (operands[at] == former) {
                    operands[at] = Operand.block(to);
                }
            }
        }
        block.removeSuccessor(from);
        if (!block.successors().contains(to)) {
            block.addSuccessor(to);
        }
    }

    /**
     * Leads a block's edges through detours, in one sweep however many there are. {@link #recomputePredecessors} must
     * follow.
     *
     * @param detours by the id of a successor, the block that takes its place; they are all null afterwards
     */
    public void retarget(MachineBlock block, @Nullable MachineBlock[] detours) {
        IntList code = block.code();
        for (int i = 0; i < code.size(); i++) {
            for (int at = starts[code.get(i)]; at < starts[code.get(i) + 1]; at++) {
                MachineBlock detour = Operand.isBlock(operands[at]) ? detours[Operand.index(operands[at])] : null;
                if (detour != null) {
                    operands[at] = Operand.block(detour);
                }
            }
        }
        List<MachineBlock> successors = block.successors();
        for (int edge = 0; edge < successors.size(); edge++) {
            MachineBlock detour = detours[successors.get(edge).id()];
            if (detour != null) {
                detours[successors.set(edge, detour).id()] = null;
            }
        }
    }

    /** Sets every listed block's predecessors from the successors of the listed blocks. */
    public void recomputePredecessors() {
        for (MachineBlock block : blocks) {
            block.predecessors().clear();
        }
        for (MachineBlock block : blocks) {
            for (int edge = 0; edge < block.successors().size(); edge++) {
                block.successors().get(edge).predecessors().add(block);
            }
        }
    }

    /** Sets every listed block's successors and predecessors from its operands. Not for code in SSA form. */
    public void recomputeEdges() {
        for (MachineBlock block : blocksById) {
            block.forgetEdges();
        }
        int[] lastSource = new int[blockCount()];
        for (MachineBlock block : blocks) {
            IntList code = block.code();
            for (int i = 0; i < code.size(); i++) {
                for (int at = starts[code.get(i)]; at < starts[code.get(i) + 1]; at++) {
                    long operand = operands[at];
                    if (Operand.isBlock(operand) && lastSource[Operand.index(operand)] != block.id() + 1) {
                        lastSource[Operand.index(operand)] = block.id() + 1;
                        block.addSuccessor(block(Operand.index(operand)));
                    }
                }
            }
        }
    }

    // Virtual registers and references

    /** A new virtual register. The target defines the classes, a tuple's length included. */
    public int newRegister(int registerClass) {
        registerClasses.add(registerClass);
        return registerClasses.size() - 1;
    }

    public int registerClass(int register) {
        return registerClasses.get(register);
    }

    public int registerCount() {
        return registerClasses.size();
    }

    /** The operand that stands for an object, such as a symbol. Equal objects give equal operands. */
    public long reference(Object target, int modifier) {
        Integer index = referenceIndices.putIfAbsent(target, references.size());
        if (index == null) {
            references.add(target);
        }
        return Operand.of(Operand.REFERENCE, index == null ? references.size() - 1 : index, modifier);
    }

    public Object referent(long operand) {
        return references.get(Operand.index(operand));
    }

    // Making instructions. A new one is in no block until the caller lists it.

    /** Starts an instruction with no operands, and returns it. {@link #addOperand} gives it some. */
    public int create(int opcode) {
        if (instructionCount == opcodes.length) {
            grow();
        }
        opcodes[instructionCount] = opcode;
        starts[instructionCount + 1] = starts[instructionCount];
        if (locations != null) {
            locations[instructionCount] = currentLocation;
        }
        return instructionCount++;
    }

    /** Adds an operand to the instruction that was made last. */
    public void addOperand(long operand) {
        int end = starts[instructionCount]++;
        if (end == operands.length) {
            operands = Arrays.copyOf(operands, end * 2);
        }
        operands[end] = operand;
    }

    public int create(int opcode, long first) {
        int instruction = create(opcode);
        addOperand(first);
        return instruction;
    }

    public int create(int opcode, long first, long second) {
        int instruction = create(opcode, first);
        addOperand(second);
        return instruction;
    }

    public int create(int opcode, long first, long second, long third) {
        int instruction = create(opcode, first, second);
        addOperand(third);
        return instruction;
    }

    public int create(int opcode, long[] all) {
        int instruction = create(opcode);
        for (long operand : all) {
            addOperand(operand);
        }
        return instruction;
    }

    /** A new instruction like another, annotation and location included. */
    public int copy(int original) {
        int instruction = create(opcodes[original]);
        for (int i = 0; i < operandCount(original); i++) {
            addOperand(operand(original, i));
        }
        annotations[instruction] = annotations[original];
        setLocation(instruction, location(original));
        return instruction;
    }

    private void grow() {
        int capacity = instructionCount * 2;
        opcodes = Arrays.copyOf(opcodes, capacity);
        starts = Arrays.copyOf(starts, capacity + 1);
        annotations = Arrays.copyOf(annotations, capacity);
        locations = locations == null ? null : Arrays.copyOf(locations, capacity);
    }

    // Reading and changing instructions

    /** One more than the largest instruction: the size of a side table. */
    public int instructionCount() {
        return instructionCount;
    }

    public int opcode(int instruction) {
        return opcodes[instruction];
    }

    public void setOpcode(int instruction, int opcode) {
        opcodes[instruction] = opcode;
    }

    public int operandCount(int instruction) {
        return starts[instruction + 1] - starts[instruction];
    }

    public long operand(int instruction, int index) {
        assert index < operandCount(instruction);
        return operands[starts[instruction] + index];
    }

    public void setOperand(int instruction, int index, long operand) {
        assert index < operandCount(instruction);
        operands[starts[instruction] + index] = operand;
    }

    /** Whether two instructions do the same: by opcode and operands alone. */
    public boolean isIdentical(int first, int second) {
        return opcodes[first] == opcodes[second]
                && Arrays.equals(
                        operands, starts[first], starts[first + 1], operands, starts[second], starts[second + 1]);
    }

    /** A hash that identical instructions share. */
    public int hash(int instruction) {
        long hash = opcodes[instruction];
        for (int at = starts[instruction]; at < starts[instruction + 1]; at++) {
            hash = (hash ^ operands[at]) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> Integer.SIZE;
        }
        return (int) hash;
    }

    public @Nullable MemoryAnnotation annotation(int instruction) {
        return annotations[instruction];
    }

    public void setAnnotation(int instruction, @Nullable MemoryAnnotation annotation) {
        annotations[instruction] = annotation;
    }

    /** Removes every memory annotation, which leaves the code as right as it was. */
    public void stripAnnotations() {
        Arrays.fill(annotations, null);
    }

    /** The {@code DILocation} that an instruction came from. */
    public @Nullable MetadataNode location(int instruction) {
        return locations == null ? null : locations[instruction];
    }

    public void setLocation(int instruction, @Nullable MetadataNode location) {
        if (locations == null && location != null) {
            locations = new MetadataNode[opcodes.length];
        }
        if (locations != null) {
            locations[instruction] = location;
        }
    }

    /** Sets the location of the instructions that are made from now on. */
    public void setCurrentLocation(@Nullable MetadataNode location) {
        if (locations == null && location != null) {
            locations = new MetadataNode[opcodes.length];
        }
        currentLocation = location;
    }

    /** Says that an instruction stands for an identical one from another place in the source too. */
    public void noteMerge(int kept, int dropped) {
        if (locations != null) {
            mergedLocations.add(locations[kept]);
            mergedLocations.add(locations[dropped]);
        }
    }

    /** Visits the locations of each kept and dropped instruction, in the order of their merges. */
    public void forEachMerge(BiConsumer<@Nullable MetadataNode, @Nullable MetadataNode> visitor) {
        for (int i = 0; i < mergedLocations.size(); i += 2) {
            visitor.accept(mergedLocations.get(i), mergedLocations.get(i + 1));
        }
    }

    /** The number of instructions that the listed blocks hold. */
    public int size() {
        int size = 0;
        for (MachineBlock block : blocks) {
            size += block.code().size();
        }
        return size;
    }

    /** A listing for people, with the target's names for the opcodes. */
    public String dump(IntFunction<String> opcodeNames) {
        StringBuilder text = new StringBuilder();
        for (MachineBlock block : blocks) {
            text.append(block).append(Arrays.toString(block.parameters()));
            text.append(": ; frequency ").append(block.frequency()).append('\n');
            for (int i = 0; i < block.code().size(); i++) {
                int instruction = block.code().get(i);
                text.append("  ").append(opcodeNames.apply(opcode(instruction)));
                for (int index = 0; index < operandCount(instruction); index++) {
                    text.append(' ').append(Operand.toString(operand(instruction, index)));
                }
                text.append('\n');
            }
            for (int i = 0; i < block.successors().size(); i++) {
                text.append("  -> ").append(block.successors().get(i));
                text.append(Arrays.toString(block.arguments(i))).append('\n');
            }
        }
        return text.toString();
    }
}
