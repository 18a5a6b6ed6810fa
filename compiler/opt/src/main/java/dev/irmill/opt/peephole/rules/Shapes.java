package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts operands into the classes that the index tells apart: an instruction's operator, or a kind of constant. */
final class Shapes {
    private static final int OTHER = Operator.KEY_COUNT;
    private static final int ZERO = OTHER + 1;
    private static final int ONE = OTHER + 2;
    private static final int ALL_ONES = OTHER + 3;

    /** Both one and all ones. */
    private static final int TRUE = OTHER + 4;

    private static final int FALSE = OTHER + 5;
    private static final int NUMBER = OTHER + 6;
    static final int COUNT = OTHER + 7;

    /** A set of shapes of constants, with a bit for each. */
    static final int ANY_NUMBER = bit(ZERO) | bit(ONE) | bit(ALL_ONES) | bit(TRUE) | bit(FALSE) | bit(NUMBER);

    private Shapes() {}

    static int of(Value value) {
        if (value instanceof Instruction instruction) {
            return Operator.keyOf(instruction);
        }
        ConstantInt number = Forms.integer(value);
        if (number == null) {
            return value instanceof ConstantAggregate vector && isVectorOfNumbers(vector) ? NUMBER : OTHER;
        }
        if (number.isAllOnes()) {
            return number.width() == 1 ? TRUE : ALL_ONES;
        }
        if (number.isZero()) {
            return number.width() == 1 ? FALSE : ZERO;
        }
        return number.isOne() ? ONE : NUMBER;
    }

    private static boolean isVectorOfNumbers(ConstantAggregate constant) {
        List<Constant> lanes = constant.operands();
        for (int i = 0; i < lanes.size(); i++) {
            if (!(lanes.get(i) instanceof ConstantInt)) {
                return false;
            }
        }
        return constant.type().isVector();
    }

    /** The shapes that a pattern's constant can have. Any set but {@link #ANY_NUMBER} settles its value. */
    static int admittedBy(@Nullable Formula value) {
        if (value == null || value.primitive() != Formula.Primitive.LITERAL || Math.abs(value.number()) > 1) {
            return ANY_NUMBER;
        }
        return value.number() == 0 ? bit(ZERO) | bit(FALSE) : bit(TRUE) | bit(value.number() == 1 ? ONE : ALL_ONES);
    }

    /** The shapes that a pattern's constant can have, which for {@code true} and {@code false} is one. */
    static int admittedBy(Term.Numeral numeral) {
        int shapes = admittedBy(numeral.value());
        return numeral.isBoolean() ? shapes & (bit(TRUE) | bit(FALSE)) : shapes;
    }

    static boolean isIn(int shape, int set) {
        return shape > OTHER && (bit(shape) & set) != 0;
    }

    private static int bit(int shape) {
        return 1 << (shape - OTHER);
    }
}
