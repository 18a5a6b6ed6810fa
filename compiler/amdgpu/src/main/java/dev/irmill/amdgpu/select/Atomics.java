package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.NONE;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.CacheBits;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.RmwOperation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Atomic read-modify-write and compare-and-swap. */
public final class Atomics {
    /** The instructions for words and pairs, in global or flat memory and in LDS. */
    private record Forms(Op word, Op pair, Op ldsWord, Op ldsPair) {
        Op pick(Space space, boolean wide) {
            if (space == Space.LDS) {
                return wide ? ldsPair : ldsWord;
            }
            return wide ? pair : word;
        }
    }

    private static final Forms COMPARE_AND_SWAP =
            new Forms(Op.ATOMIC_CMPSWAP_B32, Op.ATOMIC_CMPSWAP_B64, Op.DS_CMPSTORE_RTN_B32, Op.DS_CMPSTORE_RTN_B64);

    private final Emitter emit;
    private final Conditions conditions;
    private final Values values;
    private final Addresses addresses;
    private final MemoryModel model;

    Atomics(Units units, Values values, Addresses addresses, MemoryModel model) {
        this.emit = units.emit();
        this.conditions = units.conditions();
        this.values = values;
        this.addresses = addresses;
        this.model = model;
    }

    private static @Nullable Forms formsOf(RmwOperation operation) {
        return switch (operation) {
            case XCHG ->
                new Forms(Op.ATOMIC_SWAP_B32, Op.ATOMIC_SWAP_B64, Op.DS_STOREXCHG_RTN_B32, Op.DS_STOREXCHG_RTN_B64);
            case ADD -> new Forms(Op.ATOMIC_ADD_U32, Op.ATOMIC_ADD_U64, Op.DS_ADD_RTN_U32, Op.DS_ADD_RTN_U64);
            case SUB -> new Forms(Op.ATOMIC_SUB_U32, Op.ATOMIC_SUB_U64, Op.DS_SUB_RTN_U32, Op.DS_SUB_RTN_U64);
            case AND -> new Forms(Op.ATOMIC_AND_B32, Op.ATOMIC_AND_B64, Op.DS_AND_RTN_B32, Op.DS_AND_RTN_B64);
            case OR -> new Forms(Op.ATOMIC_OR_B32, Op.ATOMIC_OR_B64, Op.DS_OR_RTN_B32, Op.DS_OR_RTN_B64);
            case XOR -> new Forms(Op.ATOMIC_XOR_B32, Op.ATOMIC_XOR_B64, Op.DS_XOR_RTN_B32, Op.DS_XOR_RTN_B64);
            case MIN -> new Forms(Op.ATOMIC_MIN_I32, Op.ATOMIC_MIN_I64, Op.DS_MIN_RTN_I32, Op.DS_MIN_RTN_I64);
            case MAX -> new Forms(Op.ATOMIC_MAX_I32, Op.ATOMIC_MAX_I64, Op.DS_MAX_RTN_I32, Op.DS_MAX_RTN_I64);
            case UMIN -> new Forms(Op.ATOMIC_MIN_U32, Op.ATOMIC_MIN_U64, Op.DS_MIN_RTN_U32, Op.DS_MIN_RTN_U64);
            case UMAX -> new Forms(Op.ATOMIC_MAX_U32, Op.ATOMIC_MAX_U64, Op.DS_MAX_RTN_U32, Op.DS_MAX_RTN_U64);
            case UINC_WRAP -> new Forms(Op.ATOMIC_INC_U32, Op.ATOMIC_INC_U64, Op.DS_INC_RTN_U32, Op.DS_INC_RTN_U64);
            case UDEC_WRAP -> new Forms(Op.ATOMIC_DEC_U32, Op.ATOMIC_DEC_U64, Op.DS_DEC_RTN_U32, Op.DS_DEC_RTN_U64);
            default -> null;
        };
    }

