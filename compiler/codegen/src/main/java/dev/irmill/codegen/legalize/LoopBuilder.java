package dev.irmill.codegen.legalize;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;

/** Puts a loop of one block, which runs at least once, before an instruction. */
final class LoopBuilder {
    private final Emitter emit;
    private final Instruction following;
    private final Block head;
    private final Block body = new Block(null);
    private final Block tail;

    /** Leaves the emitter in the loop's body. */
    LoopBuilder(Emitter emit, Instruction following) {
        this.emit = emit;
        this.following = following;
        head = following.block();
        tail = CfgEdits.splitBefore(following);
        body.placeAfter(head);
        head.terminator().setSuccessor(0, body);
        emit.builder.atEnd(body);
    }

    /** A variable of the loop. All are made before the body's other instructions. */
    Instruction variable(Value initial) {
        Instruction phi = emit.builder.phi(initial.type());
        phi.addIncoming(initial, head);
        return phi;
    }

    void update(Instruction variable, Value next) {
        variable.addIncoming(next, body);
    }

    /** Skips the loop unless a condition, computed before it, holds. Its values cannot be used after it then. */
    void enterOnlyIf(Value condition) {
        head.terminator().erase();
        head.append(Instructions.condBr(condition, body, tail));
    }

    /** Ends the body, and leaves the emitter after the loop. */
    void repeatWhile(Value condition) {
        emit.builder.condBr(condition, body, tail);
        emit.before(following);
    }
}
