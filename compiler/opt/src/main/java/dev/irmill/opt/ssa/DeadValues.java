package dev.irmill.opt.ssa;

import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import java.util.ArrayDeque;
import java.util.Deque;

/** Cleans up behind an edit that took a use away. */
public final class DeadValues {
    private DeadValues() {}

    /** Erases a value if it is an unused instruction without effects, and then whatever only it kept alive. */
    public static void eraseIfDead(Value value) {
        if (!isDead(value)) {
            return;
        }
        Deque<Instruction> work = new ArrayDeque<>(4);
        work.push((Instruction) value);
        while (!work.isEmpty()) {
            Instruction dead = work.pop();
            if (dead.isErased()) {
                continue;
            }
            dead.erase();
            for (int i = 0; i < dead.operandCount(); i++) {
                if (isDead(dead.operand(i))) {
                    work.push((Instruction) dead.operand(i));
                }
            }
        }
    }

    private static boolean isDead(Value value) {
        return value instanceof Instruction instruction
                && !instruction.isErased()
                && Effects.isTriviallyDead(instruction);
    }
}
