package dev.irmill.ir.verify;

import dev.irmill.ir.Atomicity;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;

/** The instructions that allocate or access memory. */
final class MemoryRules {
    private MemoryRules() {}

    static void checkAlloca(Instruction alloca) {
        Require.that(alloca.sourceType().isSized(), "%s has no size, so it cannot be allocated", alloca.sourceType());
        Require.that(alloca.operand(0).type().isInt(), "an alloca's count must be an integer");
        Require.that(
                !alloca.has(Flags.SWIFTERROR) || alloca.sourceType().isPointer(),
                "a swifterror alloca holds a pointer");
    }

    static void checkFence(Instruction fence) {
        Ordering ordering = fence.atomicity().ordering();
        Require.that(ordering.acquires() || ordering.releases(), "a fence must acquire or release");
    }

    static void checkAccess(Instruction access, DataLayout layout) {
        Type type = access.accessType();
        Require.that(
                access.pointer().type().isPointer(),
                "the address must be a pointer, not %s",
                access.pointer().type());
        Require.that(type.isSized(), "%s has no size, so it cannot be in memory", type);
        Atomicity atomicity = access.atomicity();
        if (atomicity.ordering() == Ordering.NOT_ATOMIC) {
            Require.that(
                    access.is(Opcode.LOAD) || access.is(Opcode.STORE),
                    "%s needs an ordering",
                    access.opcode().keyword());
        } else {
            checkAtomic(access, type, atomicity, layout);
        }
    }

    private static void checkAtomic(Instruction access, Type type, Atomicity atomicity, DataLayout layout) {
        Ordering ordering = atomicity.ordering();
        boolean number = type.scalarBits() > 0 || type.scalar().isPointer();
        Require.that(number && !type.isScalable(), "an atomic access cannot be of type %s", type);
        long bits = layout.sizeInBits(type);
        Require.that(
                bits >= Byte.SIZE && Long.bitCount(bits) == 1, "an atomic access of %s has no power-of-two size", type);
        switch (access.opcode()) {
            case LOAD -> Require.that(fitsLoad(ordering), "a load cannot release");
            case STORE -> Require.that(!ordering.acquires() || ordering == Ordering.SEQ_CST, "a store cannot acquire");
            case CMPXCHG -> {
                Ordering failure = atomicity.failureOrdering();
                Require.that(ordering != Ordering.UNORDERED, "cmpxchg cannot be unordered");
                Require.that(
                        fitsLoad(failure) && failure.compareTo(Ordering.MONOTONIC) >= 0,
                        "a failed cmpxchg is monotonic, acquire or seq_cst");
                Require.that(type.isInt() || type.isPointer(), "cmpxchg takes integers or pointers");
                Require.type(access.operand(2), type, "the new value");
            }
            default -> {
                Require.that(ordering != Ordering.UNORDERED, "atomicrmw cannot be unordered");
                Require.type(access.operand(1), type, "the operand");
                Require.that(fits(atomicity.operation(), type), "this atomicrmw cannot take %s", type);
            }
        }
    }

    private static boolean fitsLoad(Ordering ordering) {
        return !ordering.releases() || ordering == Ordering.SEQ_CST;
    }

    private static boolean fits(RmwOperation operation, Type type) {
        return switch (operation) {
            case XCHG -> !type.isVector();
            case FADD, FSUB, FMAX, FMIN, FMAXIMUM, FMINIMUM -> type.scalar().isFloat();
            default -> type.isInt();
        };
    }
}
