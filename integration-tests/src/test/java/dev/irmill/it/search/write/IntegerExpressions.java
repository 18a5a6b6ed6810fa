package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import java.math.BigInteger;

/** Operations that give integers, or vectors of them. */
final class IntegerExpressions {
    private static final int ALL_NAN_CLASSES = 3;
    private static final int FLOAT_CLASSES = 1 << 10;

    private final Scope scope;

    IntegerExpressions(Scope scope) {
        this.scope = scope;
    }

    Operand write(Type type, int depth) {
        Dice dice = scope.dice;
        Code code = scope.code;
        if (type.scalarBits() == 1 && !dice.oneIn(4)) {
            return condition(type, depth);
        }
        Operand left = scope.value(type, depth);
        return switch (dice.below(16)) {
            case 0, 1, 2, 3 -> arithmetic(dice.word("add add sub mul"), left, scope.operand(type, depth));
            case 4, 5, 6 -> code.binary(dice.word("and or xor"), left, scope.operand(type, depth));
            case 7, 8 -> arithmetic(dice.word("shl lshr ashr"), left, shiftCount(type, depth));
            case 9 -> type.scalarBits() < 3 ? left : code.binary(dice.word("udiv sdiv urem srem"), left, divisor(type));
            case 10 -> code.binary("sub", scope.literal(type), left);
            case 11 -> {
                Operand test = condition(type.withScalar(scope.types.i1()), depth);
                yield code.binary(dice.word("add sub and or"), left, code.resize(dice.word("zext sext"), test, type));
            }
            case 12 -> countBits(left);
            case 13 -> checked(left, scope.operand(type, depth));
            default -> intrinsic(left, depth);
        };
    }

    private Operand arithmetic(String operation, Operand left, Operand right) {
        String flags = "";
        if (scope.isLoose() && scope.dice.oneIn(3)) {
            flags = " " + (operation.endsWith("shr") ? "exact" : scope.dice.word("nsw nuw"));
        }
        return scope.code.binary(operation + flags, left, right);
    }

    private Operand shiftCount(Type type, int depth) {
        Dice dice = scope.dice;
        int width = type.scalarBits();
        if (width == 1 || dice.oneIn(2)) {
            return type.isVector() && dice.oneIn(3)
                    ? Literals.of(type, lane -> Integer.toString(dice.below(width)))
                    : Literals.integer(type, dice.oneIn(5) ? width - 1 : dice.below(width));
        }
        if (type.isVector() && dice.oneIn(3)) {
            return scope.code.splat(shiftCount(type.scalar(), depth), type);
        }
        Operand count = scope.value(type, depth - 1);
        boolean masks = Integer.bitCount(width) == 1;
        return scope.code.binary(masks ? "and" : "urem", count, masks ? width - 1 : width);
    }

    /** Neither 0 nor -1. */
    private Operand divisor(Type type) {
        if (scope.dice.oneIn(3)) {
            Operand any = scope.firm(type, 0);
            Operand even = scope.code.binary("and", any, scope.dice.number(-2, -2, 254, 6));
            return scope.code.binary("or", even, 2);
        }
        return type.isVector() && scope.dice.oneIn(3)
                ? Literals.of(type, lane -> constantDivisor(type.scalar()).name())
                : constantDivisor(type);
    }

    private Operand constantDivisor(Type type) {
        BigInteger ones = BigInteger.ONE.shiftLeft(type.scalarBits()).subtract(BigInteger.ONE);
        BigInteger number = scope.palette.literals.number(type.scalarBits()).and(ones);
        return number.signum() == 0 || number.equals(ones) ? Literals.integer(type, 3) : Literals.integer(type, number);
    }

    private Operand countBits(Operand operand) {
        Type type = operand.type();
        String name = scope.dice.word("ctpop ctlz cttz abs bitreverse bswap");
        if (name.equals("bswap") && type.scalarBits() % Short.SIZE != 0) {
            return scope.code.binary("xor", operand, -1);
        }
        boolean poisons = scope.isLoose() && scope.dice.oneIn(2);
        return name.endsWith("z") || name.equals("abs")
                ? scope.code.call(type, "llvm." + name, operand, "i1 " + poisons)
                : scope.code.call(type, "llvm." + name, operand);
    }

    private Operand checked(Operand left, Operand right) {
        Code code = scope.code;
        Type type = left.type();
        Type flag = type.withScalar(scope.types.i1());
        String name = "llvm." + scope.dice.word("sadd uadd ssub usub smul umul") + ".with.overflow";
        Operand pair = code.call(scope.types.struct(type, flag), name, left, right);
        Operand result = code.value(type, "extractvalue " + pair + ", 0");
        Operand overflows = scope.remember(code.value(flag, "extractvalue " + pair + ", 1"));
        return scope.dice.oneIn(4) ? result : code.select(overflows, scope.operand(type, 0), result);
    }

    private Operand intrinsic(Operand left, int depth) {
        Dice dice = scope.dice;
        Type type = left.type();
        Operand right = scope.operand(type, depth);
        if (dice.oneIn(4)) {
            Operand low = dice.oneIn(2) ? left : right;
            return scope.code.call(type, "llvm." + dice.word("fshl fshr"), left, low, scope.operand(type, 0));
        }
        if (dice.oneIn(12)) {
            return scope.code.call(type, "llvm." + dice.word("sshl ushl") + ".sat", left, shiftCount(type, depth));
        }
        boolean threeWay = type.scalarBits() > 1 && dice.oneIn(10);
        String names = threeWay ? "scmp ucmp" : "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat";
        return scope.code.call(type, "llvm." + dice.word(names), left, right);
    }

    /** An {@code i1}, or a vector of them. */
    Operand condition(Type type, int depth) {
        Dice dice = scope.dice;
        Code code = scope.code;
        if (depth > 0 && dice.oneIn(4)) {
            Operand left = condition(type, depth - 1);
            Operand right = dice.oneIn(4) ? scope.value(type, 0) : condition(type, depth - 1);
            return switch (dice.below(4)) {
                case 0 -> code.select(left, right, Literals.integer(type, 0));
                case 1 -> code.select(left, Literals.integer(type, 1), right);
                default -> code.binary(dice.word("and or xor"), left, right);
            };
        }
        Type compared = scope.palette.like(type);
        Operand left = scope.value(compared, depth - 1);
        if (compared.scalar().isInt()) {
            String predicate = dice.word("eq ne ult ule ugt uge slt sle sgt sge");
            return scope.remember(code.compare(predicate, left, scope.operand(compared, depth - 1)));
        }
        if (dice.oneIn(6)) {
            int classes = (dice.below(FLOAT_CLASSES) & ~ALL_NAN_CLASSES) | dice.number(0, ALL_NAN_CLASSES);
            return code.call(type, "llvm.is.fpclass", left, "i32 " + classes);
        }
        String predicate = dice.word("oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno");
        return scope.remember(code.compare(predicate, left, scope.operand(compared, depth - 1)));
    }
}
