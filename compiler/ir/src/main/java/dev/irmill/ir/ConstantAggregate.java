package dev.irmill.ir;

import java.util.List;

/** A struct, array or vector given element by element, when no shorter form describes it. */
public final class ConstantAggregate extends Constant {
    private final List<Constant> elements;

    ConstantAggregate(Type type, List<Constant> elements) {
        super(type);
        this.elements = elements;
    }

    @Override
    public Constant element(long index) {
        return elements.get(Math.toIntExact(index));
    }

    @Override
    public List<Constant> operands() {
        return elements;
    }
}
