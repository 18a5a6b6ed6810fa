package dev.irmill.ir;

/** Any bits, chosen anew at each use. */
public final class Undef extends Constant {
    Undef(Type type) {
        super(type);
    }

    @Override
    public Constant element(long index) {
        return type().elementAt(index).undef();
    }
}
