package dev.irmill.prove.smt;

import java.math.BigInteger;

/**
 * Forgets what multiplication, division and rounding compute, but that equal operands give equal results. If the formula
 * is never true even so, it is never true.
 *
 * <p>Of floating-point arithmetic it keeps these laws of IEEE 754: what NaNs, infinities, zeros and a factor of one give,
 * that the order of addends and of factors does not matter, and that rounding to nearest treats both signs alike.
 */
final class Abstraction {
    private final Pool pool;
    private final Sort sort;
    private final Core core;

    /** What the laws leave open: an operation on operands that they have put in a normal form. */
    interface Core {
        Expr apply(Op op, Sort sort, Expr... operands);
    }

    private Abstraction(Expr part, Core core) {
        this.pool = part.pool();
        this.sort = part.sort();
        this.core = core;
    }

    static Expr of(Expr formula) {
        return of(formula, (op, sort, operands) -> formula.pool().unknown(op.name(), sort, operands));
    }

    /** With the operations themselves as the core, this changes no value. A test has the solver show that. */
    static Expr of(Expr expression, Core core) {
        Substitution abstracted = new Substitution();
        for (Expr part : expression.parts()) {
            if (part.op().isProduct() || part.op().rounds()) {
                Expr[] operands =
                        part.operands().stream().map(abstracted::apply).toArray(Expr[]::new);
                abstracted.bind(part, new Abstraction(part, core).replace(part.op(), operands));
            }
        }
        return abstracted.apply(expression);
    }

    private Expr replace(Op op, Expr[] operands) {
        Expr a = operands[0];
        return switch (op) {
            case FADD -> sum(a, operands[1]);
            case FMUL -> withSign(signsDiffer(a, operands[1]), product(abs(a), abs(operands[1])));
            case FDIV -> withSign(signsDiffer(a, operands[1]), quotient(abs(a), abs(operands[1])));
            case FMA -> fused(a, operands[1], operands[2]);
            default -> core.apply(op, sort, operands);
        };
    }

    /** It rounds once, so where one of its two steps is exact it is the other. */
    private Expr fused(Expr a, Expr b, Expr c) {
        Expr product = replace(Op.FMUL, new Expr[] {a, b});
        Expr isExact = is("Zero", a)
                .or(is("Zero", b))
                .or(isOne(abs(a)))
                .or(isOne(abs(b)))
                .or(is("NaN", product));
        Expr[] factors = descending(abs(a), abs(b));
        Expr rounded = core.apply(Op.FMA, sort, withSign(signsDiffer(a, b), factors[0]), factors[1], c);
        return isExact.or(is("NaN", c)).pick(sum(product, c), is("Zero", c).pick(product, rounded));
    }

    private Expr sum(Expr a, Expr b) {
        Expr[] sizes = descending(abs(a), abs(b));
        Expr opposed = signsDiffer(a, b);
        Expr cancel = opposed.and(abs(a).eq(abs(b)));
        Expr rounded = number(core.apply(Op.FADD, sort, sizes[0], withSign(opposed, sizes[1])));
        Expr size = is("Infinite", sizes[0]).or(is("Zero", sizes[1])).pick(sizes[0], rounded);
        Expr negative = isLess(abs(a), abs(b)).pick(is("Negative", b), is("Negative", a));
        Expr invalid = is("NaN", a).or(is("NaN", b)).or(cancel.and(is("Infinite", a)));
        return invalid.pick(special("NaN"), cancel.pick(special("+zero"), withSign(negative, size)));
    }

    private Expr product(Expr a, Expr b) {
        Expr zero = is("Zero", a).or(is("Zero", b));
        Expr infinite = is("Infinite", a).or(is("Infinite", b));
        Expr rounded = number(core.apply(Op.FMUL, sort, descending(a, b)));
        Expr ordinary = isOne(a).pick(b, isOne(b).pick(a, rounded));
        return specially(is("NaN", a).or(is("NaN", b)), zero, infinite, ordinary);
    }

    private Expr quotient(Expr a, Expr b) {
        Expr zero = is("Zero", a).or(is("Infinite", b));
        Expr infinite = is("Infinite", a).or(is("Zero", b));
        Expr ordinary = isOne(b).pick(a, a.eq(b).pick(one(), number(core.apply(Op.FDIV, sort, a, b))));
        return specially(is("NaN", a).or(is("NaN", b)), zero, infinite, ordinary);
    }

    private Expr specially(Expr isNaN, Expr zero, Expr infinite, Expr ordinary) {
        return isNaN.or(zero.and(infinite))
                .pick(special("NaN"), zero.pick(special("+zero"), infinite.pick(special("+oo"), ordinary)));
    }

    /** A result that is known to be neither negative nor a NaN. */
    private Expr number(Expr result) {
        return is("NaN", result).pick(special("+zero"), abs(result));
    }

    private Expr[] descending(Expr a, Expr b) {
        Expr exchange = isLess(a, b);
        return new Expr[] {exchange.pick(b, a), exchange.pick(a, b)};
    }

    private Expr isLess(Expr a, Expr b) {
        return pool.named("fp.lt", Sort.BOOL, a, b);
    }

    private Expr is(String property, Expr number) {
        return pool.named("fp.is" + property, Sort.BOOL, number);
    }

    private Expr signsDiffer(Expr a, Expr b) {
        return is("Negative", a).ne(is("Negative", b));
    }

    private static Expr abs(Expr number) {
        return number.apply(Op.FABS);
    }

    private static Expr withSign(Expr negative, Expr size) {
        return negative.pick(size.apply(Op.FNEG), size);
    }

    private Expr isOne(Expr number) {
        return number.eq(one());
    }

    private Expr one() {
        int fraction = sort.width() - 1 - sort.exponentBits();
        BigInteger bias = BigInteger.valueOf((1L << (sort.exponentBits() - 1)) - 1);
        return pool.make(Op.DECODE, sort, pool.bits(sort.width(), bias.shiftLeft(fraction)));
    }

    private Expr special(String name) {
        return pool.named(
                "(_ " + name + ' ' + sort.exponentBits() + ' ' + (sort.width() - sort.exponentBits()) + ')', sort);
    }
}
