package dev.irmill.it.search.write;

import dev.irmill.ir.Type;

/** Operations that give floating-point numbers, or vectors of them. */
final class FloatExpressions {
    private final Scope scope;

    FloatExpressions(Scope scope) {
        this.scope = scope;
    }

    Operand write(Type type, int depth) {
        Dice dice = scope.dice;
        Code code = scope.code;
        Operand left = scope.value(type, depth);
        return switch (dice.below(13)) {
            case 0 -> code.value(type, "fneg " + left);
            case 1, 2 ->
                code.call(type, "llvm." + dice.word("fabs fabs sqrt floor ceil trunc rint round roundeven"), left);
            case 3 -> code.call(type, "llvm.copysign", left, scope.conversions.withFirmBits(scope.operand(type, 0)));
            case 4 -> {
                // These may give either zero, and a quiet NaN for a signaling one.
                String names = scope.isLoose() ? "minnum maxnum minimumnum maximumnum" : "minimum maximum";
                yield code.call(type, "llvm." + dice.word(names), left, scope.operand(type, depth));
            }
            case 5 -> {
                String name = scope.isLoose() ? "llvm.fmuladd" : "llvm.fma";
                yield code.call(type, name, left, scope.operand(type, depth), scope.operand(type, 0));
            }
            case 6 -> {
                Operand right = scope.operand(type, depth);
                yield code.select(code.compare(dice.word("olt ogt ole oge ult ugt oeq"), left, right), left, right);
            }
            case 7 -> code.binary(dice.word("fsub fdiv") + flags(), scope.literal(type), left);
            default -> {
                boolean remainder = !scope.palette.isKernel && dice.oneIn(20);
                String operation = remainder ? "frem" : dice.word("fadd fadd fsub fmul fmul fdiv");
                yield code.binary(operation + flags(), left, scope.operand(type, depth));
            }
        };
    }

    private String flags() {
        return scope.isLoose() && scope.dice.oneIn(3) ? " " + scope.dice.word("nnan ninf nsz nsz") : "";
    }
}
