package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Attr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.Forms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a condition says about the class of one value: a compare with a constant, a call of {@code llvm.is.fpclass},
 * or an integer compare of the value's bits.
 *
 * @param whenTrue the classes that the subject may be in if the condition is true
 * @param whenFalse the same if it is false
 */
record ClassTest(Value subject, int whenTrue, int whenFalse) {
    /** The least and the greatest value of each class that is not NaN, from negative infinity up. */
    private static final Map<FloatFormat, List<FloatValue>> BOUNDS = new ConcurrentHashMap<>();

    private static final int FIRST_ORDERED = Integer.numberOfTrailingZeros(FloatClass.NEGATIVE_INFINITY);
    private static final int ORDERED_CLASSES = 8;

    /** Whether the class alone decides the condition. */
    boolean isExact() {
        return (whenTrue & whenFalse) == 0;
    }

    /** The test on the value behind any {@code fneg} and {@code fabs}; null for any other condition. */
    static @Nullable ClassTest of(Value condition, Function function) {
        ClassTest test = condition instanceof Instruction instruction ? direct(instruction, function) : null;
        for (int depth = 0; test != null && depth < 2; depth++) {
            FloatOperation operation = FloatOperation.of(test.subject);
            if (operation != FloatOperation.FNEG && operation != FloatOperation.FABS) {
                break;
            }
            Value inner = ((Instruction) test.subject).operand(0);
            test = new ClassTest(inner, before(operation, test.whenTrue), before(operation, test.whenFalse));
        }
        return test;
    }

    private static int before(FloatOperation signChange, int classes) {
        return signChange == FloatOperation.FNEG
                ? FloatClass.negate(classes)
                : FloatClass.eitherSign(classes & ~FloatClass.NEGATIVE);
    }

    private static @Nullable ClassTest direct(Instruction condition, Function function) {
        if (condition.opcode() == Opcode.ICMP) {
            return ofBits(condition);
        }
        if (condition.opcode() == Opcode.FCMP) {
            FloatValue constant = FloatValue.of(condition.operand(1));
            return constant == null ? null : ofCompare(condition.predicate(), condition.operand(0), constant, function);
        }
        if (condition.intrinsic() == Intrinsic.IS_FPCLASS
                && FloatValue.supports(condition.operand(0).type())) {
            int classes = (int) ((ConstantInt) condition.operand(1)).unsigned() & FloatClass.ALL;
            return new ClassTest(condition.operand(0), classes, FloatClass.ALL & ~classes);
        }
        return null;
    }

    static ClassTest ofCompare(Predicate predicate, Value subject, FloatValue constant, Function function) {
        DenormalMode.Flush input = DenormalMode.of(function, subject.type()).input();
        int whenTrue = 0;
        int whenFalse = 0;
        for (int one = 1; one < FloatClass.ALL; one <<= 1) {
            int outcomes = outcomes(one, constant, input);
            whenTrue |= (outcomes & predicate.outcomes()) != 0 ? one : 0;
            whenFalse |= (outcomes & ~predicate.outcomes()) != 0 ? one : 0;
        }
        return new ClassTest(subject, whenTrue, whenFalse);
    }

    /** The outcomes that comparing a value of these classes with a constant may have. */
    static int outcomes(int classes, FloatValue constant, DenormalMode.Flush input) {
        List<FloatValue> bounds = BOUNDS.computeIfAbsent(constant.format(), ClassTest::bounds);
        int outcomes = (classes & FloatClass.NAN) != 0 ? Predicate.UNORDERED : 0;
        for (DenormalMode.Flush flush : input.possibilities()) {
            FloatValue flushed = flush.apply(constant);
            for (int i = 0; i < ORDERED_CLASSES; i++) {
                if ((classes >> (FIRST_ORDERED + i) & 1) != 0) {
                    int least = flush.apply(bounds.get(2 * i)).compareWith(flushed);
                    int greatest = flush.apply(bounds.get(2 * i + 1)).compareWith(flushed);
                    outcomes |= least | greatest | (least != greatest ? Predicate.EQUAL : 0);
                }
            }
        }
        return outcomes;
    }

