package dev.irmill.opt.sroa;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.ssa.SsaBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces the loads of scalar slots by the values that were stored. */
final class SlotPromoter {
    private final PassContext context;
    private final SlotVariables variables;
    private final List<Instruction> exposedLoads = new ArrayList<>();
    private @Nullable SsaBuilder ssa;

    SlotPromoter(PassContext context, SlotVariables variables) {
        this.context = context;
        this.variables = variables;
    }

    void promote(Slot slot) {
        exposedLoads.clear();
        Instruction lastStore = null;
        int stores = 0;
        for (Slot.Access access : slot.accesses) {
            Instruction instruction = access.instruction();
            if (access.writes()) {
                lastStore = instruction;
                stores++;
            } else if (lastStore != null && lastStore.block() == instruction.block()) {
                instruction.replaceWith(lastStore.operand(0));
            } else {
                exposedLoads.add(instruction);
            }
        }
        if (stores == 1 && lastStore != null && reachesAllExposedLoads(lastStore)) {
            for (Instruction load : exposedLoads) {
                load.replaceWith(lastStore.operand(0));
            }
        } else if (!exposedLoads.isEmpty()) {
            joinAcrossBlocks(slot);
        }
        if (variables.areIn(slot)) {
            describeAssignments(slot);
        }
        for (Slot.Access access : slot.accesses) {
            if (access.writes()) {
                access.instruction().erase();
            }
        }
        slot.erase();
    }

    private void describeAssignments(Slot slot) {
        for (Slot.Access access : slot.accesses) {
            if (access.writes()) {
                Instruction store = access.instruction();
                variables.holding(slot, store.operand(0)).forEach(store::addDebugRecord);
            }
        }
    }

    private boolean reachesAllExposedLoads(Instruction store) {
        Dominators dominators = context.dominators();
        for (Instruction load : exposedLoads) {
            if (load.block() == store.block() || !dominators.dominates(store.block(), load.block())) {
                return false;
            }
        }
        return true;
    }

    private void joinAcrossBlocks(Slot slot) {
        if (ssa == null) {
            ssa = new SsaBuilder(context.dominators());
        }
        Type type = exposedLoads.get(0).type();
        ssa.begin(type, slot.alloca.name());
        for (Instruction birth : slot.births()) {
            ssa.assign(birth.block(), type.undef());
        }
        for (Slot.Access access : slot.accesses) {
            if (access.writes()) {
                ssa.assign(access.instruction().block(), access.instruction().operand(0));
            }
        }
        for (Instruction load : exposedLoads) {
            load.replaceWith(ssa.valueAtStart(load.block()));
        }
        if (variables.areIn(slot)) {
            ssa.newPhis().forEach(phi -> phi.block().prependRecords(variables.holding(slot, phi)));
        }
    }

    void finish() {
        if (ssa != null) {
            ssa.finish();
        }
    }
}
