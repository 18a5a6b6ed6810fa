package dev.irmill.ir;

import org.jspecify.annotations.Nullable;

/**
 * The address of a global. It can be used before the function or variable that it names exists, which is all that a
 * reader needs for forward references.
 */
public final class Symbol extends Constant {
    @Nullable
    String name;

    @Nullable
    Global global;

    boolean hasBlockAddresses;

    /** A symbol that names nothing yet. It is numbered if it has no name. */
    public Symbol(PointerType type, @Nullable String name) {
        super(type);
        this.name = name;
    }

    public @Nullable String name() {
        return name;
    }

    public int addressSpace() {
        return ((PointerType) type()).addressSpace();
    }

    public boolean isBound() {
        return global != null;
    }

    /** What the symbol names. */
    public Global global() {
        if (global == null) {
            throw new IllegalStateException(this + " names nothing");
        }
        return global;
    }

    public @Nullable Function asFunction() {
        return global instanceof Function function ? function : null;
    }

    public @Nullable GlobalVariable asVariable() {
        return global instanceof GlobalVariable variable ? variable : null;
    }

    @Override
    public String toString() {
        return "@" + (name == null ? "<unnamed>" : Names.display(name));
    }
}
