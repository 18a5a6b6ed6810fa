package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import org.jspecify.annotations.Nullable;

/** Merges two floating-point tests that an and, an or or a xor joins, be it written as a select. */
final class Logic {
    private final Opcode opcode;
    private final boolean lazy;
    private final FloatFacts facts;
    private final IrBuilder builder;

    /** @param lazy whether the second test's poison counts only if the first does not decide */
    private Logic(Opcode opcode, boolean lazy, FloatFacts facts, IrBuilder builder) {
        this.opcode = opcode;
        this.lazy = lazy;
        this.facts = facts;
        this.builder = builder;
    }

    static @Nullable Value combine(Instruction logic, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        Value conjunct = Forms.secondOfLogic(logic, true);
        Value disjunct = Forms.secondOfLogic(logic, false);
        Value second = logic.is(Opcode.XOR) ? logic.operand(1) : conjunct != null ? conjunct : disjunct;
        if (!(logic.operand(0) instanceof Instruction first) || second == null) {
            return null;
        }
        if (logic.is(Opcode.XOR) && Forms.isAllOnes(second)) {
            return first.hasOneUse() ? reporter.fired(Rewrite.NOT_OF_FLOAT_TEST, invert(first, facts, builder)) : null;
        }
        Opcode opcode = logic.is(Opcode.XOR) ? Opcode.XOR : conjunct != null ? Opcode.AND : Opcode.OR;
        return second instanceof Instruction other
                ? new Logic(opcode, logic.is(Opcode.SELECT), facts, builder).merge(first, other, reporter)
                : null;
    }

    private static @Nullable Value invert(Instruction test, FloatFacts facts, IrBuilder builder) {
        if (test.is(Opcode.FCMP)) {
            Instruction inverse = test.copy();
            inverse.setPredicate(test.predicate().inverse());
            return builder.emit(inverse);
        }
        ClassTest classes = ClassTest.of(test, facts.function());
        return classes == null
                ? null
                : ClassTest.build(classes.subject(), classes.whenFalse(), facts.function(), builder);
    }

    private int join(int left, int right) {
        if (opcode == Opcode.AND) {
            return left & right;
        }
        return opcode == Opcode.OR ? left | right : left ^ right;
    }

    private @Nullable Value merge(Instruction first, Instruction second, Reporter reporter) {
        boolean compares = first.is(Opcode.FCMP) && second.is(Opcode.FCMP);
        Value merged = compares ? ofSameOperands(first, second) : null;
        if (merged != null) {
            return reporter.fired(Rewrite.MERGE_FCMPS, merged);
        }
        if (compares && opcode != Opcode.XOR) {
            merged = withNaNTest(first, second, lazy);
            merged = merged != null ? merged : withNaNTest(second, first, false);
            if (merged != null) {
                return reporter.fired(Rewrite.MERGE_NAN_TEST, merged);
            }
        }
        ClassTest one = ClassTest.of(first, facts.function());
        ClassTest other = one == null ? null : ClassTest.of(second, facts.function());
        if (one == null || other == null || one.subject() != other.subject() || !one.isExact() || !other.isExact()) {
            return null;
        }
        int classes = join(one.whenTrue(), other.whenTrue());
        boolean pays = (first.hasOneUse() && second.hasOneUse())
                || ClassTest.asCompare(one.subject(), classes, facts.function()) != null;
        return pays
                ? reporter.fired(
                        Rewrite.MERGE_CLASS_TESTS, ClassTest.build(one.subject(), classes, facts.function(), builder))
                : null;
    }

    private @Nullable Value ofSameOperands(Instruction first, Instruction second) {
        Value left = first.operand(0);
        Value right = first.operand(1);
        boolean same = second.operand(0) == left && second.operand(1) == right;
        if (!same && (second.operand(0) != right || second.operand(1) != left)) {
            return null;
        }
        Predicate predicate = same ? second.predicate() : second.predicate().swapped();
        return compare(
                join(first.predicate().outcomes(), predicate.outcomes()), left, right, first.flags() & second.flags());
    }

    private Value compare(int outcomes, Value left, Value right, int flags) {
        Instruction compare = Instructions.compare(Predicate.ofOrdinal(outcomes), left, right);
        compare.setFlags(flags);
        return builder.emit(compare);
    }

    /**
     * Joins a test of one value for NaN with another compare.
     *
     * @param guarded whether the other compare's poison is hidden where the test decides
     */
    private @Nullable Value withNaNTest(Instruction test, Instruction other, boolean guarded) {
        boolean conjunction = opcode == Opcode.AND;
        if (!testsOneValue(test)) {
            return null;
        }
        Value subject = withoutSign(test.operand(0));
        // With "and ord" and "or uno", a NaN decides; with the other two, a number does.
        boolean nanDecides = conjunction == (test.predicate() == Predicate.F_ORD);
        Value left = other.operand(0);
        Value right = other.operand(1);
        if (withoutSign(left) != subject && withoutSign(right) != subject) {
            boolean pair = nanDecides && !lazy && other.predicate() == test.predicate() && testsOneValue(other);
            return pair && left.type() == subject.type()
                    ? compare(test.predicate().outcomes(), subject, left, 0)
                    : null;
        }
        int outcomes = other.predicate().outcomes();
        boolean agreesOnNaN = ((outcomes & Predicate.UNORDERED) == 0) == conjunction;
        if (!nanDecides) {
            return agreesOnNaN ? Constants.integer(test.type(), conjunction ? 0 : 1) : null;
        }
        if (agreesOnNaN && !guarded) {
            return other;
        }
        boolean onlySubject =
                withoutSign(left) == subject && Forms.isImmediate(right) && facts.isNever(right, FloatClass.NAN);
        boolean addsNoPoison = Definedness.isNeverPoison(right) && (left == subject || !guarded || hasNoFlags(left));
        return onlySubject && addsNoPoison
                ? compare(join(outcomes, test.predicate().outcomes()), left, right, 0)
                : null;
    }

    private static boolean hasNoFlags(Value value) {
        return !(value instanceof Instruction instruction) || instruction.flags() == 0;
    }

    private boolean testsOneValue(Instruction test) {
        return (test.predicate() == Predicate.F_ORD || test.predicate() == Predicate.F_UNO)
                && Forms.isZero(test.operand(1));
    }

    private static Value withoutSign(Value value) {
        FloatOperation operation = FloatOperation.of(value);
        return operation == FloatOperation.FABS || operation == FloatOperation.FNEG
                ? ((Instruction) value).operand(0)
                : value;
    }
}
