package dev.irmill.ir;

import java.util.List;
import java.util.StringJoiner;

/** The signature of a function. */
public final class FunctionType extends Type {
    private final Type result;
    private final List<Type> parameters;
    private final boolean varArgs;

    FunctionType(Types types, Type result, List<Type> parameters, boolean varArgs) {
        super(types, Kind.FUNCTION);
        this.result = result;
        this.parameters = parameters;
        this.varArgs = varArgs;
    }

    public Type result() {
        return result;
    }

    public List<Type> parameters() {
        return parameters;
    }

    public boolean isVarArgs() {
        return varArgs;
    }

    @Override
    public String toString() {
        StringJoiner list = new StringJoiner(", ", " (", ")");
        parameters.forEach(parameter -> list.add(parameter.toString()));
        if (varArgs) {
            list.add("...");
        }
        return result.toString() + list;
    }
}
