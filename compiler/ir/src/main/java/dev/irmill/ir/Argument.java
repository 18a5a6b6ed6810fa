package dev.irmill.ir;

/** A function's parameter, as a value. */
public final class Argument extends Local {
    private final Function function;
    private final int index;

    Argument(Function function, Type type, int index) {
        super(type);
        this.function = function;
        this.index = index;
        this.id = index;
    }

    public Function function() {
        return function;
    }

    public int index() {
        return index;
    }

    public AttributeSet attributes() {
        return function.attributes().parameter(index);
    }
}
