package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.MachineFunction;

/**
 * Gives a function's virtual registers physical ones, and takes it out of SSA form.
 *
 * <p>The blocks must stand in a reverse post-order with each loop's blocks together. In a block, nothing with a
 * register operand follows an instruction that names a successor. An address-taken block has no parameters.
 */
public final class RegisterAllocator {
    /**
     * What an allocation came to.
     *
     * @param usedRegisters every register that is written, as a set
     * @param spills the stores to spill slots
     * @param reloads the reads of spill slots, those folded into instructions included
     */
    public record Result(long usedRegisters, int spills, int reloads) {}

    private RegisterAllocator() {}

    /** Allocates. Slots are not shared in a function that calls {@code setjmp}, whose control flow has hidden edges. */
    public static Result run(MachineFunction function, RegisterFile file, Recipes recipes, boolean shareSlots) {
        Liveness liveness = new Liveness(function, file, recipes);
        MovePlan plan = new MovePlan(liveness);
        LinearScan scan = new LinearScan(liveness, plan);
        scan.run();
        new EdgeMoves(liveness, plan).run();
        SpillSlots slots = new SpillSlots(liveness, plan, shareSlots);
        return new Rewriter(liveness, plan, slots).run(scan.usedRegisters());
    }
}
