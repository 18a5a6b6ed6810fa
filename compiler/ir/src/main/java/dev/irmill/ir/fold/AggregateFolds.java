package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.VectorType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes constant vectors, arrays and structs apart and puts them together. */
final class AggregateFolds {
    /** Gives one element, or null if it is not known. */
    @FunctionalInterface
    interface Elements {
        @Nullable
        Constant at(int index);
    }

    private AggregateFolds() {}

    /** The vector or aggregate with these elements; null if one is not known, or if there are too many. */
    static @Nullable Constant generate(Type type, Elements source) {
        if (type.isScalable() || Long.compareUnsigned(type.elementCount(), Lanes.MOST) > 0) {
            return null;
        }
        List<Constant> elements = new ArrayList<>();
        for (int i = 0; i < type.elementCount(); i++) {
            Constant element = source.at(i);
            if (element == null) {
                return null;
            }
            elements.add(element);
        }
        return Constants.aggregate(type, elements);
    }

    private static boolean mayMissEveryLane(Constant index, Type vector) {
        return index instanceof Poison || ((VectorType) vector).canBeOverrunBy(index.type());
    }

    static @Nullable Constant extractElement(Constant vector, Constant index) {
        Type type = vector.type();
        if (index.isUndefOrPoison()) {
            return mayMissEveryLane(index, type) ? type.scalar().poison() : vector.element(0);
        }
        if (index instanceof ConstantInt lane && !type.isScalable()) {
            boolean exists = IntegerFolds.isBelow(lane, type.elementCount());
            return exists ? vector.element(lane.unsigned()) : type.scalar().poison();
        }
        return vector.splatValue();
    }

    static @Nullable Constant insertElement(Constant vector, Constant element, Constant index) {
        Type type = vector.type();
        if (index.isUndefOrPoison()) {
            return mayMissEveryLane(index, type)
                    ? type.poison()
                    : insertElement(vector, element, index.type().zero());
        }
        if (vector.splatValue() == element) {
            return vector;
        }
        if (!(index instanceof ConstantInt lane) || type.isScalable()) {
            return null;
        }
        if (!IntegerFolds.isBelow(lane, type.elementCount())) {
            return type.poison();
        }
        return generate(type, i -> i == lane.unsigned() ? element : vector.element(i));
    }

    static @Nullable Constant shuffle(Type type, Constant first, Constant second, Constant mask) {
        if (mask.isUndefOrPoison()) {
            return type.poison();
        }
        if (mask.isZero()) {
            Constant lane = first.element(0);
            return lane == null ? null : Constants.splat(type, lane);
        }
        long length = first.type().elementCount();
        return generate(type, i -> {
            if (!(mask.element(i) instanceof ConstantInt from)) {
                return type.scalar().poison();
            }
            return from.unsigned() < length ? first.element(from.unsigned()) : second.element(from.unsigned() - length);
        });
    }

    static @Nullable Constant extractValue(Constant aggregate, List<Integer> path) {
        Constant part = aggregate;
        for (int i = 0; part != null && i < path.size(); i++) {
            part = part.element(path.get(i));
        }
        return part;
    }

    static @Nullable Constant insertValue(Constant aggregate, Constant element, List<Integer> path) {
        if (path.isEmpty()) {
            return element;
        }
        int index = path.get(0);
        Constant old = aggregate.element(index);
        Constant changed = old == null ? null : insertValue(old, element, path.subList(1, path.size()));
        return changed == null ? null : generate(aggregate.type(), i -> i == index ? changed : aggregate.element(i));
    }

    /** The constant with zero for whatever is undef or poison; null if an expression in it may be poison. */
    static @Nullable Constant freeze(Constant value) {
        if (value.isUndefOrPoison()) {
            return value.type().kind() == Type.Kind.TARGET ? null : value.type().zero();
        }
        if (value instanceof ConstantAggregate) {
            return generate(value.type(), i -> freeze(value.operands().get(i)));
        }
        if (value instanceof ConstantExpr expression && expression.flags() != 0) {
            return null;
        }
        for (Constant operand : value.operands()) {
            if (freeze(operand) != operand) {
                return null;
            }
        }
        return value;
    }

    /** Whether the value is made of numbers alone, with no address that only the linker knows. */
    static boolean isManifest(Constant value) {
        for (Constant operand : value.operands()) {
            if (!isManifest(operand)) {
                return false;
            }
        }
        return !(value instanceof Symbol);
    }
}
