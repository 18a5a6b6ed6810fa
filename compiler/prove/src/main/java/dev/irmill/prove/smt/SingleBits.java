package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Restates a formula with shifts by unknown amounts as one about single bits at unknown positions: bit {@code i} of
 * {@code x << n} is bit {@code i - n} of {@code x}. That needs no shifters, and its size does not grow with the width.
 *
 * <p>Two values that differ do so at some position. Two that are equal are so at every position, of which those are
 * used that speak of a bit already in question. The bits of a variable, or of a sum, are an unknown function of the
 * position. So the result is true whenever the formula is, and may be true more often.
 */
final class SingleBits {
    private static final int MOST_INSTANCES = 40;

    private final Pool pool;
    private final Set<Expr> shifted = new HashSet<>();
    private final Map<Bit, Expr> bits = new HashMap<>();

    /** The bits in question, of values that are not taken apart. */
    private final Set<Bit> asked = new LinkedHashSet<>();

    private final Set<Expr> instances = new LinkedHashSet<>();

    private record Bit(Expr value, Position at) {}

    /** A sum of a number and of multiples of unknown integers, kept in a form in which equal ones are seen to be. */
    private record Position(int constant, Map<Expr, Integer> terms) {
        static Position of(int constant) {
            return new Position(constant, Map.of());
        }

        static Position of(Expr unknown) {
            return new Position(0, Map.of(unknown, 1));
        }

        Position plus(int factor, Position other) {
            Map<Expr, Integer> sum = new TreeMap<>(Comparator.comparingInt(Expr::id));
            sum.putAll(terms);
            other.terms.forEach((term, times) -> sum.merge(term, factor * times, Integer::sum));
            sum.values().removeIf(times -> times == 0);
            return new Position(constant + factor * other.constant, sum);
        }
    }

    private SingleBits(Pool pool) {
        this.pool = pool;
    }

    /** The result holds both integers and bit vectors, and is meant for {@link IntegerTranslation}. */
    static Expr of(Expr formula) {
        return new SingleBits(formula.pool()).translate(formula);
    }

    private Expr translate(Expr formula) {
        Substitution outcomes = new Substitution();
        List<Expr> facts = new ArrayList<>();
        List<Expr> equations = new ArrayList<>();
        Set<Expr> conjuncts = Branches.conjunctsOf(formula);
        for (Expr part : formula.parts()) {
            boolean isBits = part.sort().kind() == Sort.Kind.BITS;
            boolean onShifted = part.operands().stream().anyMatch(shifted::contains);
            if (isBits && (onShifted || part.op().isShift() || part.op().isBitwise())) {
                shifted.add(part);
            }
            if (part.op() == Op.SLT && part.operand(1).isFalse()) {
                facts.add(
                        part.eq(bit(part.operand(0), Position.of(part.operand(0).width() - 1))));
            } else if (part.op() == Op.EQ && part.operand(0).sort().kind() == Sort.Kind.BITS) {
                if (!conjuncts.contains(part.not())) {
                    equations.add(part);
                }
                if (onShifted && !conjuncts.contains(part)) {
                    facts.add(part.or(agreeAt(part, Position.of(pool.fresh("position", Sort.INT)))
                            .not()));
                }
            }
            if (onShifted && part.op() == Op.EQ) {
                outcomes.bind(part, pool.fresh("outcome", part.sort()));
            }
        }
        instantiate(equations);
        if (instances.size() < MOST_INSTANCES) {
            instantiate(equations);
        }
        return outcomes.apply(formula.and(pool.all(facts)).and(pool.all(instances)));
    }

    private void instantiate(List<Expr> equations) {
        List<Bit> wanted = List.copyOf(asked);
        for (Expr equation : equations) {
            Set<Bit> sources = new LinkedHashSet<>();
            equation.operands().forEach(side -> addSources(side, Position.of(0), sources));
            for (Bit source : sources) {
                wanted.stream()
                        .filter(bit -> bit.value().equals(source.value()))
                        .forEach(bit -> instances.add(
                                equation.implies(agreeAt(equation, bit.at().plus(-1, source.at())))));
            }
        }
    }

    /** Collects the bits that this one is made of, leaving aside copies of a sign. */
    private void addSources(Expr value, Position at, Set<Bit> sources) {
        switch (value.op()) {
            case CONSTANT -> {}
            case BIT_AND, BIT_OR, BIT_XOR, SIGN_EXTEND ->
                value.operands().forEach(each -> addSources(each, at, sources));
            case ITE -> value.operands().subList(1, 3).forEach(each -> addSources(each, at, sources));
            case SHL, LSHR, ASHR -> addSources(value.operand(0), sourceOf(value, at), sources);
            case EXTRACT ->
                addSources(
                        value.operand(0), at.plus(1, Position.of(value.number().intValue())), sources);
            case CONCAT -> {
                addSources(value.operand(1), at, sources);
                addSources(
                        value.operand(0),
                        at.plus(-1, Position.of(value.operand(1).width())),
                        sources);
            }
            default -> sources.add(new Bit(value, at));
        }
    }

