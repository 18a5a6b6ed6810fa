package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Names;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;

/**
 * What ordering costs on gfx11 when a work-group may span both compute units of its processor. Each unit has its own
 * first-level cache (GL0), several processors share a second (GL1), and both write through. A release therefore only
 * waits; an acquire also invalidates the caches that its scope does not share.
 */
final class MemoryModel {
    private enum Scope {
        WAVE,
        GROUP,
        DEVICE
    }

    private final Emitter emit;
    private final Values values;

    MemoryModel(Emitter emit, Values values) {
        this.emit = emit;
        this.values = values;
    }

    private Scope scopeOf(Atomicity atomicity) {
        return switch (atomicity.scope().replaceFirst("-?one-as$", "")) {
            case "singlethread", "wavefront" -> Scope.WAVE;
            case "workgroup" -> Scope.GROUP;
            case "cluster", "agent", "" -> Scope.DEVICE;
            default ->
                throw values.unsupported("the synchronization scope \"" + Names.display(atomicity.scope()) + "\"");
        };
    }

    /** The cache bits of a load or store. */
    int cacheBits(Instruction access, Space space) {
        boolean load = access.is(Opcode.LOAD);
        if (space == Space.LDS) {
            return 0;
        }
        if (access.has(Flags.VOLATILE)) {
            return load ? Access.GLC | Access.DLC : Access.DLC;
        }
        if (access.isSimpleAccess() && access.metadata().has("nontemporal")) {
            return Access.SLC | Access.DLC | (load ? 0 : Access.GLC);
        }
        boolean coherent = access.atomicity().ordering().compareTo(Ordering.MONOTONIC) >= 0;
        return load && coherent && scopeOf(access.atomicity()) != Scope.WAVE ? Access.GLC : 0;
    }

    /** Goes before an access. A fence is this and {@link #after}. */
    void before(Instruction instruction) {
        Atomicity atomicity = instruction.atomicity();
        boolean releases =
                atomicity.ordering().releases() || atomicity.failureOrdering().releases();
        if (releases && scopeOf(atomicity) != Scope.WAVE) {
            emit.append(Op.DRAIN);
        }
    }

    void after(Instruction instruction) {
        Atomicity atomicity = instruction.atomicity();
        boolean acquires =
                atomicity.ordering().acquires() || atomicity.failureOrdering().acquires();
        Scope scope = acquires && !instruction.is(Opcode.STORE) ? scopeOf(atomicity) : Scope.WAVE;
        if (scope != Scope.WAVE || instruction.has(Flags.VOLATILE)) {
            emit.append(Op.DRAIN);
        }
        if (scope == Scope.DEVICE) {
            emit.append(Op.BUFFER_GL1_INV);
        }
        if (scope != Scope.WAVE) {
            emit.append(Op.BUFFER_GL0_INV);
        }
    }
}