    /**
     * Whether one instruction does this {@code atomicrmw}. The others become compare-and-swap loops: floating-point
     * adds in global memory among them, which the hardware drops on memory that it shares with the host.
     */
    public static boolean handles(Instruction update) {
        Space space = Space.of(update.pointer().type());
        RmwOperation operation = update.atomicity().operation();
        if (operation == RmwOperation.FADD) {
            return space == Space.LDS && update.type() == update.type().types().f32();
        }
        boolean words = update.type().isPointer()
                || (!update.type().isVector() && update.type().scalarBits() >= Integer.SIZE);
        boolean arrives = space == Space.LDS || crossesTheBus(operation) || staysOnDevice(update);
        return formsOf(operation) != null && words && space != Space.SCRATCH && arrives;
    }

    /** PCIe carries only these and compare-and-swap. In any scope, another atomic on fine-grained host memory is lost. */
    private static boolean crossesTheBus(RmwOperation operation) {
        return operation == RmwOperation.ADD || operation == RmwOperation.XCHG;
    }

    /** The device's own cache does the atomics on its own memory, and on any that is not fine-grained. */
    private static boolean staysOnDevice(Instruction update) {
        return update.metadata().has("amdgpu.no.remote.memory")
                || update.metadata().has("amdgpu.no.fine.grained.memory");
    }

    /** Returns the old value. */
    Words update(Instruction update) {
        Space space = check(update);
        Words operand = values.of(update.operand(1));
        Forms forms = formsOf(update.atomicity().operation());
        Op op = forms == null ? Op.DS_ADD_RTN_F32 : forms.pick(space, operand.isWide());
        return issue(update, op, locate(update, space).withData(emit.register(operand, true), NONE));
    }

    /** Returns the old value. */
    Words compareAndSwap(Instruction swap) {
        Space space = check(swap);
        Words expected = values.of(swap.operand(1));
        Words desired = values.of(swap.operand(2));
        Access access = locate(swap, space);
        Op op = COMPARE_AND_SWAP.pick(space, expected.isWide());
        if (space == Space.SCRATCH) {
            return swapUnshared(access, expected, desired);
        }
        if (space == Space.LDS) {
            long stored = emit.register(desired, true);
            long compared = emit.register(expected, true);
            boolean comparedFirst = emit.generation().isCdna();
            return issue(
                    swap, op, comparedFirst ? access.withData(compared, stored) : access.withData(stored, compared));
        }
        return issue(swap, op, access.withData(emit.gather(true, desired, expected), NONE));
    }

    /** Scratch has no atomics, and needs none: no other lane can reach it. */
    private Words swapUnshared(Access access, Words expected, Words desired) {
        int bytes = Integer.BYTES * expected.count();
        long old = emit.wave().newRegister(true, expected.count());
        emit.append(
                Objects.requireNonNull(Access.transfer(Space.SCRATCH, true, bytes)),
                access.withResult(old).operands());
        long same = conditions.compare(Relation.EQUAL, false, Words.split(old), expected);
        long stored = emit.register(conditions.select(same, desired, Words.split(old)), true);
        emit.append(
                Objects.requireNonNull(Access.transfer(Space.SCRATCH, false, bytes)),
                access.withData(stored, NONE).operands());
        return Words.split(old);
    }

    private Space check(Instruction atomic) {
        int bits = values.bitsOf(atomic.accessType());
        if (bits < Integer.SIZE || atomic.alignment() < bits / Byte.SIZE) {
            throw values.unsupported(
                    "an atomic update of " + atomic.accessType() + " with alignment " + atomic.alignment());
        }
        return values.spaceOf(atomic.pointer().type());
    }

    private Access locate(Instruction atomic, Space space) {
        return addresses.access(addresses.partsOf(atomic.pointer()), space, 0);
    }

    private Words issue(Instruction atomic, Op op, Access access) {
        long old = emit.wave().newRegister(true, op.bytes() / Integer.BYTES);
        int cache = model.cacheBits(atomic, access.space());
        Access returning =
                access.withResult(old).withCache(access.space() == Space.LDS ? 0 : cache | CacheBits.RETURNS);
        boolean silent = atomic.isUnused() && access.space() != Space.LDS;
        model.before(atomic);
        emit.append(op, (silent ? access.withCache(cache) : returning).operands());
        model.after(atomic);
        return Words.split(old);
    }
}
