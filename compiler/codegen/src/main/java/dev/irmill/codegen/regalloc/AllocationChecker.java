package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Proves an allocation right by running the code on symbols: it follows which virtual registers each register and slot
 * holds, on every path, and demands that each operand finds the value that it named before allocation.
 *
 * <p>It shares nothing with the allocator but the code before and after. It is slow, and runs only under {@code -verify-machineinstrs}.
 */
public final class AllocationChecker {
    private final MachineFunction function;
    private final RegisterFile file;
    private final Recipes recipes;
    private final Map<Integer, long[]> originals = new HashMap<>();
    private final Map<MachineBlock, int[]> parameters = new HashMap<>();
    private final Map<List<MachineBlock>, int[]> arguments = new HashMap<>();

    /** Remembers the function as it is before allocation. */
    public AllocationChecker(MachineFunction function, RegisterFile file, Recipes recipes) {
        this.function = function;
        this.recipes = recipes;
        this.file = file;
        for (MachineBlock block : function.blocks()) {
            parameters.put(block, block.parameters());
            for (int edge = 0; edge < block.successors().size(); edge++) {
                arguments.put(List.of(block, block.successors().get(edge)), block.arguments(edge));
            }
            for (int instruction : block.code().toArray()) {
                long[] operands = new long[function.operandCount(instruction)];
                Arrays.setAll(operands, index -> function.operand(instruction, index));
                originals.put(instruction, operands);
            }
        }
    }

    /** Checks the function as it is now. A fault is an {@link IllegalStateException} that names the instruction. */
    public void check() {
        Holdings.follow(function.blocks(), new Holdings(), MachineBlock::successors, this::run, this::crossEdge);
    }

    private void run(MachineBlock block, Holdings holdings) {
        for (int instruction : block.code().toArray()) {
            execute(block, instruction, holdings);
        }
    }

    private Holdings crossEdge(MachineBlock source, MachineBlock target, Holdings holdings) {
        Holdings arriving = holdings.copy();
        int[] names = parameters.get(target);
        if (names != null && names.length > 0) {
            MachineBlock origin = parameters.containsKey(source)
                    ? source
                    : source.predecessors().get(0);
            int[] values = Objects.requireNonNull(arguments.get(List.of(origin, target)));
            for (int name : names) {
                arriving.forget(name);
            }
            for (int i = 0; i < names.length; i++) {
                arriving.alsoName(holdings, values[i], names[i]);
                arriving.setUndefined(names[i], recipes.isUndefined(values[i]) || holdings.isUndefined(values[i]));
            }
        }
        return arriving;
    }

    private void execute(MachineBlock block, int instruction, Holdings holdings) {
        int opcode = function.opcode(instruction);
        long[] original = originals.get(instruction);
        if (original != null) {
            executeOriginal(block, instruction, original, holdings);
            return;
        }
        long first = place(function.operand(instruction, 0));
        if (opcode == Pseudo.REMAKE) {
            holdings.set(first, Set.of((int) Operand.value(function.operand(instruction, 1))));
        } else if (opcode == Pseudo.MOVE || opcode == Pseudo.SWAP) {
            long second = place(function.operand(instruction, 1));
            Set<Integer> former = holdings.get(first);
            holdings.set(first, holdings.get(second));
            if (opcode == Pseudo.SWAP) {
                holdings.set(second, former);
            }
        }
    }

    private void executeOriginal(MachineBlock block, int instruction, long[] original, Holdings holdings) {
        if (!findsInputs(instruction, original, holdings)) {
            long[] commuted = original.clone();
            boolean commutes = Operand.isVirtual(original[0]) && Operand.has(original[0], Operand.COMMUTES);
            if (commutes && Operand.isVirtual(original[2]) && Operand.has(original[2], Operand.FOLDABLE)) {
                commuted[1] = Operand.withIndex(original[1], Operand.index(original[2]));
                commuted[2] = Operand.withIndex(original[2], Operand.index(original[1]));
            }
            require(findsInputs(instruction, commuted, holdings), "an input is missing", block, original);
        }
        long clobbers = file.clobbers(function.opcode(instruction));
        for (long rest = clobbers; rest != 0; rest &= rest - 1) {
            holdings.set(Operand.physical(Long.numberOfTrailingZeros(rest), 0), Set.of());
        }
        for (int i = 0; i < original.length; i++) {
            if (!Operand.isVirtual(original[i])) {
                continue;
            }
            require(meetsConstraints(instruction, original, i), "a constraint is broken", block, original);
            if (Operand.has(original[i], Operand.DEF)) {
                holdings.forget(Operand.index(original[i]));
                holdings.set(place(function.operand(instruction, i)), Set.of(Operand.index(original[i])));
            }
        }
    }

    private boolean findsInputs(int instruction, long[] original, Holdings holdings) {
        for (int i = 0; i < original.length; i++) {
            boolean input = Operand.isVirtual(original[i]) && Operand.has(original[i], Operand.USE);
            if (input && !holdings.holds(place(function.operand(instruction, i)), Operand.index(original[i]))) {
                return false;
            }
        }
        return true;
    }

    private boolean meetsConstraints(int instruction, long[] original, int index) {
        long wanted = original[index];
        long given = function.operand(instruction, index);
        if (!Operand.isPhysical(given)) {
            return Operand.kind(given) == Operand.SLOT && Operand.has(wanted, Operand.FOLDABLE);
        }
        int register = Operand.index(given);
        if (Operand.fixedRegister(wanted) >= 0) {
            return Operand.fixedRegister(wanted) == register;
        }
        long allowed = file.allocatable(function.registerClass(Operand.index(wanted)));
        if ((allowed & ~file.clobbers(function.opcode(instruction)) & 1L << register) == 0) {
            return false;
        }
        boolean overwritesSource = Operand.has(wanted, Operand.TIED)
                && (isSamePlace(instruction, index, index + 1)
                        || (Operand.has(wanted, Operand.COMMUTES) && isSamePlace(instruction, index, index + 2)));
        if (!overwritesSource && Operand.has(wanted, Operand.EARLY | Operand.TIED)) {
            for (int other = 0; other < original.length; other++) {
                if (other != index && Operand.isVirtual(original[other]) && isSamePlace(instruction, index, other)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean isSamePlace(int instruction, int first, int second) {
        return place(function.operand(instruction, first)) == place(function.operand(instruction, second));
    }

    private static long place(long operand) {
        return Operand.isPhysical(operand) ? Operand.physical(Operand.index(operand), 0) : operand;
    }

    private static void require(boolean holds, String fault, MachineBlock block, long[] original) {
        if (!holds) {
            List<String> operands =
                    Arrays.stream(original).mapToObj(Operand::toString).toList();
            throw new IllegalStateException("register allocation: " + fault + " in " + block + " at " + operands);
        }
    }
}
