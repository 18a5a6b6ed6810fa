package dev.irmill.x86.frame;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the blocks that can run before the frame exists, such as an early return.
 *
 * <p>A block is <em>framed</em> if it needs the frame or can be reached from one that does. A short return block that
 * both sorts reach is copied first. Each framed block that a bare one leads to gets a prologue: at its start if only
 * bare blocks lead there, and else in a new block before it.
 */
final class ShrinkWrap {
    private static final int MOST_PROLOGUES = 2;
    private static final int LONGEST_COPY = 4;

    /** The least share of calls that must get by without a frame. */
    private static final float WORTHWHILE = 0.1f;

    private final MachineFunction function;
    private final BitSet bare = new BitSet();
    private final BitSet opening = new BitSet();

    ShrinkWrap(MachineFunction function, FrameLayout layout, boolean enabled) {
        this.function = function;
        boolean plain = !layout.needs().hasFramePointer() && !layout.probes() && layout.extraPreserved() == 0;
        if (!enabled || layout.size() == 0 || !plain || !wrap()) {
            bare.clear();
            opening.clear();
            opening.set(function.blocks().get(0).id());
        }
    }

    boolean isFramed(MachineBlock block) {
        return !bare.get(block.id());
    }

    boolean opensFrame(MachineBlock block) {
        return opening.get(block.id());
    }

    private boolean wrap() {
        List<MachineBlock> blocks = function.blocks();
        if (needsFrame(blocks.get(0))) {
            return false;
        }
        function.recomputeEdges();
        findBareBlocks();
        Set<MachineBlock> entered = new LinkedHashSet<>();
        Set<MachineBlock> returns = new LinkedHashSet<>();
        float spared = 0;
        for (MachineBlock block : blocks) {
            if (isFramed(block)) {
                continue;
            }
            spared += isReturn(block) ? block.frequency() : 0;
            for (MachineBlock target : block.successors()) {
                if (isFramed(target) && isCopyable(target)) {
                    returns.add(target);
                    spared += block.frequency() / block.successors().size();
                } else if (isFramed(target)) {
                    entered.add(target);
                }
            }
        }
        if (spared < WORTHWHILE
                || entered.size() > MOST_PROLOGUES
                || entered.stream().anyMatch(MachineBlock::isAddressTaken)) {
            return false;
        }
        returns.forEach(this::copyForBarePredecessors);
        entered.forEach(this::open);
        return true;
    }

    private void findBareBlocks() {
        Deque<MachineBlock> work = new ArrayDeque<>();
        for (MachineBlock block : function.blocks()) {
            if (needsFrame(block)) {
                work.push(block);
            } else {
                bare.set(block.id());
            }
        }
        while (!work.isEmpty()) {
            for (MachineBlock target : work.pop().successors()) {
                if (!isFramed(target)) {
                    bare.clear(target.id());
                    work.push(target);
                }
            }
        }
    }

    private boolean needsFrame(MachineBlock block) {
        IntList code = block.code();
        for (int i = 0; i < code.size(); i++) {
            int instruction = code.get(i);
            Op op = Op.of(function.opcode(instruction));
            if (op == Op.CALL || op == Op.TLS_CALL || op == Op.INLINE_ASM) {
                return true;
            }
            for (int index = 0; index < function.operandCount(instruction); index++) {
                long operand = function.operand(instruction, index);
                int register = Operand.isPhysical(operand) ? 1 << Operand.index(operand) : 0;
                if (Operand.kind(operand) == Operand.SLOT
                        || (register & (Registers.CALLEE_SAVED | 1 << Registers.RSP)) != 0) {
                    return true;
                }
            }
        }
        return block.isAddressTaken();
    }

    private boolean isReturn(MachineBlock block) {
        Op last = block.code().isEmpty()
                ? Op.NOP
                : Op.of(function.opcode(block.code().last()));
        return last == Op.RETURN || last == Op.TAIL_CALL;
    }

    private boolean isCopyable(MachineBlock block) {
        return isReturn(block) && block.code().size() <= LONGEST_COPY && !needsFrame(block);
    }

    private void copyForBarePredecessors(MachineBlock original) {
        MachineBlock copy = function.newBlock();
        for (int i = 0; i < original.code().size(); i++) {
            copy.code().add(function.copy(original.code().get(i)));
        }
        copy.setFrequency(original.frequency() / 2);
        MachineBlock last = divertBarePredecessors(original, copy);
        bare.set(copy.id());
        List<MachineBlock> blocks = function.blocks();
        int position = blocks.indexOf(last) + 1;
        while (position < blocks.size() && fallsInto(blocks.get(position - 1), blocks.get(position))) {
            position++;
        }
        blocks.add(position, copy);
    }

    private static boolean fallsInto(MachineBlock block, MachineBlock next) {
        return block.successors().contains(next);
    }

    private void open(MachineBlock block) {
        if (block.predecessors().stream().noneMatch(this::isFramed)) {
            opening.set(block.id());
            return;
        }
        MachineBlock prologue = function.newBlock();
        prologue.code().add(function.create(Op.JMP.code(), Operand.block(block)));
        divertBarePredecessors(block, prologue);
        prologue.addSuccessor(block);
        opening.set(prologue.id());
        function.blocks().add(function.blocks().indexOf(block), prologue);
    }

    /** Returns the last of them. */
    private MachineBlock divertBarePredecessors(MachineBlock from, MachineBlock to) {
        MachineBlock last = from;
        for (MachineBlock source : List.copyOf(from.predecessors())) {
            if (!isFramed(source)) {
                function.redirect(source, from, to);
                last = source;
            }
        }
        return last;
    }
}