    private static List<FloatValue> bounds(FloatFormat format) {
        FloatValue zero = FloatValue.zero(format, false);
        FloatValue tiniest = FloatValue.fromBits(format, BigInteger.ONE);
        FloatValue normal = FloatValue.smallestNormal(format);
        FloatValue infinity = FloatValue.infinity(format, false);
        FloatValue subnormal = FloatOperation.FSUB.applyQuietly(normal, tiniest);
        List<FloatValue> positive =
                List.of(zero, zero, tiniest, subnormal, normal, FloatValue.largest(format, false), infinity, infinity);
        List<FloatValue> all = new ArrayList<>(positive);
        for (FloatValue bound : positive) {
            all.add(0, bound.negate());
        }
        return List.copyOf(all);
    }

    /**
     * A compare of a value's bits, perhaps without its sign or its fraction. The encodings of one class and sign form
     * an interval, which such a mask keeps in order, so the interval's ends decide.
     */
    private static @Nullable ClassTest ofBits(Instruction compare) {
        ConstantInt constant = Forms.number(compare.operand(1));
        Instruction masking = Forms.as(compare.operand(0), Opcode.AND);
        ConstantInt mask = masking == null ? null : Forms.number(masking.operand(1));
        Value subject = FloatForms.bitsOf(masking == null ? compare.operand(0) : masking.operand(0));
        if (constant == null || subject == null || (masking != null && mask == null)) {
            return null;
        }
        FloatFormat format = FloatValue.formatOf(subject.type());
        long sign = FloatValue.zero(format, true).low();
        long infinity = FloatValue.infinity(format, false).low();
        long kept = mask == null ? -1 : mask.unsigned();
        if ((kept & (sign - 1)) != sign - 1 && (kept & (sign - 1)) != infinity) {
            return null;
        }
        long normal = FloatValue.smallestNormal(format).low();
        long[] starts = {
            0, 1, normal, infinity, infinity + 1, FloatValue.nan(format).low(), sign
        };
        int whenTrue = 0;
        int whenFalse = 0;
        for (int i = 0; i < 2 * (starts.length - 1); i++) {
            long side = i % 2 == 0 ? 0 : sign;
            int one = new FloatValue(format, side | starts[i / 2], 0).classify();
            ConstantInt least = constant.intType().constant((side | starts[i / 2]) & kept);
            ConstantInt greatest = constant.intType().constant((side | (starts[i / 2 + 1] - 1)) & kept);
            boolean between = IntegerFolds.holds(Predicate.ULE, least, constant)
                    && IntegerFolds.holds(Predicate.ULE, constant, greatest);
            for (ConstantInt sample : List.of(least, greatest, between ? constant : least)) {
                boolean holds = IntegerFolds.holds(compare.predicate(), sample, constant);
                whenTrue |= holds ? one : 0;
                whenFalse |= holds ? 0 : one;
            }
        }
        return new ClassTest(subject, whenTrue, whenFalse);
    }

    /** One {@code fcmp}, in no block, that tests for exactly these classes; null if there is none. */
    static @Nullable Instruction asCompare(Value subject, int classes, Function function) {
        if (function.has(Attr.STRICTFP)) {
            return null;
        }
        FloatFormat format = FloatValue.formatOf(subject.type());
        DenormalMode.Flush input = DenormalMode.of(function, subject.type()).input();
        FloatValue infinity = FloatValue.infinity(format, false);
        for (FloatValue constant : List.of(FloatValue.zero(format, false), infinity, infinity.negate())) {
            int accepted = outcomes(classes, constant, input);
            if ((accepted & outcomes(FloatClass.ALL & ~classes, constant, input)) == 0) {
                return Instructions.compare(
                        Predicate.ofOrdinal(accepted), subject, constant.toConstant(subject.type()));
            }
        }
        return null;
    }

    /** One instruction that tests for these classes: a compare if there is one, and else {@code llvm.is.fpclass}. */
    static Value build(Value subject, int classes, Function function, IrBuilder builder) {
        Instruction compare = asCompare(subject, classes, function);
        if (compare != null) {
            return builder.emit(compare);
        }
        Type type = subject.type();
        Types types = type.types();
        Value test = builder.intrinsic(
                Intrinsic.IS_FPCLASS,
                List.of(type),
                type.withScalar(types.i1()),
                subject,
                types.i32().constant(classes));
        return FloatForms.inEnvironmentOf(function, test);
    }
}
