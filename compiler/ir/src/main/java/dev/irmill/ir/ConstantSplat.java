package dev.irmill.ir;

import java.util.List;

/** A vector with one value in every lane. That value is not zero, undef or poison, which have their own forms. */
public final class ConstantSplat extends Constant {
    private final Constant lane;

    ConstantSplat(VectorType type, Constant lane) {
        super(type);
        this.lane = lane;
    }

    @Override
    public Constant element(long index) {
        return lane;
    }

    @Override
    public List<Constant> operands() {
        return List.of(lane);
    }
}
