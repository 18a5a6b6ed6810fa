package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/**
 * Moves a load, with the arithmetic for its address, up behind the load before it, so that the two are under way
 * together and a wave waits once for both. It passes no store or other side effect.
 */
public final class LoadClusters {
    /** Each load of a cluster holds its registers from the start, so clusters are kept small. */
    private static final int MOST_WORDS = 12;

    private static final int REACH = 40;

    private final WaveCode wave;
    private final MachineFunction code;
    private final IntList output = new IntList();

    /** The registers that the current cluster loads, and the position behind its last load. */
    private final BitSet loaded = new BitSet();

    private int end;
    private int words = MOST_WORDS;

    private LoadClusters(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
    }

    public static void form(WaveCode wave) {
        for (MachineBlock block : wave.code().blocks()) {
            LoadClusters pass = new LoadClusters(wave);
            for (int instruction : block.code().toArray()) {
                pass.visit(instruction);
            }
            block.setCode(pass.output);
        }
    }

    private void visit(int instruction) {
        Op op = Op.of(code, instruction);
        output.add(instruction);
        if (op.isAccess() ? Access.hasSideEffect(code, instruction) : op.hasSideEffect()) {
            words = MOST_WORDS;
        } else if (op.isLoad()) {
            long result = Access.of(code, instruction).result();
            words += Operand.length(result);
            if (words > MOST_WORDS || output.size() - end > REACH || !hoistLast()) {
                loaded.clear();
                words = Operand.length(result);
                end = output.size();
            }
            loaded.set(Operand.index(result));
        }
    }

    /** Moves the last instruction and what it needs to the cluster, unless that needs the cluster's own results. */
    private boolean hoistLast() {
        Set<Integer> needed = new HashSet<>();
        IntList moved = new IntList();
        IntList passed = new IntList();
        for (int position = output.size() - 1; position >= end; position--) {
            int instruction = output.get(position);
            if (!moved.isEmpty() && !writesAny(instruction, needed)) {
                passed.add(instruction);
            } else if (noteSources(instruction, needed)) {
                moved.add(instruction);
            } else {
                return false;
            }
        }
        output.truncate(end);
        end += moved.size();
        moved.reverseFrom(0);
        passed.reverseFrom(0);
        output.addAll(moved);
        output.addAll(passed);
        return true;
    }

    private boolean writesAny(int instruction, Set<Integer> registers) {
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            if (Operand.isVirtual(operand) && Operand.isDef(operand) && registers.contains(Operand.index(operand))) {
                return true;
            }
        }
        return false;
    }

    /**
     * False if the instruction cannot move: it reads a result of the cluster, or is part of a chain through SCC or VCC.
     */
    private boolean noteSources(int instruction, Set<Integer> needed) {
        Op op = Op.of(code, instruction);
        boolean movable = !op.readsScc() && !(op.writesScc() && feedsScc(instruction));
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            if (Operand.isVirtual(operand) && Operand.isUse(operand)) {
                needed.add(Operand.index(operand));
                movable &= !loaded.get(Operand.index(operand)) && wave.pinOf(Operand.index(operand)) < 0;
            }
        }
        return movable;
    }

    private boolean feedsScc(int writer) {
        boolean read = false;
        for (int position = output.size() - 1; output.get(position) != writer; position--) {
            Op op = Op.of(code, output.get(position));
            read = op.readsScc() || (read && !op.writesScc());
        }
        return read;
    }
}
