package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatUnit;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import java.math.BigInteger;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Rewrites of {@code fcmp} and {@code llvm.is.fpclass}. */
final class Compares {
    private static final int ORDERED = Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;

    private Compares() {}

    static @Nullable Value simplify(Instruction compare, FloatFacts facts, Reporter reporter) {
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        if (left instanceof Poison || right instanceof Poison) {
            return reporter.fired(Rewrite.POISON_OPERAND, compare.type().poison());
        }
        int possible = left instanceof Undef || right instanceof Undef
                ? Predicate.UNORDERED
                : outcomes(left, right, compare.flags(), facts);
        return decided(
                Rewrite.FCMP_DECIDED, compare, possible, compare.predicate().outcomes(), reporter);
    }

    static @Nullable Value simplifyClassTest(Instruction test, FloatFacts facts, Reporter reporter) {
        int wanted = (int) ((ConstantInt) test.operand(1)).unsigned();
        return decided(Rewrite.CLASS_DECIDED, test, facts.classes(test.operand(0)), wanted, reporter);
    }

    private static @Nullable Value decided(
            Rewrite name, Instruction test, int possible, int accepted, Reporter reporter) {
        if ((possible & accepted) != 0 && (possible & ~accepted) != 0) {
            return null;
        }
        return reporter.fired(name, Constants.integer(test.type(), (possible & accepted) == 0 ? 0 : 1));
    }

    /** The outcomes that comparing two values may have, other than those that the flags make poison. */
    static int outcomes(Value left, Value right, int flags, FloatFacts facts) {
        int allowed = ~FloatClass.excludedBy(flags);
        int classes = facts.classes(left) & allowed;
        FloatValue constant = FloatValue.of(right);
        if (constant != null) {
            DenormalMode mode = facts.denormals(left.type());
            int outcomes = ClassTest.outcomes(classes, constant, mode.input());
            return mode.isIeee() ? outcomes & ~excludedByClamp(left, constant) : outcomes;
        }
        int others = left == right ? classes : facts.classes(right) & allowed;
        int unordered = ((classes | others) & FloatClass.NAN) != 0 ? Predicate.UNORDERED : 0;
        if ((classes & ~FloatClass.NAN) == 0 || (others & ~FloatClass.NAN) == 0) {
            return unordered;
        }
        return unordered | (left == right ? Predicate.EQUAL : ORDERED);
    }

    /** A maximum with a constant is no less than that constant, and a minimum no greater. */
    private static int excludedByClamp(Value value, FloatValue constant) {
        FloatOperation operation = FloatOperation.of(value);
        FloatValue bound =
                operation != null && operation.isExtremum() ? FloatValue.of(((Instruction) value).operand(1)) : null;
        if (operation == null || bound == null) {
            return 0;
        }
        int order = bound.compareWith(constant);
        int beyond = operation.isMaximum() ? Predicate.LESS : Predicate.GREATER;
        if (order == Predicate.UNORDERED || order == beyond) {
            return 0;
        }
        return order == Predicate.EQUAL ? beyond : beyond | Predicate.EQUAL;
    }

    static @Nullable Value combine(Instruction compare, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        Predicate predicate = compare.predicate();
        Constant zero = left.type().zero();
        boolean testsNaN = predicate == Predicate.F_ORD || predicate == Predicate.F_UNO;
        if (testsNaN && right != zero && facts.isNever(right, FloatClass.NAN)) {
            return rebuild(Rewrite.NAN_TEST, compare, predicate, left, zero, builder, reporter);
        }
        if (testsNaN && right != zero && facts.isNever(left, FloatClass.NAN)) {
            return rebuild(Rewrite.NAN_TEST, compare, predicate, right, zero, builder, reporter);
        }
        Value stripped = strip(compare, facts, builder, reporter);
        if (stripped != null) {
            return stripped;
        }
        ClassTest test =
                FloatOperation.of(left) == FloatOperation.FABS ? ClassTest.of(compare, facts.function()) : null;
        Instruction direct = test != null && test.isExact()
                ? ClassTest.asCompare(test.subject(), test.whenTrue(), facts.function())
                : null;
        return direct != null
                ? reporter.fired(Rewrite.FCMP_OF_FABS, builder.emit(direct))
                : ofIntegers(compare, facts, builder, reporter);
    }

