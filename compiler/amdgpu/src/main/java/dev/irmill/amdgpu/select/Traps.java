package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;

/**
 * Ends a launch with an error. A wave of gfx11 that runs with privileges, as the driver may have it, takes
 * {@code s_trap 2} for a nop. It then does what the trap handler would: it reports an abort of its queue, and halts.
 */
final class Traps {
    private static final int TRAP = 2;
    private static final int DEBUG_TRAP = 3;
    private static final int GET_DOORBELL = 0x80;
    private static final int INTERRUPT = 1;
    private static final int DOORBELL_MASK = 0x3ff;
    private static final int QUEUE_ABORT = 0x400;

    private Traps() {}

    static void abort(Emitter emit) {
        emit.append(Op.S_TRAP, word(TRAP));
        if (emit.generation() == Generation.RDNA3) {
            long doorbell = emit.here(Op.S_SENDMSG_RTN_B32, word(GET_DOORBELL));
            long queue = emit.here(Op.S_AND_B32, doorbell, word(DOORBELL_MASK));
            emit.append(Op.S_OR_B32, Operands.written(Operands.M0), queue, word(QUEUE_ABORT));
            emit.append(Op.S_SENDMSG, word(INTERRUPT));
        }
        emit.append(Op.HALT);
    }

    /** Stops in a debugger if there is one, and goes on. */
    static void pause(Emitter emit) {
        emit.append(Op.S_TRAP, word(DEBUG_TRAP));
    }
}
