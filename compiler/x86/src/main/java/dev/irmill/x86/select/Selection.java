package dev.irmill.x86.select;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.layout.BlockFrequencies;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.regalloc.Recipes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.frame.FrameNeeds;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.settings.Linking;
import dev.irmill.x86.settings.ModuleSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that the selectors share while they work on one function. */
final class Selection {
    final Function source;
    final MachineFunction function;
    final DataLayout layout;
    final Linking linking;
    final Subtarget subtarget;
    final boolean tracksBranches;
    final Loops loops;
    final BlockFrequencies frequencies;
    final FrameNeeds frame;
    final Recipes recipes;
    final Emitter out;
    final UpperBits upperBits;
    final Folding folding;
    final Refusals refusals;
    final Consumer<Rule> ruleWatcher;
    final List<AssemblyRegisters> assembly = new ArrayList<>(0);

    /** The first machine block of each IR block, by id. */
    private final @Nullable MachineBlock[] heads;

    private Instruction root;

    Selection(Function source, ModuleSettings settings, Refusals refusals, Consumer<Rule> ruleWatcher) {
        this.ruleWatcher = ruleWatcher;
        this.refusals = refusals;
        this.source = source;
        linking = settings.linking();
        subtarget = settings.subtargetOf(source);
        tracksBranches = settings.tracksBranches();
        function = new MachineFunction(source);
        layout = source.module().layout();
        loops = new Loops(new Dominators(source));
        frequencies = new BlockFrequencies(loops);
        frame = new FrameNeeds(function, settings);
        recipes = new Recipes(function);
        out = new Emitter(function, subtarget.hasAvx());
        upperBits = new UpperBits(source, loops.nestedOrder());
        folding = new Folding(source, loops);
        heads = new MachineBlock[source.blockCount()];
        root = source.entry().terminator();
    }

    /** The instruction that code is being selected for. */
    Instruction root() {
        return root;
    }

    void setRoot(Instruction instruction) {
        root = instruction;
        out.begin(instruction.location());
    }

    MachineBlock head(Block block) {
        MachineBlock head = heads[block.id()];
        if (head == null) {
            head = newBlock(block, frequencies.of(block));
            heads[block.id()] = head;
        }
        return head;
    }

    /** A machine block for part of an IR block. */
    MachineBlock newBlock(Block within, float frequency) {
        MachineBlock block = function.newBlock();
        block.setFrequency(frequency);
        block.setLoopDepth(loops.depth(within));
        block.setCold(frequencies.isCold(within));
        return block;
    }

    /** The value as an instruction with this opcode that only the root's pattern uses, in the root's block; or null. */
    @Nullable
    Instruction match(Value value, Opcode opcode) {
        if (value instanceof Instruction instruction && instruction.opcode() == opcode) {
            return instruction.hasOneUse() && instruction.block() == root.block() ? instruction : null;
        }
        return null;
    }

    /** The value as a load that the root may do itself; or null. */
    @Nullable
    Instruction matchLoad(Value value) {
        Instruction load = match(value, Opcode.LOAD);
        return load != null && folding.canMoveLoad(load, root) ? load : null;
    }

    CompileException unsupported(String construct) {
        return CompileException.unsupported(construct, source);
    }
}
