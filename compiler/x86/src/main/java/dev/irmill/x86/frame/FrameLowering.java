package dev.irmill.x86.frame;

import static dev.irmill.x86.isa.Op.QUAD;
import static dev.irmill.x86.isa.Registers.R11;
import static dev.irmill.x86.isa.Registers.RBP;
import static dev.irmill.x86.isa.Registers.RSP;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Sequence;

/**
 * Writes prologues, epilogues and dynamic allocations, with the unwind steps that keep the caller's frame findable at
 * every instruction. It runs on the final order of the blocks, because unwind state runs through the code in that
 * order.
 */
public final class FrameLowering {
    private final MachineFunction function;
    private final FrameLayout layout;
    private final FrameNeeds needs;
    private Sequence out;

    /** Whether the unwind table, at the end of what is written so far, finds the frame as the body has it. */
    private boolean described;

    /** Whether the table, at that point, says that registers are saved. */
    private boolean savesDescribed;

    private FrameLowering(MachineFunction function, FrameLayout layout) {
        this.function = function;
        this.layout = layout;
        needs = layout.needs();
        out = new Sequence(function, 0);
    }

    /** Lowers, and with {@code shrinkWrap} leaves the paths that need no frame without one. */
    public static void run(MachineFunction function, FrameLayout layout, boolean shrinkWrap) {
        new FrameLowering(function, layout).lower(new ShrinkWrap(function, layout, shrinkWrap));
    }

    private void lower(ShrinkWrap wrap) {
        for (MachineBlock block : function.blocks()) {
            IntList code = block.code();
            boolean framed = wrap.isFramed(block);
            boolean opens = wrap.opensFrame(block);
            boolean framedOnEntry = framed && !opens;
            if (!opens && isDescribed(framedOnEntry) && !touchesStack(code)) {
                continue;
            }
            out = new Sequence(function, code.size() + 8);
            if (!isDescribed(framedOnEntry)) {
                describe(framedOnEntry);
            }
            if (opens) {
                function.setCurrentLocation(null);
                prologue(block == function.blocks().get(0));
            }
            for (int i = 0; i < code.size(); i++) {
                lower(code.get(i), framed);
            }
            block.setCode(out.code());
        }
    }

    private boolean touchesStack(IntList code) {
        for (int i = needs.hasFramePointer() ? 0 : Math.max(0, code.size() - 1); i < code.size(); i++) {
            Op op = Op.of(function.opcode(code.get(i)));
            if (op == Op.RETURN || op == Op.TAIL_CALL || op == Op.ALLOCATE) {
                return true;
            }
        }
        return false;
    }

    private void lower(int instruction, boolean framed) {
        Op op = Op.of(function.opcode(instruction));
        if (op == Op.RETURN || op == Op.TAIL_CALL) {
            function.setCurrentLocation(function.location(instruction));
            if (framed) {
                epilogue();
            }
            function.setOpcode(instruction, op == Op.RETURN ? Op.RETQ.code() : Op.JMP_TO.code());
            out.add(instruction);
        } else if (op == Op.ALLOCATE) {
            function.setCurrentLocation(function.location(instruction));
            allocate(Operand.index(function.operand(instruction, 0)), function.operand(instruction, 1));
        } else {
            out.add(instruction);
        }
    }

