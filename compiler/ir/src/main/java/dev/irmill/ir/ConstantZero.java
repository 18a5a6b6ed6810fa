package dev.irmill.ir;

/** All bits clear, in a type that is not a number: {@code null}, {@code zeroinitializer} or {@code none}. */
public final class ConstantZero extends Constant {
    ConstantZero(Type type) {
        super(type);
    }

    @Override
    public boolean isZero() {
        return true;
    }

    @Override
    public Constant element(long index) {
        return type().elementAt(index).zero();
    }
}
