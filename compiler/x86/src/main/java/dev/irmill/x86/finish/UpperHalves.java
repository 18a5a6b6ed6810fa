package dev.irmill.x86.finish;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;

/**
 * Puts {@code vzeroupper} before each call and return that the upper halves of the vector registers may reach in use.
 * SSE code, which may be what runs next, is much slower while they are. A call or return that passes such a register
 * gets none. No other value lives in a vector register there, since calls preserve none.
 */
public final class UpperHalves {
    private final MachineFunction function;

    /** The instructions that read, and that write, a wide virtual register. */
    private final BitSet reading = new BitSet();

    private final BitSet writing = new BitSet();

    /** Looks at the code before allocation, when its operands still tell their widths. */
    public UpperHalves(MachineFunction function) {
        this.function = function;
        for (MachineBlock block : function.blocks()) {
            for (int i = 0; i < block.code().size(); i++) {
                note(block.code().get(i));
            }
        }
    }

    private void note(int instruction) {
        for (int index = 0; index < function.operandCount(instruction); index++) {
            long operand = function.operand(instruction, index);
            if (Operand.isVirtual(operand) && Registers.isWide(function.registerClass(Operand.index(operand)))) {
                (Operand.isDef(operand) ? writing : reading).set(instruction);
            }
        }
    }

    /** Runs when the allocator's moves have been expanded. */
    public void clear() {
        boolean[] used = new boolean[function.blockCount()];
        Deque<MachineBlock> work = new ArrayDeque<>(function.blocks());
        while (!work.isEmpty()) {
            MachineBlock block = work.remove();
            if (follow(block, used[block.id()], new IntList())) {
                for (MachineBlock successor : block.successors()) {
                    if (!used[successor.id()]) {
                        used[successor.id()] = true;
                        work.add(successor);
                    }
                }
            }
        }
        for (MachineBlock block : function.blocks()) {
            IntList code = new IntList(block.code().size() + 1);
            follow(block, used[block.id()], code);
            insert(block, code);
        }
    }

    /** Lists the block's code, with the complement of each instruction that needs clearing. Returns the state at its end. */
    private boolean follow(MachineBlock block, boolean usedOnEntry, IntList code) {
        boolean used = usedOnEntry;
        for (int i = 0; i < block.code().size(); i++) {
            int instruction = block.code().get(i);
            int opcode = function.opcode(instruction);
            Op op = Op.of(opcode);
            boolean leaves = op == Op.CALL || op == Op.TLS_CALL || op == Op.TAIL_CALL || op == Op.RETURN;
            boolean clears = used && leaves && !reading.get(instruction);
            code.add(clears ? ~instruction : instruction);
            used &= !clears && op != Op.VZEROUPPER;
            used |= Op.isWide(opcode) || reading.get(instruction) || writing.get(instruction);
        }
        return used;
    }

    private void insert(MachineBlock block, IntList marked) {
        block.code().clear();
        for (int i = 0; i < marked.size(); i++) {
            int instruction = marked.get(i);
            if (instruction < 0) {
                function.setCurrentLocation(function.location(~instruction));
                block.code().add(function.create(Op.VZEROUPPER.code()));
            }
            block.code().add(Math.max(instruction, ~instruction));
        }
    }
}
