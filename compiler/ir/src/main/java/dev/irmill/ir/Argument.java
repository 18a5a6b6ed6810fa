package dev.irmill.ir;

import org.jspecify.annotations.Nullable;

/** A function's parameter, as a value. */
public final class Argument extends Local {
    private final Function function;
    private final int index;

    /** Set if the argument is a piece of a declared parameter, so that the function's attributes are not its own. */
    @Nullable
    AttributeSet pieceAttributes;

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
        return pieceAttributes != null ? pieceAttributes : function.attributes().parameter(index);
    }
}
