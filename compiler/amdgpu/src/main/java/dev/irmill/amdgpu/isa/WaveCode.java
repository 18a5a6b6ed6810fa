package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Function;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A kernel's machine code, with its two control-flow graphs.
 *
 * <p>The branches give the path of the wave, along which SGPRs live. A single lane sees only the blocks in which it is
 * active, and a write leaves inactive lanes alone, so VGPRs live along the source's own edges.
 *
 * <p>A virtual register is a tuple of consecutive SGPRs or VGPRs. Most of their words are written once; those that
 * stand for phis and for waiting lanes are written on each way in.
 */
public final class WaveCode {
    private static final Map<Op, Op> FOR_64_LANES = Map.of(
            Op.S_MOV_B32,
            Op.S_MOV_B64,
            Op.S_AND_B32,
            Op.S_AND_B64,
            Op.S_OR_B32,
            Op.S_OR_B64,
            Op.S_XOR_B32,
            Op.S_XOR_B64,
            Op.S_AND_NOT1_B32,
            Op.S_AND_NOT1_B64,
            Op.S_CSELECT_B32,
            Op.S_CSELECT_B64,
            Op.S_OR_SAVEEXEC_B32,
            Op.S_OR_SAVEEXEC_B64,
            Op.S_AND_SAVEEXEC_B32,
            Op.S_AND_SAVEEXEC_B64,
            Op.S_AND_NOT0_SAVEEXEC_B32,
            Op.S_AND_NOT0_SAVEEXEC_B64);

    private final MachineFunction code;
    private final Processor processor;
    private final Map<MachineBlock, List<MachineBlock>> lanePredecessors = new HashMap<>();
    private final Map<Integer, Integer> pinned = new HashMap<>();

    public WaveCode(Function source, Processor processor) {
        this.code = new MachineFunction(source);
        this.processor = processor;
    }

    public MachineFunction code() {
        return code;
    }

    public Processor processor() {
        return processor;
    }

    public boolean isKernel() {
        return Kernels.isKernel(code.source());
    }

    public Generation generation() {
        return processor.generation();
    }

    /** The SGPRs that hold a bit for each lane. */
    public int maskWords() {
        return processor.waveSize() / Integer.SIZE;
    }

    /** The registers that a letter of a signature stands for. */
    public int wordsOf(char type) {
        return switch (type) {
            case 'c', 'm' -> maskWords();
            case 'w', 't', 'l', 'd' -> 2;
            default -> 1;
        };
    }

    /** The form of a 32-bit scalar instruction that works on lane masks. */
    public Op onMasks(Op op) {
        return maskWords() == 1 ? op : Objects.requireNonNull(FOR_64_LANES.get(op));
    }

    public long exec() {
        return Operands.physical(Operands.EXEC, maskWords());
    }

    public long newMask() {
        return newRegister(false, maskWords());
    }

    /** Where a mask goes that nothing reads. */
    public long newDiscard() {
        return generation().isCdna() ? newMask() : Operands.NULL;
    }

    /** Tuples of SGPRs start at multiples of their length, up to four. */
    public int alignmentOf(int width, boolean vector) {
        if (vector) {
            return generation().isCdna() ? Math.min(width, 2) : 1;
        }
        return width > 2 ? 4 : width;
    }

    /** A new virtual register, as an operand that reads all of it. */
    public long newRegister(boolean vector, int width) {
        return Operands.slice(Operand.use(code.newRegister(2 * width + (vector ? 1 : 0))), 0, width);
    }

    /** A new virtual register that must be given this physical one. */
    public long newPinned(int physical, int width) {
        long register = newRegister(physical >= Operands.FIRST_VGPR, width);
        pinned.put(Operand.index(register), physical);
        return register;
    }

    /** The physical register that a virtual one must be given, or -1. */
    public int pinOf(int register) {
        return pinned.getOrDefault(register, -1);
    }

    public int widthOf(int register) {
        return code.registerClass(register) / 2;
    }

    public boolean isVectorRegister(int register) {
        return code.registerClass(register) % 2 != 0;
    }

    /** Whether the operand names VGPRs, virtual or physical. */
    public boolean isVector(long operand) {
        return Operand.isVirtual(operand) ? isVectorRegister(Operand.index(operand)) : Operands.isVgpr(operand);
    }

    /** A new instruction, in no block. */
    public int create(Op op, long... operands) {
        return code.create(op.ordinal(), operands);
    }

    public void addLaneEdge(MachineBlock from, MachineBlock to) {
        lanePredecessors.computeIfAbsent(to, block -> new ArrayList<>()).add(from);
    }

    /** The blocks that a value can come from, in the graph of its bank. Only until registers are allocated. */
    public List<MachineBlock> predecessors(MachineBlock block, boolean vector) {
        return vector ? lanePredecessors.getOrDefault(block, List.of()) : block.predecessors();
    }

    /** The first source that must move to a register for the instruction to be encodable, or -1. */
    public int excessSource(Op op, long[] sources) {
        int limit = op.isVectorAlu() ? op.scalarSourceLimit(generation()) : Integer.MAX_VALUE;
        int taken = op.sources().indexOf('m') >= 0 ? 1 : 0;
        boolean literalTaken = false;
        for (int i = 0; i < sources.length; i++) {
            char type = op.sources().charAt(i);
            boolean literal = Operands.isLiteral(sources[i], type);
            boolean scalar = Operand.isRegister(sources[i]) && !isVector(sources[i]);
            if ("mrkb".indexOf(type) >= 0 || !(literal || scalar) || isRepeated(op, sources, i)) {
                continue;
            }
            if (++taken > limit || (literal && (literalTaken || !takesLiteral(op, sources, i)))) {
                return i;
            }
            literalTaken |= literal;
        }
        return -1;
    }

    /** On CDNA a vector instruction has one only if it is sure to be short, whatever registers it is given. */
    private boolean takesLiteral(Op op, long[] sources, int index) {
        if (!generation().isCdna() || !op.isVectorAlu()) {
            return true;
        }
        Format format = op.on(generation()).format();
        if (format != Format.VOP2) {
            return format == Format.VOP1;
        }
        return index == 0
                && op.results().length() == 1
                && isVector(sources[1])
                && !Operand.has(sources[1], Operands.MODIFIERS);
    }

    private static boolean isRepeated(Op op, long[] sources, int index) {
        for (int i = 0; i < index; i++) {
            if (sources[i] == sources[index]
                    && op.sources().charAt(i) == op.sources().charAt(index)) {
                return true;
            }
        }
        return false;
    }
}
