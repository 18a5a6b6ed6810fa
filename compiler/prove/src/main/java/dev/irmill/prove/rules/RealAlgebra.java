package dev.irmill.prove.rules;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.peephole.rules.RuleTemplate;
import dev.irmill.prove.semantics.Floats;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Answer;
import dev.irmill.prove.smt.Deadline;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import dev.irmill.prove.smt.Strategy;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A rule that needs {@code reassoc}, {@code arcp}, {@code contract} or {@code afn}, as an identity of real numbers: such
 * a flag asks for no more. Wherever the pattern has a real value, the result must have the same.
 *
 * <p>Sine and cosine are unknown functions. Of the exponential function it is known that it is positive, one-to-one and
 * turns sums into products. The other elementary functions are defined by these three.
 */
final class RealAlgebra {

    private final Pool pool = new Pool();
    private final Map<Value, Expr> values = new HashMap<>();
    private final List<Expr> facts = new ArrayList<>();
    private final Map<Expr, Expr> exponentials = new LinkedHashMap<>();
    private final Map<List<Object>, Expr> unknowns = new HashMap<>();
    private Expr domain = pool.truth(true);

    private RealAlgebra() {}

    /** Whether the pattern's operations all require one such flag. A flag says nothing of an instruction's operands. */
    static boolean isAllowedFor(RuleTemplate template) {
        int shared = Floats.ALGEBRAIC;
        boolean any = false;
        for (Value slot : template.slots()) {
            if (slot instanceof Instruction matched && FloatOperation.of(matched) != null) {
                shared &= matched.flags();
                any = true;
            }
        }
        return any && shared != 0;
    }

    /** Whether the two can differ. */
    static Answer findDifference(RuleTemplate template, Strategy strategy, Deadline deadline) {
        RealAlgebra algebra = new RealAlgebra();
        Expr before = algebra.valueOf(template.slots().get(0));
        Expr defined = algebra.domain;
        Expr after = algebra.valueOf(template.result());
        Expr differs = defined.and(algebra.domain.and(before.eq(after)).not());
        return strategy.decide(differs.and(algebra.laws()), List.of(), deadline);
    }

    private Expr laws() {
        exponentials.forEach((x, ofX) -> {
            facts.add(less(number(0), ofX));
            facts.add(x.eq(number(0)).eq(ofX.eq(number(1))));
            exponentials.forEach((y, ofY) -> {
                facts.add(x.eq(y).eq(ofX.eq(ofY)));
                exponentials.forEach(
                        (z, ofZ) -> facts.add(z.eq(apply("+", x, y)).implies(ofZ.eq(apply("*", ofX, ofY)))));
            });
        });
        return pool.all(facts);
    }

    private Expr valueOf(Value value) {
        Expr known = values.get(value);
        if (known == null) {
            FloatValue constant = FloatValue.of(value);
            if (constant != null && constant.isInteger()) {
                known = number((long) constant.toDouble());
            } else {
                known = value.is(Opcode.PHI) ? pool.fresh("real", Sort.REAL) : evaluate(value);
            }
            values.put(value, known);
        }
        return known;
    }

    private Expr evaluate(Value value) {
        FloatOperation operation = FloatOperation.of(value);
        if (operation == null) {
            throw new Unsupported(value + " among the real numbers");
        }
        Instruction instruction = (Instruction) value;
        Expr a = valueOf(instruction.operand(0));
        Expr b = valueOf(instruction.operand(operation.arity() - 1));
        return switch (operation) {
            case FADD -> apply("+", a, b);
            case FSUB -> apply("-", a, b);
            case FMUL -> apply("*", a, b);
            case FDIV -> quotient(a, b);
            case FNEG -> apply("-", number(0), a);
            case FABS -> less(a, number(0)).pick(apply("-", number(0), a), a);
            case SQRT -> root(a);
            case EXP -> exponential(a);
            case EXP2 -> power(number(2), a);
            case EXP10 -> power(number(10), a);
            case POW -> power(a, b);
            case LOG -> logarithm(a);
            case LOG2 -> quotient(logarithm(a), logarithm(number(2)));
            case LOG10 -> quotient(logarithm(a), logarithm(number(10)));
            case SIN -> unknown("sin", a);
            case COS -> unknown("cos", a);
            case TAN -> quotient(unknown("sin", a), unknown("cos", a));
            default -> throw new Unsupported(operation.keyword() + " among the real numbers");
        };
    }

    private Expr unknown(String function, Expr... operands) {
        return unknowns.computeIfAbsent(
                List.of(function, List.of(operands)), unused -> pool.fresh(function, Sort.REAL));
    }

    /** A number that is defined by a property, wherever a condition holds. */
    private Expr defined(Expr number, Expr condition, Expr property) {
        domain = domain.and(condition);
        facts.add(condition.implies(property));
        return number;
    }

    private Expr quotient(Expr dividend, Expr divisor) {
        Expr quotient = unknown("quotient", dividend, divisor);
        return defined(
                quotient, divisor.ne(number(0)), apply("*", quotient, divisor).eq(dividend));
    }

    private Expr root(Expr square) {
        Expr root = unknown("root", square);
        Expr property =
                apply("*", root, root).eq(square).and(less(root, number(0)).not());
        return defined(root, less(square, number(0)).not(), property);
    }

    private Expr exponential(Expr exponent) {
        return exponentials.computeIfAbsent(exponent, unused -> pool.fresh("exp", Sort.REAL));
    }

    private Expr logarithm(Expr power) {
        Expr logarithm = unknown("log", power);
        return defined(logarithm, less(number(0), power), exponential(logarithm).eq(power));
    }

    private Expr power(Expr base, Expr exponent) {
        return exponential(apply("*", exponent, logarithm(base)));
    }

    private Expr number(long value) {
        return pool.constant(Sort.REAL, BigInteger.valueOf(value));
    }

    private Expr apply(String operator, Expr left, Expr right) {
        return pool.named(operator, Sort.REAL, left, right);
    }

    private Expr less(Expr left, Expr right) {
        return pool.named("<", Sort.BOOL, left, right);
    }
}
