package dev.irmill.opt.fp;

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
import java.math.BigInteger;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Rewrites of {@code fcmp} and {@code llvm.is.fpclass}. */
final class Compares {
    private static final int ORDERED = Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;

    private Compares() {}

    static @Nullable Rewrite simplify(Instruction compare, FloatFacts facts) {
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        if (left instanceof Poison || right instanceof Poison) {
            return new Rewrite("poison-operand", compare.type().poison());
        }
        int possible = left instanceof Undef || right instanceof Undef
                ? Predicate.UNORDERED
                : outcomes(left, right, compare.flags(), facts);
        return decided("fcmp-decided", compare, possible, compare.predicate().outcomes());
    }

    static @Nullable Rewrite simplifyClassTest(Instruction test, FloatFacts facts) {
        int wanted = (int) ((ConstantInt) test.operand(1)).unsigned();
        return decided("class-decided", test, facts.classes(test.operand(0)), wanted);
    }

    private static @Nullable Rewrite decided(String name, Instruction test, int possible, int accepted) {
        if ((possible & accepted) != 0 && (possible & ~accepted) != 0) {
            return null;
        }
        return new Rewrite(name, Constants.integer(test.type(), (possible & accepted) == 0 ? 0 : 1));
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

    static @Nullable Rewrite combine(Instruction compare, FloatFacts facts, IrBuilder builder) {
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        Predicate predicate = compare.predicate();
        Constant zero = left.type().zero();
        boolean testsNaN = predicate == Predicate.F_ORD || predicate == Predicate.F_UNO;
        if (left == right) {
            boolean ordered = (predicate.outcomes() & Predicate.EQUAL) != 0;
            return rebuild("fcmp-self", compare, ordered ? Predicate.F_ORD : Predicate.F_UNO, left, zero, builder);
        }
        if (testsNaN && right != zero && facts.isNever(right, FloatClass.NAN)) {
            return rebuild("nan-test", compare, predicate, left, zero, builder);
        }
        if (testsNaN && right != zero && facts.isNever(left, FloatClass.NAN)) {
            return rebuild("nan-test", compare, predicate, right, zero, builder);
        }
        if (FloatForms.isNumber(right, -0.0) || FloatForms.operandOf(right, FloatOperation.FNEG) == left) {
            return rebuild("fcmp-with-zero", compare, predicate, left, zero, builder);
        }
        if (FloatForms.operandOf(left, FloatOperation.FNEG) == right) {
            return rebuild("fcmp-with-zero", compare, predicate.swapped(), right, zero, builder);
        }
        Rewrite stripped = strip(compare, facts, builder);
        if (stripped != null) {
            return stripped;
        }
        ClassTest test =
                FloatOperation.of(left) == FloatOperation.FABS ? ClassTest.of(compare, facts.function()) : null;
        Instruction direct = test != null && test.isExact()
                ? ClassTest.asCompare(test.subject(), test.whenTrue(), facts.function())
                : null;
        return direct != null ? new Rewrite("fcmp-of-fabs", builder.emit(direct)) : ofIntegers(compare, facts, builder);
    }

    private static Rewrite rebuild(
            String name, Instruction old, Predicate predicate, Value left, Value right, IrBuilder builder) {
        Instruction compare = Instructions.compare(predicate, left, right);
        compare.setFlags(old.flags());
        return new Rewrite(name, builder.emit(compare));
    }

    /** Takes away what both operands went through, if it kept their order. */
    private static @Nullable Rewrite strip(Instruction compare, FloatFacts facts, IrBuilder builder) {
        Value left = compare.operand(0);
        Value right = compare.operand(1);
        Predicate predicate = compare.predicate();
        Value negated = FloatForms.operandOf(left, FloatOperation.FNEG);
        if (negated != null && (Forms.isImmediate(right) || right.is(Opcode.FNEG))) {
            Value other = builder.unary(Opcode.FNEG, right);
            return rebuild("fcmp-of-fneg", compare, predicate.swapped(), negated, other, builder);
        }
        DenormalMode mode = facts.denormals(left.type());
        for (int i = 0; i < 2 && (mode.isIeee() || mode.input() == DenormalMode.Flush.PRESERVE_SIGN); i++) {
            Value plain = FloatForms.operandOf(compare.operand(i), FloatOperation.CANONICALIZE);
            if (plain != null) {
                return new Rewrite("fcmp-of-canonicalize", FloatForms.rebuild(compare, i, plain, builder));
            }
        }
        Value narrow = FloatForms.operandOf(left, FloatOperation.FPEXT);
        Value other = narrow == null ? null : Conversions.existingAs(right, narrow.type(), facts);
        return narrow == null || other == null
                ? null
                : rebuild("fcmp-of-fpext", compare, predicate, narrow, other, builder);
    }

    /** A compare of an exactly converted integer with a constant is a compare of integers. */
    private static @Nullable Rewrite ofIntegers(Instruction compare, FloatFacts facts, IrBuilder builder) {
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
            return decided("fcmp-of-integer", compare, always, accepted);
        }
        if (!constant.isInteger()) {
            // An integer that equals the floor is less than the constant.
            accepted = (accepted & ~Predicate.EQUAL) | ((accepted & Predicate.LESS) != 0 ? Predicate.EQUAL : 0);
        }
        for (Predicate predicate : EnumSet.range(Predicate.EQ, Predicate.SLE)) {
            if (predicate.outcomes() == accepted && (predicate.isEquality() || predicate.isSigned() == signed)) {
                Constant bound = Constants.splat(integer.type(), type.constant(floor));
                return new Rewrite("fcmp-of-integer", builder.compare(predicate, integer, bound));
            }
        }
        return decided("fcmp-of-integer", compare, ORDERED, accepted);
    }

    static @Nullable Rewrite combineClassTest(Instruction call, FloatFacts facts, IrBuilder builder) {
        ClassTest test = ClassTest.of(call, facts.function());
        if (test == null) {
            return null;
        }
        boolean simpler = test.subject() != call.operand(0)
                || ClassTest.asCompare(test.subject(), test.whenTrue(), facts.function()) != null;
        return simpler
                ? new Rewrite("class-test", ClassTest.build(test.subject(), test.whenTrue(), facts.function(), builder))
                : null;
    }
}
