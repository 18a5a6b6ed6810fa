package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.amdgpu.regalloc.Allocator;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.StableHash;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A finished kernel or function: its blocks with the needless jumps gone, its bytes, and the registers that it names. */
public final class KernelCode {
    static final int ACCUMULATOR_ALIGNMENT = 4;

    private static final Map<Op, Op> OPPOSITES = Map.of(
            Op.S_CBRANCH_SCC0, Op.S_CBRANCH_SCC1,
            Op.S_CBRANCH_SCC1, Op.S_CBRANCH_SCC0,
            Op.S_CBRANCH_EXECZ, Op.S_CBRANCH_EXECNZ,
            Op.S_CBRANCH_EXECNZ, Op.S_CBRANCH_EXECZ);

    /** The code at this offset computes the address of a symbol. */
    record Reference(int offset, Symbol symbol) {}

    private final KernelInterface kernel;
    private final MachineFunction code;
    private final Processor processor;
    private final Allocator.Spills spills;
    private final ByteSink bytes = new ByteSink();
    private final List<Reference> references = new ArrayList<>();
    private final BitSet registers = new BitSet();
    private int calleeStack;
    private boolean dynamicStack;

    /** Encodes the code, in which control falls through from then on. */
    public KernelCode(KernelInterface kernel, WaveCode wave, Allocator.Spills spills) {
        this.kernel = kernel;
        this.code = wave.code();
        this.processor = wave.processor();
        this.spills = spills;
        for (int i = 1; i < code.blocks().size(); i++) {
            fallThrough(
                    code.blocks().get(i - 1).code(), Operand.block(code.blocks().get(i)));
        }
        encode();
    }

    private void fallThrough(IntList block, long next) {
        int jump = block.last();
        if (Op.of(code, jump) != Op.S_BRANCH) {
            return;
        }
        int branch = block.get(Math.max(0, block.size() - 2));
        Op opposite = OPPOSITES.get(Op.of(code, branch));
        if (code.operand(jump, 0) == next) {
            block.removeLast();
        } else if (opposite != null && code.operand(branch, 0) == next) {
            code.setOpcode(branch, opposite.ordinal());
            code.setOperand(branch, 0, code.operand(block.removeLast(), 0));
        }
    }

    private void encode() {
        Encoder encoder = new Encoder(code, processor.generation(), bytes);
        int[] starts = new int[code.blockCount()];
        Map<Integer, Long> branches = new HashMap<>();
        for (MachineBlock block : code.blocks()) {
            starts[block.id()] = bytes.size();
            for (int instruction : block.code().toArray()) {
                Op op = Op.of(code, instruction);
                if (op.isBranch()) {
                    branches.put(bytes.size(), code.operand(instruction, 0));
                } else if (op == Op.ADDRESS) {
                    references.add(new Reference(bytes.size(), (Symbol) code.referent(code.operand(instruction, 1))));
                }
                noteRegisters(instruction);
                encoder.encode(instruction);
            }
        }
        branches.forEach((offset, target) -> {
            int words = (starts[Operand.index(target)] - offset) / Integer.BYTES - 1;
            if (words != (short) words) {
                throw CompileException.limit(
                        "the kernel " + kernel.kernel() + " has too many branches that reach beyond 128 KB");
            }
            bytes.patch(offset, words, Short.BYTES);
        });
    }

    private void noteRegisters(int instruction) {
        Op op = Op.of(code, instruction);
        boolean wideShift = op == Op.V_LSHLREV_B64 || op == Op.V_LSHRREV_B64 || op == Op.V_ASHRREV_I64;
        if (wideShift
                && processor.has(Processor.Erratum.LAST_SHIFT_REGISTER)
                && Operands.isVgpr(code.operand(instruction, 1))) {
            registers.set(Operand.index(code.operand(instruction, 1)) + 1);
        }
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            if (Operand.isPhysical(operand)) {
                registers.set(Operand.index(operand), Operand.index(operand) + Operand.length(operand));
            }
        }
    }

    /** Declares, for a kernel, what a function that it may call uses. */
    void include(KernelCode callee) {
        registers.or(callee.registers);
    }

    /** What its calls take beyond its own frame, and whether that is only a lower bound. */
    void setCalleeStack(int bytes, boolean dynamic) {
        calleeStack = bytes;
        dynamicStack = dynamic;
    }

    int privateBytes() {
        return kernel.privateBytes() + calleeStack;
    }

    boolean hasDynamicStack() {
        return dynamicStack;
    }

    KernelInterface kernel() {
        return kernel;
    }

    MachineFunction code() {
        return code;
    }

    Processor processor() {
        return processor;
    }

    Allocator.Spills spills() {
        return spills;
    }

    String name() {
        return kernel.kernel().name();
    }

    /** The code, with zeros for the distances to symbols. */
    public byte[] bytes() {
        return bytes.toArray();
    }

    /** Continues a hash over the symbols whose addresses the code takes. */
    public long hashOfReferences(long seed) {
        long hash = seed;
        for (Reference reference : references) {
            hash = StableHash.mix(StableHash.mix(hash, reference.offset()), StableHash.of(reference.symbol()));
        }
        return hash;
    }

    List<Reference> references() {
        return references;
    }

    boolean usesVcc() {
        return registers.get(Operands.VCC);
    }

    /** One more than the highest numbered SGPR. */
    int numberedSgprs() {
        return Math.max(
                registers.previousSetBit(processor.generation().scalarRegisters() - 1) + 1, kernel.initializedSgprs());
    }

    int sgprs() {
        return numberedSgprs() + (processor.generation().isCdna() ? Processor.SPECIAL_SGPRS : usesVcc() ? 2 : 0);
    }

    /** The VGPRs and AGPRs together. */
    int vgprs() {
        return spills.accumulators() > 0 ? firstAccumulator() + spills.accumulators() : numberedVgprs();
    }

    /** Where the AGPRs start among a wave's vector registers. */
    int firstAccumulator() {
        return (int) DataLayout.alignUp(numberedVgprs(), ACCUMULATOR_ALIGNMENT);
    }

    private int numberedVgprs() {
        return Math.max(1, registers.length() - Operands.FIRST_VGPR);
    }

    private int occupancy() {
        KernelSettings settings = kernel.settings();
        return processor.occupancy(
                sgprs(), vgprs(), kernel.ldsBytes(), settings.largestGroup(), settings.computeUnits());
    }

    /** What the pass log records of a kernel. */
    public SortedMap<String, Long> figures() {
        SortedMap<String, Long> figures = new TreeMap<>();
        Map.of(
                        "codeSize", bytes.size(),
                        "sgprs", sgprs(),
                        "vgprs", vgprs(),
                        "spills", spills.scalar() + spills.vector(),
                        "sgprSpills", spills.scalar(),
                        "vgprSpills", spills.vector(),
                        "scratch", kernel.privateBytes(),
                        "lds", kernel.ldsBytes(),
                        "occupancy", occupancy())
                .forEach((name, figure) -> figures.put(name, (long) figure));
        return figures;
    }
}