    private static @Nullable Value rebuild(
            Rewrite name,
            Instruction old,
            Predicate predicate,
            Value left,
            Value right,
            IrBuilder builder,
            Reporter reporter) {
        Instruction compare = Instructions.compare(predicate, left, right);
        compare.setFlags(old.flags());
        return reporter.fired(name, builder.emit(compare));
    }

    /** Takes away what both operands went through, if it kept their order. */
    private static @Nullable Value strip(Instruction compare, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        Predicate predicate = compare.predicate();
        Value negated = FloatForms.operandOf(left, FloatOperation.FNEG);
        if (negated != null && (Forms.isImmediate(right) || right.is(Opcode.FNEG))) {
            Value other = builder.unary(Opcode.FNEG, right);
            return rebuild(Rewrite.FCMP_OF_FNEG, compare, predicate.swapped(), negated, other, builder, reporter);
        }
        DenormalMode mode = facts.denormals(left.type());
        for (int i = 0; i < 2 && (mode.isIeee() || mode.input() == DenormalMode.Flush.PRESERVE_SIGN); i++) {
            Value plain = FloatForms.operandOf(compare.operand(i), FloatOperation.CANONICALIZE);
            if (plain != null) {
                return reporter.fired(Rewrite.FCMP_OF_CANONICALIZE, FloatForms.rebuild(compare, i, plain, builder));
            }
        }
        Value narrow = FloatForms.operandOf(left, FloatOperation.FPEXT);
        Value other = narrow == null ? null : Conversions.existingAs(right, narrow.type(), facts);
        return narrow == null || other == null
                ? null
                : rebuild(Rewrite.FCMP_OF_FPEXT, compare, predicate, narrow, other, builder, reporter);
    }

    /** A compare of an exactly converted integer with a constant is a compare of integers. */
    private static @Nullable Value ofIntegers(
            Instruction compare, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        Value left = compare.operand(0);
        FloatValue constant = FloatValue.of(compare.operand(1));
        boolean signed = left.is(Opcode.SITOFP);
        if (constant == null || !(signed || left.is(Opcode.UITOFP)) || constant.is(FloatClass.SUBNORMAL)) {
            return null;
        }
        Value integer = ((Instruction) left).operand(0);
        // Rounding keeps the order, and integers near a small constant are not rounded.
        boolean small = constant.isZero()
                || (constant.is(FloatClass.NORMAL)
                        && constant.leadingExponent() < constant.format().precision() - 1);
        int accepted = compare.predicate().outcomes() & ORDERED;
        if (constant.isNaN() || !(small || facts.convertsExactly(integer, signed, left.type()))) {
            return null;
        }
        IntType type = (IntType) integer.type().scalar();
        BigInteger floor =
                new FloatUnit(Rounding.DOWNWARD).toInteger(constant, type.width(), signed, Rounding.DOWNWARD);
        if (floor == null) {
            int always = constant.isNegative() ? Predicate.GREATER : Predicate.LESS;
            return decided(Rewrite.FCMP_OF_INTEGER, compare, always, accepted, reporter);
        }
        if (!constant.isInteger()) {
            // An integer that equals the floor is less than the constant.
            accepted = (accepted & ~Predicate.EQUAL) | ((accepted & Predicate.LESS) != 0 ? Predicate.EQUAL : 0);
        }
        for (Predicate predicate : EnumSet.range(Predicate.EQ, Predicate.SLE)) {
            if (predicate.outcomes() == accepted && (predicate.isEquality() || predicate.isSigned() == signed)) {
                Constant bound = Constants.splat(integer.type(), type.constant(floor));
                return reporter.fired(Rewrite.FCMP_OF_INTEGER, builder.compare(predicate, integer, bound));
            }
        }
        return decided(Rewrite.FCMP_OF_INTEGER, compare, ORDERED, accepted, reporter);
    }

    static @Nullable Value combineClassTest(Instruction call, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        ClassTest test = ClassTest.of(call, facts.function());
        if (test == null) {
            return null;
        }
        boolean simpler = test.subject() != call.operand(0)
                || ClassTest.asCompare(test.subject(), test.whenTrue(), facts.function()) != null;
        return simpler
                ? reporter.fired(
                        Rewrite.CLASS_TEST, ClassTest.build(test.subject(), test.whenTrue(), facts.function(), builder))
                : null;
    }
}
