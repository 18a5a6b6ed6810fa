package dev.irmill.opt.vector;

import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution.Assumption;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.Sum;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the test that decides whether a vector loop may run. */
final class Preconditions {
    private final Expander expander;
    private final IrBuilder builder;
    private final Sum backEdges;
    private @Nullable Value safe;

    private Preconditions(Expander expander, Sum backEdges) {
        this.expander = expander;
        this.builder = expander.builder();
        this.backEdges = backEdges;
    }

    /** Null if there is nothing to test. */
    static @Nullable Value write(LoopPlan plan, int lanes, Expander expander) {
        Preconditions test = new Preconditions(expander, plan.backEdges);
        plan.unitSteps.forEach(test::isZero);
        plan.assumptions().forEach(test::staysInRange);
        Dependences dependences = plan.dependences();
        dependences.leads.forEach((lead, span) -> test.isFarEnough(lead, span, lanes));
        dependences.apart.forEach(pair -> test.areApart(pair, dependences.extents));
        return test.safe;
    }

    /** An address that is never used may be poison, and then either answer is right. */
    private void require(Value condition) {
        Value settled = builder.unary(Opcode.FREEZE, condition);
        safe = safe == null ? settled : builder.binary(Opcode.AND, safe, settled);
    }

    private void isZero(Sum difference) {
        require(builder.compare(Predicate.EQ, expander.value(difference.variablePart()), -difference.constant()));
    }

    private void staysInRange(Assumption assumption) {
        long bias = assumption.signed() ? 1L << (assumption.bits() - 1) : 0;
        Affine biased = assumption.wide().plus(bias);
        Value ends = builder.binary(Opcode.OR, expander.value(biased.start()), expander.value(biased.at(backEdges)));
        if (backEdges.type().width() > assumption.bits()) {
            ends = builder.binary(
                    Opcode.OR,
                    ends,
                    expander.value(backEdges.resized(biased.start().type(), false)));
        }
        require(builder.compare(Predicate.ULT, ends, 1L << assumption.bits()));
    }

    /** The later access may be level with the earlier, behind it, or a whole vector ahead. */
    private void isFarEnough(Dependences.Lead lead, Dependences.Span span, int lanes) {
        Value ahead = expander.value(lead.distance().plus(span.greatest() - 1));
        require(builder.compare(Predicate.UGE, ahead, lead.size() * lanes - 1 + span.greatest() - span.least()));
    }

    private void areApart(Dependences.Pair pair, Map<Affine, Dependences.Span> extents) {
        Dependences.Span one = Objects.requireNonNull(extents.get(pair.one()));
        Dependences.Span other = Objects.requireNonNull(extents.get(pair.other()));
        Value below = builder.compare(
                Predicate.ULE, end(pair.one(), true, one.greatest()), end(pair.other(), false, other.least()));
        Value above = builder.compare(
                Predicate.ULE, end(pair.other(), true, other.greatest()), end(pair.one(), false, one.least()));
        require(builder.binary(Opcode.OR, below, above));
    }

    /** A family's highest or lowest address, plus a constant. */
    private Value end(Affine family, boolean highest, long offset) {
        Sum first = family.firstNumber();
        Sum last = new Affine(null, first, family.step()).at(backEdges);
        Sum chosen = family.step().constant() > 0 == highest ? last : first;
        return expander.value((family.step().isConstant() ? chosen : first.extreme(last, false, highest)).plus(offset));
    }
}