    /** Anywhere but at the entry, the flags may be live. */
    private void prologue(boolean atEntry) {
        int depth = FrameLayout.WORD;
        for (int register : layout.saved()) {
            out.add(Op.PUSH.code(QUAD), Sequence.use(register));
            depth += FrameLayout.WORD;
            boolean first = depth == 2 * FrameLayout.WORD;
            if (first || !needs.hasFramePointer()) {
                defineFrame(RSP, depth);
            }
            out.add(Op.CFI_SAVED.code(), Operand.immediate(register), Operand.immediate(-depth));
            if (first && needs.hasFramePointer()) {
                out.move(RBP, RSP);
                defineFrame(RBP, depth);
            }
        }
        if (layout.probes()) {
            out.lea(R11, RSP, -layout.extension());
            if (!needs.hasFramePointer()) {
                defineFrame(R11, layout.baseOffset());
            }
            probeDownTo(R11);
        } else if (layout.extension() > 0 && atEntry) {
            out.arithmetic(Op.SUB, RSP, layout.extension());
        } else if (layout.extension() > 0) {
            out.lea(RSP, RSP, -layout.extension());
        }
        if (layout.extension() > 0 && !needs.hasFramePointer()) {
            defineFrame(RSP, layout.baseOffset());
        }
        alignStack();
        described = true;
        savesDescribed = true;
    }

    private void alignStack() {
        if (needs.outgoingAlignment() > FrameNeeds.STACK_ALIGNMENT) {
            out.arithmetic(Op.AND, RSP, -needs.outgoingAlignment());
        }
    }

    /** Lowers the stack pointer to a register's value, touching each page on the way. */
    private void probeDownTo(int register) {
        long again = Operand.block(function.newBlock());
        out.add(Op.LABEL.code(), again);
        out.add(Op.TEST.code(QUAD), Sequence.use(RSP), Memory.head(0), Sequence.use(RSP), Operand.NONE);
        out.arithmetic(Op.SUB, RSP, FrameLayout.PAGE);
        out.add(Op.CMP.code(QUAD), Sequence.use(register), Sequence.use(RSP));
        out.add(Op.J.code(Op.LONG, Condition.A), again);
        out.move(RSP, register);
        out.add(Op.TEST.code(QUAD), Sequence.use(RSP), Memory.head(0), Sequence.use(RSP), Operand.NONE);
    }

    private void epilogue() {
        int[] saved = layout.saved();
        int depth = layout.pushedBytes();
        if (needs.hasFramePointer()) {
            out.lea(RSP, RBP, layout.baseOffset() - depth);
        } else if (layout.extension() > 0) {
            out.arithmetic(Op.ADD, RSP, layout.extension());
            defineFrame(RSP, depth);
        }
        for (int i = saved.length - 1; i >= 0; i--) {
            out.add(Op.POP.code(QUAD), Sequence.def(saved[i]));
            depth -= FrameLayout.WORD;
            if (i == 0 || !needs.hasFramePointer()) {
                defineFrame(RSP, depth);
            }
        }
        // The saved values stay in the red zone, so the rules for them hold up to the return.
        described = false;
    }

    /** Restates the unwind state, for a block that does not follow from the one before it. */
    private void describe(boolean framed) {
        if (described != framed && layout.size() > 0) {
            defineFrame(framed ? layout.baseRegister() : RSP, framed ? layout.baseOffset() : FrameLayout.WORD);
        }
        int[] saved = layout.saved();
        for (int i = 0; i < saved.length && savesDescribed != framed; i++) {
            long offset = Operand.immediate(-(i + 2L) * FrameLayout.WORD);
            out.add((framed ? Op.CFI_SAVED : Op.CFI_RESTORED).code(), Operand.immediate(saved[i]), offset);
        }
        described = framed;
        savesDescribed = framed;
    }

    private boolean isDescribed(boolean framed) {
        return described == framed && savesDescribed == framed;
    }

    private void defineFrame(int register, int offset) {
        out.add(Op.CFI_FRAME.code(), Operand.immediate(register), Operand.immediate(offset));
    }

    private void allocate(int result, long size) {
        if (needs.probes()) {
            out.move(result, RSP);
            out.add(Op.SUB.code(QUAD), Sequence.def(result), Sequence.use(result), size);
            probeDownTo(result);
        } else {
            out.add(Op.SUB.code(QUAD), Sequence.def(RSP), Sequence.use(RSP), size);
        }
        out.lea(result, RSP, needs.outgoingSize());
        alignStack();
    }
}
