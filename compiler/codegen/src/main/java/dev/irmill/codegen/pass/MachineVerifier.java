package dev.irmill.codegen.pass;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;
import java.util.BitSet;

/** Checks that machine code keeps the promises of its {@link CodeForm}. A fault is the compiler's, never the input's. */
final class MachineVerifier {
    private final MachineUnit unit;
    private final MachineFunction code;
    private final BitSet listedBlocks = new BitSet();
    private final BitSet listedInstructions = new BitSet();
    private final BitSet read = new BitSet();
    private final BitSet written = new BitSet();

    private MachineVerifier(MachineUnit unit) {
        this.unit = unit;
        code = unit.code();
    }

    /** Throws an {@link IllegalStateException} that names the first fault. */
    static void verify(MachineUnit unit) {
        new MachineVerifier(unit).run();
    }

    private void run() {
        for (MachineBlock block : code.blocks()) {
            require(!listedBlocks.get(block.id()), block, "it is listed twice");
            listedBlocks.set(block.id());
        }
        for (MachineBlock block : code.blocks()) {
            BitSet named = new BitSet();
            for (int instruction : block.code().toArray()) {
                checkInstruction(block, instruction, named);
            }
            if (unit.form != CodeForm.LINEAR) {
                checkEdges(block, named);
            }
        }
        read.andNot(written);
        for (int register = read.nextSetBit(0); register >= 0; register = read.nextSetBit(register + 1)) {
            require(unit.isImplicit(register), code.blocks().get(0), "v" + register + " is read and never written");
        }
    }

    private void checkInstruction(MachineBlock block, int instruction, BitSet named) {
        String name = unit.nameOf(code.opcode(instruction));
        require(!listedInstructions.get(instruction), block, name + " is listed twice");
        listedInstructions.set(instruction);
        for (int index = 0; index < code.operandCount(instruction); index++) {
            long operand = code.operand(instruction, index);
            if (Operand.isBlock(operand)) {
                named.set(Operand.index(operand));
            } else if (Operand.kind(operand) == Operand.SLOT) {
                require(Operand.index(operand) < code.frame().slotCount(), block, name + " names no slot of the frame");
            } else if (Operand.isVirtual(operand)) {
                require(unit.form == CodeForm.VIRTUAL, block, name + " has a virtual register after allocation");
                (Operand.isDef(operand) ? written : read).set(Operand.index(operand));
            }
        }
        if (unit.form.isAtLeast(CodeForm.EXPANDED)) {
            String fault = unit.faultOf(instruction);
            require(fault == null, block, name + ": " + fault);
        }
    }

    private void checkEdges(MachineBlock block, BitSet named) {
        BitSet successors = new BitSet();
        for (int edge = 0; edge < block.successors().size(); edge++) {
            MachineBlock target = block.successors().get(edge);
            require(listedBlocks.get(target.id()), block, "its successor " + target + " is not in the function");
            require(!successors.get(target.id()), block, "its successor " + target + " is listed twice");
            require(target.predecessors().contains(block), block, "it is no predecessor of its successor " + target);
            successors.set(target.id());
            int[] arguments = block.arguments(edge);
            require(arguments.length == target.parameters().length, block, "it misses a parameter of " + target);
            Arrays.stream(arguments).forEach(read::set);
        }
        require(named.equals(successors), block, "it jumps to " + named + " and has the successors " + successors);
        Arrays.stream(block.parameters()).forEach(written::set);
    }

    private static void require(boolean holds, MachineBlock block, String fault) {
        if (!holds) {
            throw new IllegalStateException("invalid machine code in " + block + ": " + fault);
        }
    }
}
