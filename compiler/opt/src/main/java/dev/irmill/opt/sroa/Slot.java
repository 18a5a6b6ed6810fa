package dev.irmill.opt.sroa;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.fold.ConstantMemory;
import dev.irmill.opt.analysis.Pointers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fixed-size alloca in the entry block, with all that is done to it. */
final class Slot {
    /** A load, store, memcpy or memset of these bytes. For a memcpy, {@code writes} tells which side the slot is on. */
    record Access(Instruction instruction, long start, long end, boolean writes) {
        boolean isBulk() {
            return instruction.opcode() == Opcode.CALL;
        }

        boolean isCopy() {
            return instruction.intrinsic().isMemoryCopy();
        }

        /** The type that a load or store has. */
        Type type() {
            return instruction.accessType();
        }

        /** What a memcpy into the slot puts at this offset, if it reads a constant and converts no address. */
        @Nullable
        Constant copiedConstant(long offset, Type type, DataLayout layout) {
            Pointers.Displaced source = Pointers.strip(instruction.operand(1), layout);
            Constant contents = Pointers.constantContents(source.base());
            Constant value = contents == null
                    ? null
                    : ConstantMemory.load(contents, source.offset() + offset - start, type, layout);
            return value instanceof ConstantExpr cast && cast.opcode() == Opcode.PTRTOINT ? null : value;
        }
    }

    final Instruction alloca;
    final long size;

    /** As found by {@link SlotUses}, they stand in execution order within each block. */
    final List<Access> accesses = new ArrayList<>();

    /** The GEPs on the slot and its lifetime markers, which go when it does. */
    final List<Instruction> scaffolding = new ArrayList<>();

    /** A use that needs the slot to be in memory. */
    @Nullable
    Instruction escape;

    Slot(Instruction alloca, long size) {
        this.alloca = alloca;
        this.size = size;
    }

    /** Whether all accesses are loads and stores of one type at the slot's start. */
    boolean isScalar() {
        for (Access access : accesses) {
            Type type = access.instruction().accessType();
            if (access.isBulk()
                    || access.start() != 0
                    || type.isAggregate()
                    || type != accesses.get(0).instruction().accessType()) {
                return false;
            }
        }
        return true;
    }

    /** Where the slot's life starts anew. What it held is forgotten there, so no phi need carry that round a loop. */
    List<Instruction> births() {
        List<Instruction> births = new ArrayList<>();
        for (Instruction marker : scaffolding) {
            if (marker.intrinsic() == Intrinsic.LIFETIME_START && marker.operand(0) == alloca) {
                births.add(marker);
            }
        }
        return births;
    }

    /** Erases the alloca, whose accesses are gone. */
    void erase() {
        for (Instruction instruction : scaffolding) {
            instruction.erase();
        }
        alloca.erase();
    }
}
