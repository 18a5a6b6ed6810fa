package dev.irmill.x86.select;

import dev.irmill.codegen.object.Address;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.debug.Records;
import dev.irmill.x86.inline.AssemblyLowering;
import dev.irmill.x86.settings.Linking;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The last changes to a function's IR, for what is simpler to say there than in machine code. */
final class Preparation {
    private final Function function;
    private final IrBuilder builder;

    Preparation(Function function) {
        this.function = function;
        builder = IrBuilder.exact(function.module());
    }

    /** Makes each use of a thread-local variable ask for its address in this thread. */
    void exposeThreadLocals() {
        for (Block block : function.blocks()) {
            for (Instruction user : block) {
                for (int i = 0; i < user.operandCount() && user.intrinsic() != Intrinsic.THREADLOCAL_ADDRESS; i++) {
                    if (user.operand(i) instanceof Constant constant && !(constant instanceof ConstantInt)) {
                        exposeThreadLocal(user, i, constant);
                    }
                }
            }
        }
    }

    private void exposeThreadLocal(Instruction user, int index, Constant operand) {
        Address address = Address.of(operand, function.module().layout());
        if (address == null || !(address.base() instanceof Symbol symbol) || !Linking.isThreadLocal(symbol.global())) {
            return;
        }
        if (AssemblyLowering.isImmediate(user, index)) {
            return;
        }
        builder.before(user.opcode() == Opcode.PHI ? user.incomingBlock(index).terminator() : user);
        Value pointer = builder.offset(builder.intrinsic(Intrinsic.THREADLOCAL_ADDRESS, symbol), address.offset(), 0);
        user.setOperand(
                index, operand.type().isPointer() ? pointer : builder.cast(Opcode.PTRTOINT, pointer, operand.type()));
    }

    /**
     * Moves each step of a variable, such as {@code p + 1}, down to its first use. The old value's last use then tends
     * to come before it, and one register serves for both.
     */
    void sinkSteps() {
        boolean[] steps = new boolean[function.valueCount()];
        boolean[] blocksWithSteps = new boolean[function.blockCount()];
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction phi = block.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
                for (int i = 0; i < phi.operandCount(); i++) {
                    if (phi.operand(i) instanceof Instruction input && isStep(input)) {
                        steps[input.id()] = true;
                        blocksWithSteps[input.block().id()] = true;
                    }
                }
            }
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            if (blocksWithSteps[block.id()]) {
                sinkSteps(block, steps);
            }
        }
    }

    private static boolean isStep(Instruction instruction) {
        return (instruction.opcode() == Opcode.ADD || instruction.opcode() == Opcode.GEP)
                && instruction.operandCount() == 2
                && instruction.operand(1) instanceof ConstantInt
                && instruction.operand(0) instanceof Local old
                && !old.hasOneUse();
    }

    /** Walks forward with the steps that are passed and not yet used, and drops each before its first user. */
    private static void sinkSteps(Block block, boolean[] steps) {
        Set<Instruction> carried = new LinkedHashSet<>();
        for (Instruction at : block) {
            if (at.isTerminator() || at.opcode().isCall()) {
                carried.forEach(step -> step.moveBefore(at));
                carried.clear();
            }
            for (int i = 0; i < at.operandCount() && !carried.isEmpty(); i++) {
                if (at.operand(i) instanceof Instruction step && carried.remove(step)) {
                    step.moveBefore(at);
                }
            }
            if (steps[at.id()]) {
                carried.add(at);
            }
        }
    }

    /**
     * Keeps in the frame the address of each alloca that is no slot of it, so that a debugger finds its variable after
     * the last use too. It is done with or without debug information, which must not change the code.
     */
    void keepDynamicAddresses() {
        Map<Value, Instruction> holders = new HashMap<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (at.is(Opcode.ALLOCA) && !SystemSelector.isSlot(at) && !at.isUnused()) {
                    Instruction holder =
                            builder.before(function.entry().firstNonPhi()).alloca(at.type(), Long.BYTES);
                    Instructions.store(at, holder, Long.BYTES).insertAfter(at);
                    holders.put(at, holder);
                }
            }
        }
        if (!holders.isEmpty()) {
            Records.declareThrough(function, holders);
        }
    }

    /** Returns whether there is at most one computed jump. If not, the phis of their targets go through memory. */
    boolean prepareComputedJumps() {
        Set<Block> targets = new LinkedHashSet<>();
        int jumps = 0;
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            if (block.terminator().opcode() == Opcode.INDIRECT_BR) {
                jumps++;
                for (int slot = 0; slot < block.successorCount(); slot++) {
                    targets.add(block.successor(slot));
                }
            }
        }
        if (jumps > 1) {
            targets.forEach(target -> target.phis().forEach(this::demote));
        }
        return jumps <= 1;
    }

    private void demote(Instruction phi) {
        long alignment = function.module().layout().abiAlignment(phi.type());
        Type held = phi.type().isInt(1) ? function.types().i8() : phi.type();
        Instruction slot = builder.before(function.entry().firstNonPhi()).alloca(held, alignment);
        for (int i = 0; i < phi.operandCount(); i++) {
            Block source = phi.incomingBlock(i);
            if (phi.operand(i) == source.terminator()) {
                source = CfgEdits.splitEdge(source, 0);
            }
            builder.before(source.terminator());
            builder.store(builder.cast(Opcode.ZEXT, phi.operand(i), held), slot, alignment);
        }
        builder.before(phi.block().firstNonPhi());
        phi.replaceWith(builder.cast(Opcode.TRUNC, builder.load(held, slot, alignment), phi.type()));
    }
}
