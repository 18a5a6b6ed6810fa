package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Instructions;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.opt.peephole.rules.Formula.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A rule's guard, taken apart into what depends on types, on constants, and on the values that flow in. */
record Guard(Formula onTypes, Formula onConstants, List<Formula> onValues) {
    private static final Formula ALWAYS = Formula.of(Primitive.EQUAL, Formula.literal(0), Formula.literal(0));

    static Guard of(Rule rule) {
        Formula onTypes = ALWAYS;
        Formula onConstants = ALWAYS;
        List<Formula> onValues = new ArrayList<>();
        for (Formula conjunct : conjuncts(rule.guard)) {
            if (asksAboutValues(conjunct)) {
                onValues.add(conjunct);
            } else if (readsConstants(conjunct)) {
                onConstants = Formula.of(Primitive.BOTH, onConstants, conjunct);
            } else {
                onTypes = Formula.of(Primitive.BOTH, onTypes, conjunct);
            }
        }
        return new Guard(onTypes, onConstants, onValues);
    }

    private static List<Formula> conjuncts(Formula formula) {
        if (formula == null) {
            return List.of();
        }
        if (formula.primitive() != Primitive.BOTH) {
            return List.of(formula);
        }
        return Stream.of(formula.arguments())
                .flatMap(part -> conjuncts(part).stream())
                .toList();
    }

    private static boolean asksAboutValues(Formula formula) {
        int ordinal = formula.primitive().ordinal();
        return (ordinal >= Primitive.ZEROS.ordinal() && ordinal <= Primitive.NOT_UNDEF.ordinal())
                || Stream.of(formula.arguments()).anyMatch(Guard::asksAboutValues);
    }

    private static boolean readsConstants(Formula formula) {
        return switch (formula.primitive()) {
            case SLOT -> true;
            case WIDTH, IS_CONSTANT, IS_SCALAR -> false;
            default -> Stream.of(formula.arguments()).anyMatch(Guard::readsConstants);
        };
    }

    boolean admitsTypes(Type[] typing) {
        Bindings bindings = new Bindings(null);
        for (int slot = 0; slot < typing.length; slot++) {
            bindings.set(slot, Instructions.phi(typing[slot]));
        }
        bindings.complete(typing.length);
        return bindings.holdsInEveryLane(onTypes);
    }

    /**
     * Whether an analysis could let the rule through when these very values flow in. Of poison any fact can be claimed,
     * but for not being poison; of undef, none.
     */
    boolean admits(Bindings inputs) {
        for (Formula conjunct : onValues) {
            boolean vacuous = conjunct.primitive() != Primitive.NOT_POISON && mentionsPoison(conjunct, inputs);
            if (!vacuous && !inputs.holds(conjunct)) {
                return false;
            }
        }
        return true;
    }

    private static boolean mentionsPoison(Formula formula, Bindings inputs) {
        if (formula.primitive() == Primitive.SLOT) {
            return inputs.get((int) formula.number()) instanceof Poison;
        }
        for (Formula argument : formula.arguments()) {
            if (mentionsPoison(argument, inputs)) {
                return true;
            }
        }
        return false;
    }
}
