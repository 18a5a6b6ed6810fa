package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The virtual registers that no instruction defines, since their values can be made anywhere: constants and addresses.
 * The allocator makes one where it needs it, and never stores it.
 */
public final class Recipes {
    private static final int UNDEFINED = -2;

    private final MachineFunction function;
    private int[] instructions = new int[0];
    private @Nullable MachineBlock[] scopes = new MachineBlock[0];

    public Recipes(MachineFunction function) {
        this.function = function;
    }

    /**
     * A new virtual register.
     *
     * @param instruction makes the value in its first operand, and reads no virtual register; it is in no block
     * @param scope a block that dominates all uses, from which on it is worth keeping the value in a register, such as
     *     the one before a loop; null to keep it within a block only
     */
    public int add(int registerClass, int instruction, @Nullable MachineBlock scope) {
        int register = function.newRegister(registerClass);
        if (register >= instructions.length) {
            instructions = Arrays.copyOf(instructions, register * 2 + 16);
            scopes = Arrays.copyOf(scopes, instructions.length);
        }
        instructions[register] = instruction + 1;
        scopes[register] = scope;
        return register;
    }

    /** A new virtual register whose value does not matter, for an edge to pass. */
    public int addUndefined(int registerClass) {
        return add(registerClass, UNDEFINED, null);
    }

    public boolean isUndefined(int register) {
        return contains(register) && instruction(register) == UNDEFINED;
    }

    public boolean contains(int register) {
        return register < instructions.length && instructions[register] != 0;
    }

    public int instruction(int register) {
        return instructions[register] - 1;
    }

    @Nullable
    MachineBlock scope(int register) {
        return scopes[register];
    }
}
