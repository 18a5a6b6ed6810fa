package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Collects like terms in sums that may be reassociated: {@code 5 * x + x} is {@code 6 * x}, and {@code (x + 1) + (y +
 * 2)} is {@code (x + y) + 3}. The sum is built again only if that takes fewer instructions, or merges constants.
 */
final class Sums {
    private static final int NEEDED = Flags.REASSOC | Flags.NSZ;
    private static final int DEEPEST = 3;

    private final FloatFormat format;
    private final List<Value> values = new ArrayList<>();
    private final List<FloatValue> coefficients = new ArrayList<>();
    private FloatValue constant;
    private int constants;
    private int freed;
    private int flags;

    private Sums(Instruction root) {
        this.format = FloatValue.formatOf(root.type());
        this.constant = FloatValue.zero(format, false);
        this.flags = root.flags();
    }

    static @Nullable Value combine(Instruction root, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        if (!root.has(NEEDED) || !facts.denormals(root.type()).isIeee()) {
            return null;
        }
        for (int depth = DEEPEST; depth > 1; depth--) {
            Sums sum = new Sums(root);
            sum.expand(root, FloatValue.of(sum.format, 1), depth, true);
            if (sum.pays()) {
                return reporter.fired(Rewrite.COLLECT_TERMS, sum.build(root.type(), builder));
            }
        }
        return null;
    }

    /** @param dies whether the value becomes unused once the sum is built again */
    private void expand(Value value, FloatValue coefficient, int depth, boolean dies) {
        FloatValue number = FloatValue.of(value);
        if (number != null) {
            constant =
                    FloatOperation.FADD.applyQuietly(constant, FloatOperation.FMUL.applyQuietly(coefficient, number));
            constants++;
            return;
        }
        if (!(value instanceof Instruction term) || depth == 0 || !canExpand(term)) {
            int index = values.indexOf(value);
            if (index < 0) {
                values.add(value);
                coefficients.add(coefficient);
            } else {
                coefficients.set(index, FloatOperation.FADD.applyQuietly(coefficients.get(index), coefficient));
            }
            return;
        }
        freed += dies ? 1 : 0;
        flags &= term.is(Opcode.FNEG) ? Flags.FAST : term.flags();
        Value first = term.operand(0);
        if (term.is(Opcode.FMUL)) {
            FloatValue factor = Objects.requireNonNull(FloatValue.of(term.operand(1)));
            expand(first, FloatOperation.FMUL.applyQuietly(coefficient, factor), 0, false);
        } else if (term.is(Opcode.FNEG)) {
            expand(first, coefficient.negate(), depth - 1, dies && Forms.hasOneUse(first));
        } else if (term.is(Opcode.FADD) && first == term.operand(1) && first instanceof Local twice) {
            expand(
                    first,
                    FloatOperation.FADD.applyQuietly(coefficient, coefficient),
                    depth - 1,
                    dies && twice.useCount() == 2);
        } else {
            Value second = term.operand(1);
            expand(first, coefficient, depth - 1, dies && Forms.hasOneUse(first));
            expand(
                    second,
                    term.is(Opcode.FSUB) ? coefficient.negate() : coefficient,
                    depth - 1,
                    dies && Forms.hasOneUse(second));
        }
    }

    private static boolean canExpand(Instruction term) {
        return switch (term.opcode()) {
            case FNEG -> true;
            case FADD, FSUB -> term.has(Flags.REASSOC);
            case FMUL -> term.has(Flags.REASSOC) && FloatValue.of(term.operand(1)) != null;
            default -> false;
        };
    }

    private boolean pays() {
        int terms = constant.isZero() ? 0 : 1;
        int products = 0;
        boolean allNegated = constant.isZero();
        int classes = constant.classify();
        for (FloatValue coefficient : coefficients) {
            classes |= coefficient.classify();
            terms += coefficient.isZero() ? 0 : 1;
            products += coefficient.isZero() || coefficient.withSign(false).isExactly(1) ? 0 : 1;
            allNegated &= coefficient.isZero() || coefficient.isExactly(-1);
        }
        int cost = Math.max(0, terms - 1) + products + (allNegated && terms > 0 ? 1 : 0);
        boolean ordinary = (classes & ~(FloatClass.NORMAL | FloatClass.ZERO)) == 0;
        return ordinary && (cost < freed || (cost == freed && constants > 1));
    }

    private Value build(Type type, IrBuilder builder) {
        Value sum = null;
        List<Value> subtracted = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            FloatValue coefficient = coefficients.get(i);
            if (coefficient.isExactly(-1)) {
                subtracted.add(values.get(i));
            } else if (!coefficient.isZero()) {
                sum = add(
                        sum, builder.binary(Opcode.FMUL, values.get(i), coefficient.toConstant(type), flags), builder);
            }
        }
        sum = constant.isZero() ? sum : add(sum, constant.toConstant(type), builder);
        for (Value term : subtracted) {
            sum = sum == null
                    ? FloatForms.build(FloatOperation.FNEG, flags, builder, term)
                    : builder.binary(Opcode.FSUB, sum, term, flags);
        }
        return sum == null ? type.zero() : sum;
    }

    private Value add(@Nullable Value sum, Value term, IrBuilder builder) {
        return sum == null ? term : builder.binary(Opcode.FADD, sum, term, flags);
    }
}
