package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Removes the instructions that no side effect depends on. It runs on virtual registers, word by word. */
public final class DeadCode {
    private static final int WIDEST_TUPLE = 16;

    private final MachineFunction code;
    private final @Nullable IntList[] writers;
    private final int[] sccWriters;
    private final BitSet live = new BitSet();
    private final IntList work = new IntList();

    private DeadCode(MachineFunction code) {
        this.code = code;
        this.writers = new IntList[WIDEST_TUPLE * code.registerCount()];
        this.sccWriters = new int[code.instructionCount()];
    }

    public static void run(MachineFunction code) {
        DeadCode pass = new DeadCode(code);
        code.blocks().forEach(pass::survey);
        while (!pass.work.isEmpty()) {
            pass.markSources(pass.work.removeLast());
        }
        for (MachineBlock block : code.blocks()) {
            IntList kept = new IntList();
            for (int instruction : block.code().toArray()) {
                if (pass.live.get(instruction)) {
                    kept.add(instruction);
                }
            }
            block.setCode(kept);
        }
    }

    private void survey(MachineBlock block) {
        int sccWriter = -1;
        for (int instruction : block.code().toArray()) {
            Op op = Op.of(code, instruction);
            sccWriters[instruction] = sccWriter;
            sccWriter = op.writesScc() ? instruction : sccWriter;
            if (op.isAccess() ? Access.hasSideEffect(code, instruction) : op.hasSideEffect()) {
                mark(instruction);
            }
            for (int i = 0; i < code.operandCount(instruction); i++) {
                long operand = code.operand(instruction, i);
                if (Operand.isPhysical(operand)
                        && Operand.isDef(operand)
                        && Operand.index(operand) != Operand.index(Operands.NULL)) {
                    mark(instruction);
                } else if (Operand.isVirtual(operand) && Operand.isDef(operand)) {
                    noteWriter(operand, instruction);
                }
            }
        }
    }

    private void noteWriter(long register, int instruction) {
        for (int word = firstWord(register); word < firstWord(register) + Operand.length(register); word++) {
            IntList list = Objects.requireNonNullElseGet(writers[word], () -> new IntList(1));
            list.add(instruction);
            writers[word] = list;
        }
    }

    private static int firstWord(long register) {
        return WIDEST_TUPLE * Operand.index(register) + Operand.lane(register);
    }

    private void mark(int instruction) {
        if (!live.get(instruction)) {
            live.set(instruction);
            work.add(instruction);
        }
    }

    private void markSources(int instruction) {
        if (Op.of(code, instruction).readsScc()) {
            mark(sccWriters[instruction]);
        }
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            for (int lane = 0;
                    Operand.isVirtual(operand) && Operand.isUse(operand) && lane < Operand.length(operand);
                    lane++) {
                IntList list = writers[firstWord(operand) + lane];
                while (list != null && !list.isEmpty()) {
                    mark(list.removeLast());
                }
            }
        }
    }
}
