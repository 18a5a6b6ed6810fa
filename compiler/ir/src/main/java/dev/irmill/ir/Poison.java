package dev.irmill.ir;

/** The result of an operation whose promise was broken. It spreads to what is computed from it. */
public final class Poison extends Constant {
    Poison(Type type) {
        super(type);
    }

    @Override
    public Constant element(long index) {
        return type().elementAt(index).poison();
    }
}
