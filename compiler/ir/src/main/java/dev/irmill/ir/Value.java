package dev.irmill.ir;

/** Anything that can be an operand. */
public abstract sealed class Value permits Local, Constant, InlineAsm, MetadataValue {
    private final Type type;

    Value(Type type) {
        this.type = type;
    }

    public final Type type() {
        return type;
    }

    /** This value, or what has replaced it. Operands resolve themselves; a value kept in a side table needs this. */
    public final Value resolve() {
        return this instanceof Local local && local.replacement != null ? local.followReplacements() : this;
    }

    /** Whether this is an instruction with that opcode. */
    public final boolean is(Opcode opcode) {
        return this instanceof Instruction instruction && instruction.opcode() == opcode;
    }
}
