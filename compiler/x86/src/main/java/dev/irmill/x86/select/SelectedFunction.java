package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.regalloc.Recipes;
import dev.irmill.codegen.variables.VariableTracker;
import dev.irmill.ir.Block;
import dev.irmill.x86.frame.FrameNeeds;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What selection makes of a function.
 *
 * @param addressTargets for each reachable IR block whose address is taken, the machine block that it stands for
 * @param returnsTwice whether the function calls {@code setjmp} or its like
 * @param variables null without debug information
 */
public record SelectedFunction(
        MachineFunction function,
        Recipes recipes,
        FrameNeeds frame,
        Map<Block, MachineBlock> addressTargets,
        boolean returnsTwice,
        @Nullable VariableTracker variables) {}
