package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.flow.Divergence;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns each phi into a register of its own that every predecessor writes and the phi reads. A write to a VGPR touches
 * only the active lanes, which is all that a divergent phi needs. No edge has to be split: the register is dead on a
 * predecessor's other edge. The allocator coalesces what it can.
 */
final class Phis {
    private final Emitter emit;
    private final Conditions conditions;
    private final Values values;
    private final Divergence divergence;
    private final Map<Instruction, Words> registers = new HashMap<>();

    Phis(Units units, Values values, Divergence divergence) {
        this.emit = units.emit();
        this.conditions = units.conditions();
        this.values = values;
        this.divergence = divergence;
    }

    /** Only the vector unit computes with floats, so they stay there even when they are uniform. */
    private boolean isVector(Instruction phi) {
        return divergence.isDivergent(phi) || phi.type().isFloat();
    }

    private Words registerOf(Instruction phi) {
        int width = Processor.divideUp(values.bitsOf(phi.type()), Integer.SIZE);
        return registers.computeIfAbsent(phi, key -> Words.split(emit.wave().newRegister(isVector(phi), width)));
    }

    Words read(Instruction phi) {
        Words value = Words.split(emit.gather(isVector(phi), registerOf(phi)));
        return phi.type().isInt(1) ? value.map(conditions::isNonZero) : value;
    }

    /** Writes what the phis of a block's successors get from it. */
    void feed(Block block) {
        for (int i = 0; i < block.successorCount(); i++) {
            for (Instruction phi : block.successor(i).phis()) {
                feed(phi, phi.incomingValue(block));
            }
        }
    }

    private void feed(Instruction phi, Value incoming) {
        Words register = registerOf(phi);
        Words value = values.of(incoming);
        if (phi.type().isInt(1)) {
            value = value.map(isVector(phi) ? conditions::toLanes : this::forAllLanes);
        }
        for (int i = 0; i < register.count(); i++) {
            if (incoming instanceof Constant constant && constant.isUndefOrPoison()) {
                emit.append(Op.DEFINE, Operands.written(register.get(i)));
            } else {
                emit.copy(register.get(i), isVector(phi) ? value.get(i) : emit.scalar(value.get(i)));
            }
        }
    }

    private long forAllLanes(long condition) {
        return conditions.select(condition, Operands.ALL_ONES, Operands.ZERO);
    }
}
