package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Removes conversions, and computes in the narrow format what was only widened to be computed. */
final class Conversions {
    private Conversions() {}

    static @Nullable Value combine(Instruction cast, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        if (!(cast.operand(0) instanceof Instruction source)) {
            return null;
        }
        Type type = cast.type();
        if (source.is(Opcode.SITOFP) || source.is(Opcode.UITOFP)) {
            return reporter.fired(Rewrite.CONVERT_ONCE, ofInteger(cast, source, facts, builder));
        }
        if (source.is(Opcode.FPEXT) && agreeOnDenormals(source.operand(0).type(), source.type(), facts)) {
            Value narrow = source.operand(0);
            return reporter.fired(
                    Rewrite.CONVERT_ONCE,
                    type.scalar().isInt() ? builder.cast(cast.opcode(), narrow, type) : convert(narrow, type, builder));
        }
        boolean narrows = cast.is(Opcode.FPTRUNC) && source.hasOneUse() && agreeOnDenormals(type, source.type(), facts);
        return narrows ? reporter.fired(Rewrite.NARROW_FLOAT, narrow(source, type, facts, builder)) : null;
    }

    private static boolean agreeOnDenormals(Type one, Type other, FloatFacts facts) {
        return FloatValue.supports(one)
                && FloatValue.supports(other)
                && facts.denormals(one).isIeee()
                && facts.denormals(other).isIeee();
    }

    /** Whether every value of one type is a value of the other. */
    private static boolean fitsIn(Type narrow, Type wide) {
        FloatFormat from = FloatValue.formatOf(narrow);
        FloatFormat to = FloatValue.formatOf(wide);
        return from.precision() <= to.precision() && from.exponentBits() <= to.exponentBits();
    }

    /** Null between half and bfloat, which no one instruction converts. */
    private static @Nullable Value convert(Value value, Type type, IrBuilder builder) {
        if (fitsIn(value.type(), type)) {
            return builder.cast(Opcode.FPEXT, value, type);
        }
        return fitsIn(type, value.type()) ? builder.cast(Opcode.FPTRUNC, value, type) : null;
    }

    private static @Nullable Value ofInteger(
            Instruction cast, Instruction source, FloatFacts facts, IrBuilder builder) {
        Value integer = source.operand(0);
        boolean signed = source.is(Opcode.SITOFP);
        if (!FloatValue.supports(source.type())) {
            return null;
        }
        boolean exact = facts.convertsExactly(integer, signed, source.type());
        if (cast.type().scalar().isFloat()) {
            return exact ? builder.cast(source.opcode(), integer, cast.type()) : null;
        }
        // An integer that was rounded is too large for a result this narrow, which is then poison.
        boolean roundedIsPoison =
                cast.type().scalarBits() <= FloatValue.formatOf(source.type()).precision();
        return exact || roundedIsPoison ? builder.resize(integer, cast.type(), signed) : null;
    }

    /** The same number in a narrower type, if it takes no instruction: an extended value, or a constant that fits. */
    static @Nullable Value existingAs(Value value, Type narrow, FloatFacts facts) {
        if (!agreeOnDenormals(narrow, value.type(), facts)) {
            return null;
        }
        Value source = FloatForms.operandOf(value, FloatOperation.FPEXT);
        if (source != null || !(value instanceof Constant)) {
            return source != null && source.type() == narrow ? source : null;
        }
        DataLayout layout = facts.function().module().layout();
        Constant there = ConstantFolder.fold(Instructions.cast(Opcode.FPTRUNC, value, narrow), layout);
        Constant back = there == null
                ? null
                : ConstantFolder.fold(Instructions.cast(Opcode.FPEXT, there, value.type()), layout);
        return back == value ? there : null;
    }

    private static boolean hasValueIn(Value value, Type narrow, FloatFacts facts) {
        Value source = FloatForms.operandOf(value, FloatOperation.FPEXT);
        return existingAs(value, narrow, facts) != null
                || (source != null
                        && Forms.hasOneUse(value)
                        && agreeOnDenormals(source.type(), narrow, facts)
                        && fitsIn(source.type(), narrow));
    }

    /** Computes in the narrow type an operation whose result is truncated to it. */
    private static @Nullable Value narrow(Instruction wide, Type type, FloatFacts facts, IrBuilder builder) {
        if (wide.is(Opcode.SELECT)) {
            boolean pays = isExtendedFrom(wide.operand(1), type) || isExtendedFrom(wide.operand(2), type);
            return pays
                    ? builder.select(
                            wide.operand(0),
                            truncate(wide.operand(1), type, facts, builder),
                            truncate(wide.operand(2), type, facts, builder))
                    : null;
        }
        FloatOperation operation = FloatOperation.of(wide);
        if (operation == null || !FloatForms.isPure(wide, operation) || !roundsAlike(operation, wide.type(), type)) {
            return null;
        }
        for (int i = 0; i < operation.arity(); i++) {
            if (!hasValueIn(wide.operand(i), type, facts)) {
                return null;
            }
        }
        Value[] operands = new Value[operation.arity()];
        Arrays.setAll(operands, i -> truncate(wide.operand(i), type, facts, builder));
        // The narrow operation overflows, or underflows to a zero, where only the truncation did.
        return FloatForms.build(operation, wide.flags() & ~(Flags.NINF | Flags.NSZ), builder, operands);
    }

    private static boolean isExtendedFrom(Value value, Type type) {
        Instruction extension = Forms.sole(value, Opcode.FPEXT);
        return extension != null && extension.operand(0).type() == type;
    }

    private static Value truncate(Value value, Type type, FloatFacts facts, IrBuilder builder) {
        Value existing = existingAs(value, type, facts);
        return existing != null ? existing : builder.cast(Opcode.FPTRUNC, value, type);
    }

    /** With 2p + 2 digits, and room below the narrow type's subnormals, rounding twice is rounding once (Figueroa). */
    private static boolean roundsAlike(FloatOperation operation, Type wide, Type narrow) {
        FloatFormat from = FloatValue.formatOf(wide);
        FloatFormat to = FloatValue.formatOf(narrow);
        return switch (operation) {
            case FADD, FSUB, FMUL, FDIV, SQRT ->
                from.precision() >= 2 * to.precision() + 2 && from.exponentBits() > to.exponentBits() + 1;
            case FREM, FNEG, FABS, COPYSIGN -> true;
            default -> false;
        };
    }

    /** An operation whose result is a value of its operands' narrow type is done there, and extended afterwards. */
    static @Nullable Value extendLast(Instruction call, FloatOperation operation, FloatFacts facts, IrBuilder builder) {
        Instruction extension = Forms.sole(call.operand(0), Opcode.FPEXT);
        Value[] operands = new Value[operation.arity()];
        for (int i = 0; i < operands.length; i++) {
            Value operand = extension == null
                    ? null
                    : existingAs(call.operand(i), extension.operand(0).type(), facts);
            if (operand == null) {
                return null;
            }
            operands[i] = operand;
        }
        return builder.cast(Opcode.FPEXT, FloatForms.build(operation, call.flags(), builder, operands), call.type());
    }
}
