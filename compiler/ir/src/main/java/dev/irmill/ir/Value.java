package dev.irmill.ir;

import org.jspecify.annotations.Nullable;

/** Anything that can be an operand. */
public abstract sealed class Value permits Local, Constant, InlineAsm, MetadataValue {
    private final Type type;

    // Only a local is ever replaced or numbered. The fields are here so that walks need not test each operand's class.
    @Nullable
    Value replacement;

    int id = -1;

    Value(Type type) {
        this.type = type;
    }

    public final Type type() {
        return type;
    }

    /** This value, or what has replaced it. Operands resolve themselves; a value kept in a side table needs this. */
    public final Value resolve() {
        return replacement == null ? this : followReplacements();
    }

    private Value followReplacements() {
        Value last = this;
        while (last.replacement != null) {
            last = last.replacement;
        }
        Value step = this;
        while (step.replacement != null) {
            Value following = step.replacement;
            step.replacement = last;
            step = following;
        }
        return last;
    }

    /** Whether this is an instruction with that opcode. */
    public final boolean is(Opcode opcode) {
        return this instanceof Instruction instruction && instruction.opcode() == opcode;
    }
}