    private Expr agreeAt(Expr equation, Position at) {
        Expr left = equation.operand(0);
        return isBelow(at, 0)
                .not()
                .and(isBelow(at, left.width()))
                .implies(bit(left, at).eq(bit(equation.operand(1), at)));
    }

    /** For a position that the value has. */
    private Expr bit(Expr value, Position at) {
        Expr known = bits.get(new Bit(value, at));
        if (known == null) {
            known = translateBit(value, at);
            bits.put(new Bit(value, at), known);
        }
        return known;
    }

    private Expr translateBit(Expr value, Position at) {
        return switch (value.op()) {
            case CONSTANT -> bitOfConstant(value, at);
            case BIT_AND -> bit(value.operand(0), at).and(bit(value.operand(1), at));
            case BIT_OR -> bit(value.operand(0), at).or(bit(value.operand(1), at));
            case BIT_XOR -> bit(value.operand(0), at).ne(bit(value.operand(1), at));
            case ITE -> value.operand(0).pick(bit(value.operand(1), at), bit(value.operand(2), at));
            case SHL -> isBelow(sourceOf(value, at), 0).not().and(bit(value.operand(0), sourceOf(value, at)));
            case LSHR -> isBelow(sourceOf(value, at), value.width()).and(bit(value.operand(0), sourceOf(value, at)));
            case ASHR -> bitOrSign(value.operand(0), sourceOf(value, at));
            case SIGN_EXTEND -> bitOrSign(value.operand(0), at);
            case EXTRACT ->
                bit(value.operand(0), at.plus(1, Position.of(value.number().intValue())));
            case CONCAT -> {
                int seam = value.operand(1).width();
                yield isBelow(at, seam)
                        .pick(bit(value.operand(1), at), bit(value.operand(0), at.plus(-1, Position.of(seam))));
            }
            case ADD -> isLowMask(value) ? isBelow(sourceOf(value.operand(0), at), 0) : opaque(value, at);
            default -> opaque(value, at);
        };
    }

    private Expr bitOrSign(Expr value, Position at) {
        return isBelow(at, value.width()).pick(bit(value, at), bit(value, Position.of(value.width() - 1)));
    }

    /** Whether a sum is {@code (1 << n) - 1}. */
    private static boolean isLowMask(Expr sum) {
        Expr left = sum.operand(0);
        return left.op() == Op.SHL
                && left.operand(0).equals(sum.like(1))
                && sum.operand(1).equals(sum.like(-1));
    }

    private Expr opaque(Expr value, Position at) {
        asked.add(new Bit(value, at));
        return pool.unknown("bit of " + value.id(), Sort.BOOL, integer(at));
    }

    private Expr bitOfConstant(Expr constant, Position at) {
        BigInteger number = constant.number();
        Expr bit = pool.truth(number.testBit(0));
        for (int i = 1; i < constant.width(); i++) {
            if (number.testBit(i) != number.testBit(i - 1)) {
                bit = isBelow(at, i).pick(bit, pool.truth(number.testBit(i)));
            }
        }
        return bit;
    }

    /** Where a shift takes a bit from. */
    private Position sourceOf(Expr shift, Position at) {
        Expr amount = shift.operand(1);
        Position distance = amount.isConstant()
                ? Position.of(
                        amount.number().min(BigInteger.valueOf(shift.width())).intValue())
                : Position.of(pool.named(IntegerTranslation.UNSIGNED_VALUE, Sort.INT, amount));
        return at.plus(shift.op() == Op.SHL ? -1 : 1, distance);
    }

    private Expr isBelow(Position at, int limit) {
        return at.terms().isEmpty()
                ? pool.truth(at.constant() < limit)
                : pool.named("<", Sort.BOOL, integer(at), integer(Position.of(limit)));
    }

    private Expr integer(Position position) {
        Expr sum = pool.constant(Sort.INT, BigInteger.valueOf(position.constant()));
        for (Map.Entry<Expr, Integer> term : position.terms().entrySet()) {
            Expr multiple = pool.named("*", Sort.INT, integer(Position.of(term.getValue())), term.getKey());
            sum = pool.named("+", Sort.INT, sum, multiple);
        }
        return sum;
    }
}
