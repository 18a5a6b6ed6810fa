package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks what a module holds, and what that refers to. */
final class Uses {
    private Uses() {}

    static List<Block> blocks(IrModule module) {
        List<Block> blocks = new ArrayList<>();
        module.definitions().forEach(function -> blocks.addAll(function.blocks()));
        return blocks;
    }

    static List<Instruction> instructions(IrModule module) {
        List<Instruction> instructions = new ArrayList<>();
        blocks(module).forEach(block -> block.forEach(instructions::add));
        return instructions;
    }

    /** Each constant that an instruction or a global uses, or that is a part of one. */
    static Set<Constant> constants(IrModule module) {
        Set<Constant> found = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Global global : module.globals()) {
            if (global instanceof GlobalVariable variable) {
                add(variable.initializer(), found);
            } else if (global instanceof Alias alias) {
                add(alias.target(), found);
            } else if (global instanceof Function function) {
                add(function.personality(), found);
                add(function.prefixData(), found);
                add(function.prologueData(), found);
            }
        }
        for (Instruction instruction : instructions(module)) {
            for (int i = 0; i < instruction.operandCount(); i++) {
                add(instruction.operand(i), found);
            }
        }
        return found;
    }

    private static void add(@Nullable Value value, Set<Constant> found) {
        if (value instanceof Constant constant && found.add(constant)) {
            constant.operands().forEach(operand -> add(operand, found));
        }
    }

    /** Whether the address of a block that is gone is still used, which cannot even be printed. */
    static boolean hasDanglingBlockAddress(IrModule module) {
        return module.functions().stream().anyMatch(Function::mayHaveBlockAddresses)
                && constants(module).stream()
                        .anyMatch(constant -> constant instanceof BlockAddress address
                                && !address.block().isPlaced());
    }
}
