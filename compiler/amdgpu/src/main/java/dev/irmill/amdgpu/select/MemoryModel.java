package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.CacheBits;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Atomicity;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Names;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;

/**
 * What ordering costs, after the tables of LLVM's AMDGPU guide. A release writes back the caches that its scope does
 * not share, and waits; an acquire waits, and invalidates them.
 *
 * <ul>
 *   <li>CDNA keeps a work-group on one compute unit, whose first-level cache writes through and takes accesses in order.
 *       Within a group, only LDS needs a wait. CDNA2 has one second-level cache for the device; CDNA3 has several.
 *   <li>On RDNA a work-group may span two compute units, each with its own first-level cache. RDNA3 has another for
 *       each shader array, and both write through. RDNA4 names a scope in each instruction instead of a cache.
 * </ul>
 */
final class MemoryModel {
    private enum Scope {
        WAVE,
        GROUP,
        DEVICE,
        SYSTEM
    }

    private final Emitter emit;
    private final Values values;
    private final Generation generation;

    MemoryModel(Emitter emit, Values values) {
        this.emit = emit;
        this.values = values;
        this.generation = emit.generation();
    }

    private Scope scopeOf(Atomicity atomicity) {
        return switch (atomicity.scope().replaceFirst("-?one-as$", "")) {
            case "singlethread", "wavefront" -> Scope.WAVE;
            case "workgroup" -> Scope.GROUP;
            case "cluster", "agent" -> Scope.DEVICE;
            case "" -> Scope.SYSTEM;
            default ->
                throw values.unsupported("the synchronization scope \"" + Names.display(atomicity.scope()) + "\"");
        };
    }

    /** The scope in which others must see an access as it happens. */
    private Scope coherenceOf(Instruction access) {
        if (access.has(Flags.VOLATILE)) {
            return Scope.SYSTEM;
        }
        boolean coherent = access.atomicity().ordering().compareTo(Ordering.MONOTONIC) >= 0;
        return coherent ? scopeOf(access.atomicity()) : Scope.WAVE;
    }

    /** The cache bits of an access, but for the one that makes an atomic return. */
    int cacheBits(Instruction access, Space space) {
        if (space == Space.LDS || space == Space.SCALAR) {
            return 0;
        }
        boolean load = access.is(Opcode.LOAD);
        boolean update = !load && !access.is(Opcode.STORE);
        if (!update && access.isSimpleAccess() && access.metadata().has("nontemporal")) {
            return streaming(load);
        }
        Scope scope = coherenceOf(access);
        return switch (generation) {
            case CDNA2 -> load && scope.compareTo(Scope.DEVICE) >= 0 ? CacheBits.GLC : 0;
            case CDNA3 -> update ? (scope == Scope.SYSTEM ? CacheBits.SC1 : 0) : bitsOf(scope);
            case RDNA3 ->
                (load && scope != Scope.WAVE ? CacheBits.GLC : 0)
                        | (!update && access.has(Flags.VOLATILE) ? CacheBits.DLC : 0);
            case RDNA4 -> bitsOf(scope);
        };
    }

    /** The bits of an access whose line is not used again. */
    int streaming(boolean load) {
        return switch (generation) {
            case CDNA2 -> CacheBits.GLC | CacheBits.SLC;
            case CDNA3 -> CacheBits.NT;
            case RDNA3 -> CacheBits.SLC | CacheBits.DLC | (load ? 0 : CacheBits.GLC);
            case RDNA4 -> CacheBits.TH_NT;
        };
    }

    /** How CDNA3 and RDNA4 name a scope. */
    private int bitsOf(Scope scope) {
        boolean cdna = generation.isCdna();
        return switch (scope) {
            case WAVE -> 0;
            case GROUP -> cdna ? CacheBits.SC0 : CacheBits.SCOPE_SE;
            case DEVICE -> cdna ? CacheBits.SC1 : CacheBits.SCOPE_DEV;
            case SYSTEM -> cdna ? CacheBits.SC0 | CacheBits.SC1 : CacheBits.SCOPE_SYS;
        };
    }

    /** Goes before an access. A fence is this and {@link #after}. */
    void before(Instruction instruction) {
        Atomicity atomicity = instruction.atomicity();
        boolean releases =
                atomicity.ordering().releases() || atomicity.failureOrdering().releases();
        Scope scope = releases ? scopeOf(atomicity) : Scope.WAVE;
        if (!instruction.is(Opcode.LOAD)) {
            writeBack(scope);
        }
        // On RDNA4 a store to the system could overtake earlier accesses of a narrower scope.
        boolean overtakes = generation == Generation.RDNA4
                && instruction.is(Opcode.STORE)
                && coherenceOf(instruction) == Scope.SYSTEM;
        await(overtakes ? Scope.SYSTEM : scope);
    }

    void after(Instruction instruction) {
        Atomicity atomicity = instruction.atomicity();
        boolean acquires =
                atomicity.ordering().acquires() || atomicity.failureOrdering().acquires();
        Scope scope = acquires && !instruction.is(Opcode.STORE) ? scopeOf(atomicity) : Scope.WAVE;
        await(instruction.has(Flags.VOLATILE) ? Scope.SYSTEM : scope);
        invalidate(scope);
    }

    private void await(Scope scope) {
        if (scope != Scope.WAVE) {
            emit.append(scope == Scope.GROUP && generation.isCdna() ? Op.DRAIN_LDS : Op.DRAIN);
        }
    }

    private void writeBack(Scope scope) {
        switch (generation) {
            case CDNA2 -> from(Scope.SYSTEM, scope, Op.BUFFER_WBL2, 0);
            case CDNA3 -> from(Scope.DEVICE, scope, Op.BUFFER_WBL2, bitsOf(scope));
            case RDNA3 -> {}
            case RDNA4 -> from(Scope.SYSTEM, scope, Op.GLOBAL_WB, bitsOf(scope));
        }
    }

    /** An outer cache goes first, or the inner one could fill itself from it again. */
    private void invalidate(Scope scope) {
        switch (generation) {
            case CDNA2 -> {
                from(Scope.SYSTEM, scope, Op.BUFFER_INVL2, 0);
                from(Scope.DEVICE, scope, Op.BUFFER_WBINVL1_VOL, 0);
            }
            case CDNA3 -> from(Scope.DEVICE, scope, Op.BUFFER_INV, bitsOf(scope));
            case RDNA3 -> {
                from(Scope.DEVICE, scope, Op.BUFFER_GL1_INV, 0);
                from(Scope.GROUP, scope, Op.BUFFER_GL0_INV, 0);
            }
            case RDNA4 -> from(Scope.GROUP, scope, Op.GLOBAL_INV, bitsOf(scope));
        }
    }

    /** Emits an instruction if the scope is at least the narrowest that needs it. */
    private void from(Scope narrowest, Scope scope, Op op, int bits) {
        if (scope.compareTo(narrowest) >= 0) {
            emit.append(op, Operands.word(bits));
        }
    }
}
