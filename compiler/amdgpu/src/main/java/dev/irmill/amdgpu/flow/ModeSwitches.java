package dev.irmill.amdgpu.flow;

import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Marks the stretches of a kernel that treat subnormal numbers otherwise than the kernel does, such as the body of a
 * function that was inlined. A switch is a call that names the {@link FloatMode#denormals} from there on. Stretches
 * nest, so all paths into a block agree.
 */
public final class ModeSwitches {
    private static final String NAME = "llvm.irmill.denormals";

    private ModeSwitches() {}

    /** Lets an instruction, and whatever it is replaced by, run under another mode than that around it. */
    private static void enclose(Instruction instruction, int inside, int outside) {
        Types types = instruction.function().types();
        IrBuilder builder = IrBuilder.exact(instruction.function().module());
        builder.before(instruction).call(NAME, types.voidType(), types.i32().constant(inside));
        builder.before(Objects.requireNonNull(instruction.next()))
                .call(NAME, types.voidType(), types.i32().constant(outside));
    }

    public static boolean isSwitch(Instruction instruction) {
        Function callee = instruction.calledFunction();
        return callee != null && callee.name().equals(NAME);
    }

    /** The mode after an instruction, given that before it. */
    public static int after(Instruction instruction, int before) {
        return isSwitch(instruction) ? (int) ((ConstantInt) instruction.operand(0)).unsigned() : before;
    }

    /** The mode at the start of each block that can be reached. */
    public static Map<Block, Integer> atStarts(Function kernel, int initial) {
        Map<Block, Integer> modes = new HashMap<>(Map.of(kernel.entry(), initial));
        Deque<Block> work = new ArrayDeque<>(modes.keySet());
        while (!work.isEmpty()) {
            Block block = work.pop();
            int mode = Objects.requireNonNull(modes.get(block));
            for (Instruction at : block) {
                mode = after(at, mode);
            }
            for (int i = 0; i < block.successorCount(); i++) {
                if (modes.putIfAbsent(block.successor(i), mode) == null) {
                    work.push(block.successor(i));
                }
            }
        }
        return modes;
    }

    /** Gives each instruction the mode that it needs. Returns whether that took any switch. */
    public static boolean encloseAll(Function kernel, int initial, Wish wish) {
        Map<Block, Integer> starts = atStarts(kernel, initial);
        boolean any = false;
        for (Block block : kernel.blocks()) {
            int mode = starts.getOrDefault(block, initial);
            List<Instruction> original = new ArrayList<>();
            block.forEach(original::add);
            for (Instruction at : original) {
                mode = after(at, mode);
                int wanted = wish.modeFor(at, mode);
                if (wanted != mode) {
                    enclose(at, wanted, mode);
                    any = true;
                }
            }
        }
        return any;
    }

    /** The mode that an instruction needs, given the one around it. */
    public interface Wish {
        int modeFor(Instruction instruction, int around);
    }
}
