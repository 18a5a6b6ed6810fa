package dev.irmill.ir;

/** Stands for a value that is used before it is made, until {@link #replaceWith} names the real one. */
public final class ForwardReference extends Local {
    public ForwardReference(Type type) {
        super(type);
    }
}
