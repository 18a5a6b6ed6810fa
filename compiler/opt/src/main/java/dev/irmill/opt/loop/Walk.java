package dev.irmill.opt.loop;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Location;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a load or store passes over in the course of a loop.
 *
 * @param address null if it is not affine
 * @param size the bytes of one access
 * @param region anywhere in the object that it accesses
 */
public record Walk(Instruction access, @Nullable Affine address, long size, Location region) {
    /** Null for anything but a plain load or store. */
    public static @Nullable Walk of(Instruction access, Evolution evolution, PassContext context) {
        boolean plain = (access.is(Opcode.LOAD) || access.is(Opcode.STORE)) && access.isSimpleAccess();
        if (!plain || access.accessType().isScalable()) {
            return null;
        }
        Affine address = evolution.of(access.pointer());
        Value base = address == null ? access.pointer() : Objects.requireNonNull(address.base());
        Location region = context.get(AliasAnalysis.ANALYSIS).around(base, access);
        return new Walk(access, address, context.layout().storeSize(access.accessType()), region);
    }

    public boolean isStore() {
        return access.is(Opcode.STORE);
    }

    /** The bytes from one iteration's address to the next one's; 0 also if that is no constant. */
    public long stride() {
        return address != null && address.step().isConstant() ? address.step().constant() : 0;
    }

    /** Whether each access starts where the last one ended, or ends where it started, and all its bits count. */
    public boolean isDense(DataLayout layout) {
        return Math.abs(stride()) == size && layout.sizeInBits(access.accessType()) == size * Byte.SIZE;
    }

    /** Whether both move by the same constant, and stay a constant apart. */
    public boolean keepsPaceWith(Walk other) {
        return address != null
                && other.address != null
                && address.step().isConstant()
                && address.family().equals(other.address.family());
    }

    /** The constant part of the address. */
    public long offset() {
        return Objects.requireNonNull(address).start().constant();
    }

    /** Whether this, so many iterations later, touches what one that it keeps pace with touches now. */
    public boolean meets(Walk other, long later) {
        long distance = offset() + stride() * later - other.offset();
        return distance < other.size && -distance < size;
    }
}
