package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All attributes of a function or a call. The list of parameters' sets stops after the last that is not empty. */
public record Attributes(AttributeSet function, AttributeSet result, List<AttributeSet> parameters) {
    public static final Attributes EMPTY = new Attributes(AttributeSet.EMPTY, AttributeSet.EMPTY, List.of());

    public Attributes {
        int count = parameters.size();
        while (count > 0 && parameters.get(count - 1).isEmpty()) {
            count--;
        }
        parameters = List.copyOf(count == parameters.size() ? parameters : parameters.subList(0, count));
    }

    public AttributeSet parameter(int index) {
        return index < parameters.size() ? parameters.get(index) : AttributeSet.EMPTY;
    }

    public Attributes withFunction(AttributeSet set) {
        return new Attributes(set, result, parameters);
    }

    public Attributes withResult(AttributeSet set) {
        return new Attributes(function, set, parameters);
    }

    public Attributes withParameter(int index, AttributeSet set) {
        List<AttributeSet> changed = new ArrayList<>(parameters);
        while (changed.size() <= index) {
            changed.add(AttributeSet.EMPTY);
        }
        changed.set(index, set);
        return new Attributes(function, result, changed);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attributes that
                && function.equals(that.function)
                && result.equals(that.result)
                && parameters.equals(that.parameters);
    }

    @Override
    public int hashCode() {
        int hash = function.hashCode();
        hash = 31 * hash + result.hashCode();
        return 31 * hash + parameters.hashCode();
    }
}
