package dev.irmill.x86.frame;

import static dev.irmill.x86.isa.Op.QUAD;
import static dev.irmill.x86.isa.Registers.RBP;
import static dev.irmill.x86.isa.Registers.RSP;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Function;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Types;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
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
        for (int i = needs.reservedRegisters() != 0 ? 0 : Math.max(0, code.size() - 1); i < code.size(); i++) {
            Op op = Op.of(function.opcode(code.get(i)));
            if (op == Op.RETURN || op == Op.TAIL_CALL || op == Op.ALLOCATE || keepsNothing(code.get(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean keepsNothing(int instruction) {
        int opcode = function.opcode(instruction);
        return Op.of(opcode) == Op.CALL && (opcode & Op.KEEPS_NOTHING) != 0;
    }

    private void lower(int instruction, boolean framed) {
        Op op = Op.of(function.opcode(instruction));
        if (op == Op.RETURN || op == Op.TAIL_CALL) {
            function.setCurrentLocation(function.location(instruction));
            if (framed) {
                epilogue();
            }
            leave(instruction, op);
        } else if (keepsNothing(instruction)) {
            function.setCurrentLocation(function.location(instruction));
            moveReserved(Op.STORE);
            out.add(instruction);
            moveReserved(Op.LOAD);
        } else if (op == Op.ALLOCATE) {
            function.setCurrentLocation(function.location(instruction));
            allocate(Operand.index(function.operand(instruction, 0)), function.operand(instruction, 1));
        } else {
            out.add(instruction);
        }
    }

    private void leave(int instruction, Op op) {
        Function source = function.source();
        if (op == Op.RETURN && source.attributes().function().find("fn_ret_thunk_extern", false) != null) {
            Types types = source.types();
            Symbol thunk = source.module().declare("__x86_return_thunk", types.function(types.voidType()));
            out.add(Op.JMP_TO.code(), function.reference(thunk, Memory.DIRECT));
            return;
        }
        int tracking = function.opcode(instruction) & Op.NO_TRACK;
        function.setOpcode(instruction, op == Op.RETURN ? Op.RETQ.code() : Op.JMP_TO.code() | tracking);
        out.add(instruction);
    }

    /** Stores or loads the frame's own pointers at the top of the outgoing arguments, where the stack pointer finds them. */
    private void moveReserved(Op move) {
        int offset = needs.outgoingSize();
        for (int rest = needs.reservedRegisters(); rest != 0; rest &= rest - 1) {
            int register = Integer.numberOfTrailingZeros(rest);
            long operand = move == Op.LOAD ? Sequence.def(register) : Sequence.use(register);
            offset -= FrameLayout.WORD;
            out.add(move.code(QUAD), operand, Memory.head(offset), Sequence.use(RSP), Operand.NONE);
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
            out.lea(needs.scratch(), RSP, -layout.extension());
            align(needs.scratch());
            if (!needs.hasFramePointer()) {
                defineFrame(needs.scratch(), layout.frameOffset());
            }
            probeDownTo(needs.scratch());
        } else if (layout.extension() > 0 && atEntry) {
            out.arithmetic(Op.SUB, RSP, layout.extension());
        } else if (layout.extension() > 0) {
            out.lea(RSP, RSP, -layout.extension());
        }
        if ((layout.extension() > 0 || layout.probes()) && !needs.hasFramePointer()) {
            defineFrame(RSP, layout.frameOffset());
        }
        if (!layout.probes()) {
            align(RSP);
        }
        if (needs.hasBasePointer()) {
            out.move(FrameNeeds.BASE_POINTER, RSP);
        }
        int save = Registers.storeOpcode(needs.savedVectorClass());
        layout.savedVectors().forEach((register, slot) -> out.add(save, Sequence.use(register), Operand.slot(slot)));
        described = true;
        savesDescribed = true;
    }

    private void align(int register) {
        if (needs.realignment() != 0) {
            out.arithmetic(Op.AND, register, -needs.realignment());
        }
    }

    /** Lowers the stack pointer to a register's value, touching each page on the way. */
    private void probeDownTo(int register) {
        long again = Operand.block(function.newBlock());
        out.add(Op.LABEL.code(), again);
        out.add(Op.TEST.code(QUAD), Sequence.use(RSP), Memory.head(0), Sequence.use(RSP), Operand.NONE);
        out.arithmetic(Op.SUB, RSP, needs.probeStep());
        out.add(Op.CMP.code(QUAD), Sequence.use(register), Sequence.use(RSP));
        out.add(Op.J.code(Op.LONG, Condition.A), again);
        out.move(RSP, register);
        out.add(Op.TEST.code(QUAD), Sequence.use(RSP), Memory.head(0), Sequence.use(RSP), Operand.NONE);
    }

    private void epilogue() {
        int restore = Registers.loadOpcode(needs.savedVectorClass());
        layout.savedVectors().forEach((register, slot) -> out.add(restore, Sequence.def(register), Operand.slot(slot)));
        int[] saved = layout.saved();
        int depth = layout.pushedBytes();
        if (needs.hasFramePointer()) {
            out.lea(RSP, RBP, layout.frameOffset() - depth);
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
            defineFrame(framed ? layout.frameRegister() : RSP, framed ? layout.frameOffset() : FrameLayout.WORD);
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
        if (needs.probeStep() > 0) {
            out.move(result, RSP);
            out.add(Op.SUB.code(QUAD), Sequence.def(result), Sequence.use(result), size);
            align(result);
            probeDownTo(result);
        } else {
            out.add(Op.SUB.code(QUAD), Sequence.def(RSP), Sequence.use(RSP), size);
            align(RSP);
        }
        out.lea(result, RSP, needs.outgoingSize());
    }
}
