package dev.irmill.amdgpu.hazard;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Inserts the {@code s_nop}s that CDNA needs: for {@link WaitStates}, and to end clauses.
 *
 * <p>Memory instructions of one kind that follow each other form a clause, all of which is replayed after a page fault.
 * None of them may therefore write what any reads, and no store may follow a load. Code keeps that rule whatever the
 * {@code xnack} setting is.
 */
final class IdleSlots {
    private static final int LONGEST_NOP = 8;

    private final WaveCode wave;
    private final MachineFunction code;
    private final WaitStates states;

    /** What the open clause reads and writes, and whether it is one of scalar loads. */
    private final BitSet read = new BitSet();

    private final BitSet written = new BitSet();
    private boolean scalarClause;

    private IdleSlots(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
        this.states = new WaitStates(wave);
    }

    /** A block that is padded later only gains slots, so one sweep is enough. */
    static void pad(WaveCode wave) {
        IdleSlots pass = new IdleSlots(wave);
        wave.code().blocks().forEach(pass::pad);
    }

    private void pad(MachineBlock block) {
        IntList padded = new IntList();
        for (int instruction : block.code().toArray()) {
            int slots = missing(instruction, block, padded, 0, new HashMap<>());
            if (slots > 0 || breaksClause(instruction)) {
                for (int left = Math.max(slots, 1); left > 0; left -= LONGEST_NOP) {
                    padded.add(wave.create(Op.S_NOP, Operands.word(Math.min(left, LONGEST_NOP) - 1)));
                }
                endClause();
            }
            padded.add(instruction);
            extendClause(instruction);
        }
        block.setCode(padded);
    }

    /** The slots that an instruction still lacks, when it comes so many after the end of this code. */
    private int missing(
            int instruction, MachineBlock block, IntList before, int distance, Map<MachineBlock, Integer> nearest) {
        int slots = 0;
        int passed = distance;
        for (int i = before.size() - 1; i >= 0 && passed < states.most(); i--) {
            slots = Math.max(slots, states.between(before.get(i), instruction) - passed);
            passed += slotsOf(before.get(i));
        }
        for (int i = 0; passed < states.most() && i < block.predecessors().size(); i++) {
            MachineBlock source = block.predecessors().get(i);
            if (passed < nearest.getOrDefault(source, Integer.MAX_VALUE)) {
                nearest.put(source, passed);
                slots = Math.max(slots, missing(instruction, source, source.code(), passed, nearest));
            }
        }
        return slots;
    }

    /** A jump may yet give way to falling through. */
    private int slotsOf(int instruction) {
        return switch (Op.of(code, instruction)) {
            case S_BRANCH -> 0;
            case S_NOP -> Operands.value(code.operand(instruction, 0)) + 1;
            default -> 1;
        };
    }

    private boolean joinsClause(int instruction) {
        Op op = Op.of(code, instruction);
        return op.isAccess()
                ? Access.of(code, instruction).space() != Space.LDS
                : op.on(wave.generation()).format() == Format.CACHE;
    }

    private boolean isScalar(int instruction) {
        return Op.of(code, instruction).on(wave.generation()).format() == Format.SMEM;
    }

    private boolean breaksClause(int instruction) {
        if (written.isEmpty() || !joinsClause(instruction) || isScalar(instruction) != scalarClause) {
            return false;
        }
        note(instruction);
        return !Op.of(code, instruction).isLoad() || read.intersects(written);
    }

    /** A clause goes on into the next block of the layout, in case the jump to that is dropped. */
    private void extendClause(int instruction) {
        if (Op.of(code, instruction) == Op.S_BRANCH) {
            return;
        }
        if (!joinsClause(instruction) || isScalar(instruction) != scalarClause) {
            endClause();
        }
        if (joinsClause(instruction)) {
            scalarClause = isScalar(instruction);
            note(instruction);
        }
    }

    private void endClause() {
        read.clear();
        written.clear();
    }

    private void note(int instruction) {
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            if (Operand.isPhysical(operand)) {
                (Operand.isDef(operand) ? written : read)
                        .set(Operand.index(operand), Operand.index(operand) + Operand.length(operand));
            }
        }
    }
}
