package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Integer operations on the bits of a floating-point value that have a floating-point meaning. */
final class Encodings {
    private Encodings() {}

    /** True if the condition says that the value's sign bit is set, false if it says that it is clear. */
    static Truth signTest(Value condition, Value value) {
        Instruction compare = Forms.as(condition, Opcode.ICMP);
        return compare != null && FloatForms.bitsOf(compare.operand(0)) == value ? signTest(compare) : Truth.UNKNOWN;
    }

    private static Truth signTest(Instruction compare) {
        if (compare.predicate() == Predicate.SLT && Forms.isZero(compare.operand(1))) {
            return Truth.TRUE;
        }
        return compare.predicate() == Predicate.SGT && Forms.isAllOnes(compare.operand(1))
                ? Truth.FALSE
                : Truth.UNKNOWN;
    }

    static @Nullable Value combineCompare(Instruction compare, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        Value real = FloatForms.bitsOf(compare.operand(0));
        Truth asked = signTest(compare);
        Truth sign = real != null && asked.isKnown() ? facts.signBit(real) : Truth.UNKNOWN;
        if (sign.isKnown()) {
            return reporter.fired(Rewrite.KNOWN_SIGN_BIT, Constants.integer(compare.type(), sign == asked ? 1 : 0));
        }
        // A converted integer has the integer's sign, and is all zeros only if that is.
        boolean testsZero =
                Forms.isZero(compare.operand(1)) && compare.predicate().isEquality();
        boolean testsSign = asked.isKnown()
                || (Forms.isZero(compare.operand(1)) && compare.predicate() == Predicate.SGT)
                || (Forms.isOne(compare.operand(1)) && compare.predicate() == Predicate.SLT);
        if (real instanceof Instruction conversion
                && conversion.operandCount() == 1
                && conversion.operand(0).type().scalarBits() > 1
                && ((real.is(Opcode.SITOFP) && testsSign)
                        || ((real.is(Opcode.SITOFP) || real.is(Opcode.UITOFP)) && testsZero))) {
            long bound =
                    Objects.requireNonNull(Forms.number(compare.operand(1))).signed();
            return reporter.fired(
                    Rewrite.BITS_OF_CONVERTED, builder.compare(compare.predicate(), conversion.operand(0), bound));
        }
        ClassTest test = ClassTest.of(compare, facts.function());
        if (test == null || !test.isExact() || !Forms.hasOneUse(compare.operand(0)) || !mayUseFloat(facts)) {
            return null;
        }
        return reporter.fired(
                Rewrite.BITS_TO_CLASS_TEST,
                ClassTest.build(test.subject(), test.whenTrue(), facts.function(), builder));
    }

    private static boolean mayUseFloat(FloatFacts facts) {
        return facts.function().attributes().function().find("noimplicitfloat", false) == null;
    }

    /** Clearing, flipping or setting the sign bit, between two bitcasts. */
    static @Nullable Value combineCast(Instruction cast, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        if (!(cast.operand(0) instanceof Instruction change) || !change.opcode().isBitwise() || !mayUseFloat(facts)) {
            return null;
        }
        Value real = FloatForms.bitsOf(change.operand(0));
        ConstantInt mask = Forms.number(change.operand(1));
        if (real == null || mask == null || real.type() != cast.type()) {
            return null;
        }
        boolean clears = change.is(Opcode.AND);
        if (mask != (clears ? IntegerFolds.signedMax(mask.intType()) : IntegerFolds.signedMin(mask.intType()))) {
            return null;
        }
        Value magnitude = change.is(Opcode.XOR) ? real : FloatForms.build(FloatOperation.FABS, 0, builder, real);
        return reporter.fired(Rewrite.SIGN_BIT_OPERATION, clears ? magnitude : builder.unary(Opcode.FNEG, magnitude));
    }
}
