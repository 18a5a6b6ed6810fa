package dev.irmill.ir;

import org.jspecify.annotations.Nullable;

/**
 * A value that belongs to one function.
 *
 * <p>It counts its uses by instructions that stand in a block, and does not list them. Replacing it leaves a forwarding
 * pointer, which each user follows the next time that it reads the operand.
 */
public abstract sealed class Local extends Value permits Argument, Instruction, ForwardReference {

    int uses;

    private @Nullable String name;

    Local(Type type) {
        super(type);
    }

    /** An index for side tables, below {@link Function#valueCount()}. An instruction has one once it is inserted. */
    public final int id() {
        return id;
    }

    /** Null for a numbered value. Names need not be unique: the printer makes them so. */
    public final @Nullable String name() {
        return name;
    }

    public final void setName(@Nullable String name) {
        this.name = name;
    }

    public final int useCount() {
        return uses;
    }

    public final boolean hasOneUse() {
        return uses == 1;
    }

    public final boolean isUnused() {
        return uses == 0;
    }

    /**
     * Makes every use of this value, present or future, a use of the other, in constant time. An instruction is also
     * erased. The replacement must therefore not be computed from this value: to wrap a value, copy it first.
     */
    public void replaceWith(Value other) {
        Value target = other.resolve();
        if (target == this || replacement != null) {
            throw new IllegalArgumentException("a value is replaced once, and not by itself");
        }
        if (target instanceof Local local) {
            local.uses += uses;
        }
        uses = 0;
        replacement = target;
    }
}
