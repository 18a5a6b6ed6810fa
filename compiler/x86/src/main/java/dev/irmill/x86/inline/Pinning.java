package dev.irmill.x86.inline;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Registers;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives registers to the operands that the allocator cannot be left to choose for: those that only some of a bank's
 * registers suit, all of a statement that needs nearly the whole bank, and the outputs of one that branches, which each way out must find.
 */
final class Pinning {
    /** The general registers: first those that need no saving, and last those that a frame may reserve. */
    private static final int[] GENERAL_ORDER = {0, 1, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 3, 5};

    private static final int SURELY_ALLOCATED = GENERAL_ORDER.length - 2;

    private final Instruction call;
    private final List<AssemblyOperand> operands;
    private final Set<Place> clobbers;

    /** The registers of one bank that are taken when the statement starts, and when it ends. */
    private long before;

    private long after;

    Pinning(Instruction call, List<AssemblyOperand> operands, Set<Place> clobbers) {
        this.call = call;
        this.operands = operands;
        this.clobbers = clobbers;
    }

    /** Returns whether the registers suffice. */
    boolean run() {
        operands.forEach(operand -> operand.register = Place.ANY);
        return Arrays.stream(Place.Bank.values()).allMatch(this::pin);
    }

    private boolean pin(Place.Bank bank) {
        List<AssemblyOperand> members = operands.stream()
                .filter(operand -> operand.option instanceof Option.InRegister chosen && chosen.bank() == bank)
                .sorted(Comparator.comparingInt(
                        operand -> Long.bitCount(operand.inRegister().allowed())))
                .toList();
        before = 0;
        after = 0;
        Map<Integer, Value> inputs = new HashMap<>();
        for (AssemblyOperand operand : members) {
            if (Long.bitCount(operand.inRegister().allowed()) == 1) {
                takeNamed(operand, inputs);
            }
        }
        long clobbered = clobbers.stream()
                .filter(place -> place.bank() == bank)
                .mapToLong(place -> 1L << place.number())
                .sum();
        // What may unwind destroys all that calls do, which leaves the allocator few registers.
        boolean crowded = call.is(Opcode.INVOKE) || isCrowded(bank, members, before | after | clobbered);
        for (AssemblyOperand operand : members) {
            long allocated = Codes.allocatedOf(bank);
            boolean free = allocated != 0 && (operand.inRegister().allowed() & allocated) == allocated;
            if (operand.register == Place.ANY && (!free || crowded || (call.isTerminator() && operand.isOutput()))) {
                // What an x87 statement clobbers is on the stack all the same.
                long taken = (bank == Place.Bank.X87 ? 0 : clobbered)
                        | (isRead(operand) ? before : 0)
                        | (operand.isOutput() ? after : 0);
                long left = operand.inRegister().allowed() & ~taken;
                if (left == 0) {
                    return false;
                }
                take(operand, bank == Place.Bank.GENERAL ? firstGeneral(left) : Long.numberOfTrailingZeros(left));
            }
        }
        return true;
    }

    /** Whether the allocator might run out, which lets a tied output and its input have a register each. */
    private boolean isCrowded(Place.Bank bank, List<AssemblyOperand> members, long named) {
        long needed = members.stream()
                .filter(operand -> operand.register == Place.ANY)
                .mapToInt(operand -> operand.tiedInput == null ? 1 : 2)
                .sum();
        if (bank != Place.Bank.GENERAL) {
            return needed > Long.bitCount(Codes.allocatedOf(bank) & ~named);
        }
        long addresses = operands.stream()
                .filter(operand ->
                        operand.option instanceof Option.InMemory || operand.option instanceof Option.AsAddress)
                .count();
        return needed + 2 * addresses + Long.bitCount(named) > SURELY_ALLOCATED;
    }

    private static int firstGeneral(long left) {
        return Arrays.stream(GENERAL_ORDER)
                .filter(register -> (left & 1L << register) != 0)
                .findFirst()
                .orElseThrow();
    }

    /** An x87 output that is written early still finds the inputs where they were. */
    private static boolean isRead(AssemblyOperand operand) {
        boolean early = operand.constraint.early() && operand.inRegister().bank() != Place.Bank.X87;
        return !operand.isOutput() || operand.tiedInput != null || early;
    }

    private void takeNamed(AssemblyOperand operand, Map<Integer, Value> inputs) {
        int register = Long.numberOfTrailingZeros(operand.inRegister().allowed());
        AssemblyOperand input = operand.isOutput() ? operand.tiedInput : operand;
        Value earlier = input == null || input.argument == null ? null : inputs.put(register, input.argument);
        boolean twice = (operand.isOutput() && (after & 1L << register) != 0)
                || (input != null && earlier != null && earlier != input.argument);
        take(operand, register);
        if (twice && operand.inRegister().bank() != Place.Bank.FLAG) {
            throw Template.error(
                    call.function(), "two operands are in " + operand.place().code());
        }
    }

    private void take(AssemblyOperand operand, int register) {
        operand.register = register;
        long taken = 1L << register | (operand.inRegister().paired() ? 1L << Registers.RDX : 0);
        before |= isRead(operand) ? taken : 0;
        after |= operand.isOutput() ? taken : 0;
    }
}
