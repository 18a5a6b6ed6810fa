package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.ValueFacts;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The values that a pattern matched, and the evaluation of guards and constants on them, a lane at a time. */
final class Bindings {
    static final int MAX_SLOTS = 32;

    private final Value[] values = new Value[MAX_SLOTS];
    private final ValueFacts facts;
    private int lanes;
    private int lane;
    private boolean wide;

    Bindings(ValueFacts facts) {
        this.facts = facts;
    }

    Value get(int slot) {
        return values[slot];
    }

    void set(int slot, Value value) {
        values[slot] = value;
    }

    /** Ends a match of so many slots. Formulas are evaluated once, unless a constant's lanes differ. */
    void complete(int slotCount) {
        lanes = 1;
        wide = false;
        for (int slot = 0; slot < slotCount; slot++) {
            Value value = values[slot];
            wide |= value.type().scalarBits() > Long.SIZE;
            if (value instanceof ConstantAggregate && value.type().isVector()) {
                lanes = (int) value.type().elementCount();
            }
        }
    }

    boolean holdsInEveryLane(Formula guard) {
        for (lane = 0; lane < lanes; lane++) {
            if (!holds(guard)) {
                return false;
            }
        }
        return true;
    }

    Constant constant(Formula formula, Type type) {
        IntType scalar = (IntType) type.scalar();
        lane = 0;
        if (lanes == 1 || !type.isVector()) {
            return Constants.splat(type, constantInLane(formula, scalar));
        }
        List<Constant> elements = new ArrayList<>(lanes);
        for (; lane < lanes; lane++) {
            elements.add(constantInLane(formula, scalar));
        }
        return Constants.aggregate(type, elements);
    }

    private ConstantInt constantInLane(Formula formula, IntType type) {
        if (wide) {
            return type.constant(WideArithmetic.evaluate(formula, type.width(), this));
        }
        return type.constant(NarrowArithmetic.evaluate(formula, type.width(), this));
    }

    /** The current lane of the constant in a slot. */
    ConstantInt number(int slot) {
        Constant constant = (Constant) values[slot];
        return (ConstantInt) Objects.requireNonNull(constant.type().isVector() ? constant.element(lane) : constant);
    }

    int width(int slot) {
        return values[slot].type().scalarBits();
    }

    /** The width of a formula's own type, or else the given one. */
    int widthOf(Formula formula, int otherwise) {
        return formula.typeSlot() == Term.NO_SLOT ? otherwise : width(formula.typeSlot());
    }

    /** The facts of the value that a formula's first argument names. */
    IntFacts factsOf(Formula formula) {
        return facts.of(values[formula.slotAt(0)]);
    }

    boolean holds(Formula test) {
        return switch (test.primitive()) {
            case EITHER -> holds(test.argument(0)) || holds(test.argument(1));
            case BOTH -> holds(test.argument(0)) && holds(test.argument(1));
            case NOT -> !holds(test.argument(0));
            case EQUAL -> compare(test, false) == 0;
            case NOT_EQUAL -> compare(test, false) != 0;
            case BELOW -> compare(test, false) < 0;
            case AT_MOST -> compare(test, false) <= 0;
            case ABOVE -> compare(test, false) > 0;
            case AT_LEAST -> compare(test, false) >= 0;
            case LESS -> compare(test, true) < 0;
            case LESS_OR_EQUAL -> compare(test, true) <= 0;
            case GREATER -> compare(test, true) > 0;
            case GREATER_OR_EQUAL -> compare(test, true) >= 0;
            default -> holdsOfValue(test, values[test.slotAt(0)]);
        };
    }

    private boolean holdsOfValue(Formula test, Value value) {
        return switch (test.primitive()) {
            case NON_NEGATIVE -> facts.of(value).isNonNegative();
            case NEGATIVE -> facts.of(value).isNegative();
            case NON_ZERO -> facts.isNonZero(value);
            case ONE_BIT -> facts.isPowerOfTwo(value, false);
            case AT_MOST_ONE_BIT -> facts.isPowerOfTwo(value, true);
            case DISJOINT -> facts.areDisjoint(value, values[test.slotAt(1)]);
            case NOT_POISON -> Definedness.isNeverPoison(value);
            case NOT_UNDEF -> Definedness.isNeverUndef(value);
            case IS_CONSTANT -> value instanceof Constant;
            case IS_SCALAR -> !value.type().isVector();
            default -> throw new IllegalStateException(test.primitive() + " is no test");
        };
    }

    private int compare(Formula test, boolean signed) {
        int width = widthOf(test, Long.SIZE);
        if (wide) {
            BigInteger left = WideArithmetic.evaluate(test.argument(0), width, this);
            BigInteger right = WideArithmetic.evaluate(test.argument(1), width, this);
            return signed
                    ? WideArithmetic.signed(left, width).compareTo(WideArithmetic.signed(right, width))
                    : left.compareTo(right);
        }
        long left = NarrowArithmetic.evaluate(test.argument(0), width, this);
        long right = NarrowArithmetic.evaluate(test.argument(1), width, this);
        return signed
                ? Long.compare(Bits.signExtend(left, width), Bits.signExtend(right, width))
                : Long.compareUnsigned(left, right);
    }
}
