package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import java.util.function.IntUnaryOperator;

/** Operations that move the lanes of vectors and the fields of aggregates. */
final class CompoundExpressions {
    private static final int MOST_LANES_BUILT = 8;

    private final Scope scope;

    CompoundExpressions(Scope scope) {
        this.scope = scope;
    }

    Operand aggregate(Type type, int depth) {
        boolean anew = scope.dice.oneIn(2);
        Operand result = anew ? new Operand(type, "poison") : scope.value(type, depth);
        for (int i = 0; i < type.elementCount(); i++) {
            if (anew ? !(scope.isLoose() && scope.dice.oneIn(4)) : scope.dice.oneIn(2)) {
                Operand field = scope.value(type.elementAt(i), depth - 1);
                result = scope.code.value(type, "insertvalue " + result + ", " + field + ", " + i);
            }
        }
        return result;
    }

    Operand vector(Type type, int depth) {
        Dice dice = scope.dice;
        int length = (int) type.elementCount();
        return switch (dice.below(8)) {
            case 0 -> length <= MOST_LANES_BUILT ? laneByLane(type) : scope.literal(type);
            case 1 -> {
                Operand lane = dice.oneIn(2)
                        ? Literals.integer(scope.types.i32(), dice.below(length))
                        : scope.code.binary("urem", scope.firm(scope.types.i32(), 0), length);
                yield insert(scope.value(type, depth), scope.value(type.scalar(), depth), lane);
            }
            case 2 -> withoutLooseLanes(type, depth);
            default -> {
                Type source = dice.oneIn(3) ? scope.types.vector(type.scalar(), nearLength(length)) : type;
                yield shuffle(scope, scope.value(source, depth), scope.operand(source, depth), length);
            }
        };
    }

    private int nearLength(int length) {
        return Math.max(1, scope.dice.number(length / 2, length + 1, length <= Short.SIZE ? 2 * length : length));
    }

    private Operand insert(Operand vector, Operand lane, Operand index) {
        return scope.code.value(vector.type(), "insertelement " + vector + ", " + lane + ", " + index);
    }

    private Operand laneByLane(Type type) {
        Operand result = new Operand(type, "poison");
        for (int i = 0; i < type.elementCount(); i++) {
            if (!scope.isLoose() || !scope.dice.oneIn(4)) {
                result = insert(result, scope.value(type.scalar(), 0), Literals.integer(scope.types.i32(), i));
            }
        }
        return result;
    }

    /** Poisons some lanes of a vector, computes with it, and then takes those lanes from another. */
    private Operand withoutLooseLanes(Type type, int depth) {
        Code code = scope.code;
        int length = (int) type.elementCount();
        long poisoned = scope.dice.random.nextLong();
        Operand holed = shuffle(
                code,
                scope.value(type, depth),
                new Operand(type, "poison"),
                length,
                lane -> (poisoned >> lane & 1) != 0 ? -1 : lane);
        String operation = scope.dice.word(type.scalar().isInt() ? "add sub mul and or xor" : "fadd fmul fsub");
        Operand computed = code.binary(operation, holed, scope.operand(type, 0));
        Operand other = scope.operand(type, depth);
        if (scope.dice.oneIn(2)) {
            return shuffle(code, computed, other, length, lane -> (poisoned >> lane & 1) != 0 ? length + lane : lane);
        }
        Operand mask = Literals.of(type.withScalar(scope.types.i1()), lane -> Long.toString(poisoned >> lane & 1));
        return code.select(mask, other, computed);
    }

    /** A shuffle by one of the usual kinds of mask, or by none. */
    static Operand shuffle(Scope scope, Operand first, Operand second, int length) {
        Dice dice = scope.dice;
        int lanes = (int) first.type().elementCount();
        int start = dice.below(lanes);
        int group = dice.number(1, 2, 4);
        IntUnaryOperator source = switch (dice.below(10)) {
            case 0 -> lane -> start;
            case 1 -> lane -> lane;
            case 2 -> lane -> lane + start;
            case 3 -> lane -> length - 1 - lane;
            case 4 -> lane -> lane + dice.number(0, lanes);
            case 5 -> lane -> lane / 2 + lane % 2 * lanes + start / 2;
            case 6 -> lane -> 2 * lane + start % 2;
            case 7 -> lane -> lane ^ group;
            case 8 -> lane -> dice.below(lanes);
            default -> lane -> dice.below(2 * lanes);
        };
        boolean holes = scope.isLoose() && dice.oneIn(2);
        return shuffle(
                scope.code,
                first,
                second,
                length,
                lane -> holes && dice.oneIn(4) ? -1 : source.applyAsInt(lane) % (2 * lanes));
    }

    private static Operand shuffle(Code code, Operand first, Operand second, int length, IntUnaryOperator source) {
        Type type = first.type().types().vector(first.type().scalar(), length);
        Operand mask = Literals.of(type.withScalar(type.types().i32()), lane -> {
            int chosen = source.applyAsInt(lane);
            return chosen < 0 ? "poison" : Integer.toString(chosen);
        });
        return code.value(type, "shufflevector " + first + ", " + second + ", " + mask);
    }
}
