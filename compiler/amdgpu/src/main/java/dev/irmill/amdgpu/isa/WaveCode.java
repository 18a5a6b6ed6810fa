package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Function;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
        int limit = op.format().isVectorAlu() ? op.scalarSourceLimit() : Integer.MAX_VALUE;
        int taken = op.sources().indexOf('m') >= 0 ? 1 : 0;
        boolean literalTaken = false;
        for (int i = 0; i < sources.length; i++) {
            char type = op.sources().charAt(i);
            boolean literal = Operands.isLiteral(sources[i], type);
            boolean scalar = Operand.isRegister(sources[i]) && !isVector(sources[i]);
            if ("mrkb".indexOf(type) >= 0 || !(literal || scalar) || isRepeated(op, sources, i)) {
                continue;
            }
            if (++taken > limit || (literal && literalTaken)) {
                return i;
            }
            literalTaken |= literal;
        }
        return -1;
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
