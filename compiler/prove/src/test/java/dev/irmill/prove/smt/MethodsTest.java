package dev.irmill.prove.smt;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No step between a formula and the solver may make a formula that can be true into one that cannot. */
class MethodsTest {
    private static final List<Op> BINARY = List.of(
            Op.ADD,
            Op.SUB,
            Op.MUL,
            Op.UDIV,
            Op.SDIV,
            Op.UREM,
            Op.SREM,
            Op.SHL,
            Op.LSHR,
            Op.ASHR,
            Op.BIT_AND,
            Op.BIT_OR,
            Op.BIT_XOR);
    private static final List<Op> RELATIONS = List.of(Op.EQ, Op.ULT, Op.SLT, Op.UMUL_OVERFLOWS, Op.SMUL_OVERFLOWS);
    private static final int WIDTH = 6;
    private static final int CASES = Integer.getInteger("irmill.random.formulas", 60);

    private final Solver solver = new Solver();

    /** Makes the same random expression of any three operands. Of constants, each step is computed at once. */
    private record Maker(SplittableRandom random, List<Expr> leaves) {
        Expr condition(int depth) {
            Expr left = bits(depth);
            return switch (random.nextInt(7)) {
                case 0 -> left.isNegative().or(condition(depth - 1).not());
                case 1 -> restored(left).eq(left);
                case 2 -> left.like(1).apply(Op.SHL, bits(0)).ult(left.like(1).apply(Op.SHL, left));
                default -> left.test(RELATIONS.get(random.nextInt(RELATIONS.size())), bits(depth));
            };
        }

        private Expr restored(Expr value) {
            Expr amount = bits(0);
            Op right = random.nextBoolean() ? Op.LSHR : Op.ASHR;
            return random.nextBoolean()
                    ? value.apply(Op.SHL, amount).apply(right, amount)
                    : value.apply(right, amount).apply(Op.SHL, amount);
        }

        Expr bits(int depth) {
            Expr leaf = leaves.get(random.nextInt(leaves.size()));
            if (depth <= 0) {
                return random.nextInt(4) == 0 ? leaf.like(random.nextInt(-2, WIDTH + 2)) : leaf;
            }
            Expr left = bits(depth - 1);
            return switch (random.nextInt(10)) {
                case 0 -> condition(depth - 1).pick(left, leaf);
                case 1 -> left.extract(random.nextInt(3), 3).resize(WIDTH, random.nextBoolean());
                case 3 -> leaf.like(1).apply(Op.SHL, left);
                case 2 -> left.apply(random.nextBoolean() ? Op.TRAILING_ZEROS : Op.LEADING_ZEROS);
                default -> binary(BINARY.get(random.nextInt(BINARY.size())), left, bits(depth - 1));
            };
        }

        private static Expr binary(Op op, Expr left, Expr right) {
            return op.isProduct() ? right.eq(0).pick(right, left.apply(op, right)) : left.apply(op, right);
        }
    }

    @AfterEach
    void closeSolver() {
        solver.close();
    }

    private Answer check(Expr formula) {
        return solver.check(formula, List.of(), List.of(), Deadline.after(Duration.ofSeconds(20)));
    }

    @Test
    void eachMethodKeepsWhatIsTrue() {
        for (int seed = 0; seed < CASES; seed++) {
            Pool pool = new Pool();
            SplittableRandom random = new SplittableRandom(-seed);
            List<Expr> variables = new ArrayList<>();
            List<Expr> values = new ArrayList<>();
            Expr given = pool.truth(true);
            for (int i = 0; i < 3; i++) {
                variables.add(pool.fresh("x", Sort.bits(WIDTH)));
                values.add(pool.bits(WIDTH, random.nextInt(i == 0 ? WIDTH : 1 << WIDTH)));
                given = given.and(variables.get(i).eq(values.get(i)));
            }
            Expr outcome = new Maker(new SplittableRandom(seed), values).condition(2);
            Expr agrees = new Maker(new SplittableRandom(seed), variables)
                    .condition(2)
                    .eq(outcome);
            Expr formula = agrees.and(given);

            assertThat(outcome.isConstant()).isTrue();
            assertThat(check(given.and(agrees.not()))).as("seed %d", seed).isEqualTo(Answer.NEVER);
            List<Expr> cases = Cases.of(agrees);
            List<Expr> implied = List.of(
                    IntegerTranslation.of(formula, false),
                    IntegerTranslation.of(formula, true),
                    IntegerTranslation.of(SingleBits.of(Powers.expose(formula)), false),
                    Abstraction.of(formula),
                    Polynomials.settle(formula),
                    pool.any(Branches.of(agrees)).and(given),
                    cases.isEmpty() ? formula : pool.any(cases).and(given));
            for (Expr each : implied) {
                assertThat(check(each))
                        .as("seed %d, method %d", seed, implied.indexOf(each))
                        .matches(Answer::isSometimes);
            }
        }
    }

    @Test
    void multiplyingOutSettlesOnlyWhatAlwaysHolds() {
        Pool pool = new Pool();
        Expr x = pool.fresh("x", Sort.bits(WIDTH));
        Expr y = pool.fresh("y", x.sort());
        List<Expr> values = new ArrayList<>(
                List.of(x, x.not(), x.like(-1).sub(x), x.apply(Op.SHL, y).add(y)));
        for (Op op : List.of(Op.UDIV, Op.SDIV)) {
            values.add(x.sub(x.apply(op, y).apply(Op.MUL, y)));
        }
        values.addAll(List.of(
                x.apply(Op.UREM, y),
                x.apply(Op.SREM, y),
                x.like(1).apply(Op.SHL, y).apply(Op.MUL, x).add(y)));

        for (Expr one : values) {
            for (Expr other : values) {
                assertThat(Polynomials.settle(one.ne(other)).isFalse())
                        .isEqualTo(check(one.ne(other)).isNever());
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FADD", "FMUL", "FDIV", "FMA"})
    void theLawsOfFloatingPointHoldInASmallFormat(Op op) {
        Pool pool = new Pool();
        Sort format = Sort.floating(3, 3);
        Expr[] operands = Stream.generate(
                        () -> pool.make(Op.DECODE, format, pool.fresh("x", Sort.bits(format.width()))))
                .limit(op == Op.FMA ? 3 : 2)
                .toArray(Expr[]::new);
        Expr exact = pool.make(op, format, operands);

        assertThat(check(Abstraction.of(exact, pool::make).ne(exact))).isEqualTo(Answer.NEVER);
    }
}
