package dev.irmill.prove.rules;

import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.peephole.rules.Formula;
import dev.irmill.prove.semantics.IntegerIntrinsics;
import dev.irmill.prove.semantics.Integers;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A rule's guard and constants as expressions. What an analysis answers is an unknown, of which only this is assumed:
 * that it is true of the value. So a rule is proved for sharp and blunt analyses alike.
 */
final class Formulas {
    private static final int NO_SLOT = -1;

    private final Pool pool;
    private final List<Value> slots;
    private final IntFunction<Input> inputs;
    private final Set<Expr> assumptions = new LinkedHashSet<>();

    Formulas(Pool pool, List<Value> slots, IntFunction<Input> inputs) {
        this.pool = pool;
        this.slots = slots;
        this.inputs = inputs;
    }

    /** That the analyses' answers so far are true. */
    Expr assumptions() {
        return pool.all(assumptions);
    }

    private int widthOf(int slot) {
        return slots.get(slot).type().scalarBits();
    }

    private int widthOf(Formula formula, int otherwise) {
        return formula.typeSlot() == NO_SLOT ? otherwise : widthOf(formula.typeSlot());
    }

    Expr holds(Formula test) {
        return switch (test.primitive()) {
            case EITHER -> holds(test.argument(0)).or(holds(test.argument(1)));
            case BOTH -> holds(test.argument(0)).and(holds(test.argument(1)));
            case NOT -> holds(test.argument(0)).not();
            case EQUAL -> compare(Predicate.EQ, test);
            case NOT_EQUAL -> compare(Predicate.NE, test);
            case BELOW -> compare(Predicate.ULT, test);
            case AT_MOST -> compare(Predicate.ULE, test);
            case ABOVE -> compare(Predicate.UGT, test);
            case AT_LEAST -> compare(Predicate.UGE, test);
            case LESS -> compare(Predicate.SLT, test);
            case LESS_OR_EQUAL -> compare(Predicate.SLE, test);
            case GREATER -> compare(Predicate.SGT, test);
            case GREATER_OR_EQUAL -> compare(Predicate.SGE, test);
            case IS_CONSTANT, IS_SCALAR -> answer(test, Sort.BOOL);
            default -> answer(test, Sort.BOOL).and(isTrueOfValue(test));
        };
    }

    private Expr compare(Predicate predicate, Formula test) {
        int width = widthOf(test, Long.SIZE);
        return Integers.holds(predicate, value(test.argument(0), width), value(test.argument(1), width));
    }

    private Expr answer(Formula question, Sort sort) {
        String subjects = Stream.of(question.arguments())
                .map(argument -> " " + argument.number())
                .collect(Collectors.joining());
        return pool.unknown(question.primitive() + subjects, sort);
    }

    private Expr isTrueOfValue(Formula test) {
        Input input = inputs.apply(test.slotAt(0));
        return switch (test.primitive()) {
            case NON_NEGATIVE -> input.has(value -> value.isNegative().not());
            case NEGATIVE -> input.has(Expr::isNegative);
            case NON_ZERO -> input.has(value -> value.eq(0).not());
            case ONE_BIT ->
                input.has(value -> hasAtMostOneBit(value).and(value.eq(0).not()));
            case AT_MOST_ONE_BIT -> input.has(Formulas::hasAtMostOneBit);
            case DISJOINT ->
                input.has(value -> inputs.apply(test.slotAt(1))
                        .has(other -> value.and(other).eq(0)));
            case NOT_POISON -> input.poison().not();
            case NOT_UNDEF -> input.has(input.first()::eq);
            default -> throw new Unsupported("the test " + test.primitive());
        };
    }

    private static Expr hasAtMostOneBit(Expr value) {
        return value.and(value.add(-1)).eq(0);
    }

    Expr value(Formula formula, int width) {
        if (formula.primitive().isTest()) {
            return holds(formula).toBits(width);
        }
        return switch (formula.primitive()) {
            case LITERAL -> pool.bits(width, formula.number());
            case SLOT -> inputs.apply((int) formula.number()).first().resize(width, false);
            case CONTEXT_WIDTH -> pool.bits(width, width);
            case SIGN_BIT -> pool.signBit(width);
            case WIDTH -> pool.bits(width, widthOf(formula.slotAt(0)));
            case ZEROS, ONES, HIGHEST, LOWEST, SIGN_BITS -> fact(formula).resize(width, false);
            case CHOOSE ->
                holds(formula.argument(0)).pick(value(formula.argument(1), width), value(formula.argument(2), width));
            case AS -> value(formula.argument(1), widthOf(formula.slotAt(0))).resize(width, false);
            case ZEXT, SEXT, CTZ, CLZ, POPCOUNT -> unary(formula, width);
            default ->
                binary(formula.primitive(), value(formula.argument(0), width), value(formula.argument(1), width));
        };
    }

    private Expr fact(Formula formula) {
        Input input = inputs.apply(formula.slotAt(0));
        Expr fact = answer(formula, input.first().sort());
        assumptions.add(input.has(value -> switch (formula.primitive()) {
            case ZEROS -> value.and(fact).eq(0);
            case ONES -> value.and(fact).eq(fact);
            case HIGHEST -> value.ule(fact);
            case LOWEST -> fact.ule(value);
            default -> {
                Expr copies = fact.add(-1);
                yield copies.isBelow(fact.width())
                        .and(Integers.overflows(Op.SHL, value, copies, true).not());
            }
        }));
        return fact;
    }

    private Expr unary(Formula formula, int width) {
        Expr operand = value(formula.argument(0), widthOf(formula.argument(0), width));
        Expr result = switch (formula.primitive()) {
            case CTZ -> operand.apply(Op.TRAILING_ZEROS);
            case CLZ -> operand.apply(Op.LEADING_ZEROS);
            case POPCOUNT -> IntegerIntrinsics.countOnes(operand);
            default -> operand;
        };
        return result.resize(width, formula.primitive() == Formula.Primitive.SEXT);
    }

    /** In a formula, dividing by zero gives zero. */
    private static Expr binary(Formula.Primitive primitive, Expr left, Expr right) {
        return switch (primitive) {
            case OR -> left.or(right);
            case XOR -> left.xor(right);
            case AND -> left.and(right);
            case UDIV, SDIV, UREM, SREM -> right.eq(0).pick(right, left.apply(Op.valueOf(primitive.name()), right));
            default -> left.apply(Op.valueOf(primitive.name()), right);
        };
    }
}
