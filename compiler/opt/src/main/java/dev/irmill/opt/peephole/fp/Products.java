package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import org.jspecify.annotations.Nullable;

/** Products, quotients and negations with constant operands. */
final class Products {
    private Products() {}

    static @Nullable Value combine(Instruction instruction, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        if (instruction.is(Opcode.FNEG)) {
            return reporter.fired(Rewrite.NEGATE_CONSTANT, negation(instruction, builder));
        }
        int at = constantIndex(instruction);
        if (at < 0) {
            return null;
        }
        Value constant = instruction.operand(at);
        Value negated = FloatForms.operandOf(instruction.operand(1 - at), FloatOperation.FNEG);
        if (negated != null) {
            Instruction copy = instruction.copy();
            copy.setOperand(1 - at, negated);
            copy.setOperand(at, builder.unary(Opcode.FNEG, constant));
            return reporter.fired(Rewrite.NEGATE_CONSTANT, builder.emit(copy));
        }
        Value merged = instruction.has(Flags.REASSOC) ? mergeConstants(instruction, at, facts, builder) : null;
        if (merged != null) {
            return reporter.fired(Rewrite.MERGE_FACTORS, merged);
        }
        boolean divides = instruction.is(Opcode.FDIV) && at == 1;
        return divides ? reporter.fired(Rewrite.DIVIDE_BY_CONSTANT, byReciprocal(instruction, facts, builder)) : null;
    }

    /** Which operand of a product or quotient is a constant; -1 if none is, or for any other value. */
    private static int constantIndex(Value value) {
        if (!(value instanceof Instruction instruction) || !(value.is(Opcode.FMUL) || value.is(Opcode.FDIV))) {
            return -1;
        }
        if (Forms.isImmediate(instruction.operand(1))) {
            return 1;
        }
        return Forms.isImmediate(instruction.operand(0)) ? 0 : -1;
    }

    private static @Nullable Value negation(Instruction negation, IrBuilder builder) {
        if (!(negation.operand(0) instanceof Instruction operand) || !operand.hasOneUse()) {
            return null;
        }
        int at = constantIndex(operand);
        if (at >= 0) {
            return FloatForms.rebuild(operand, at, builder.unary(Opcode.FNEG, operand.operand(at)), builder);
        }
        if (negation.has(Flags.NSZ) && operand.is(Opcode.FADD) && Forms.isImmediate(operand.operand(1))) {
            Value constant = builder.unary(Opcode.FNEG, operand.operand(1));
            return builder.binary(Opcode.FSUB, constant, operand.operand(0), operand.flags() | Flags.NSZ);
        }
        return null;
    }

    /** Two operations with constants become one, if the constants combine to a normal number. */
    private static @Nullable Value mergeConstants(Instruction outer, int at, FloatFacts facts, IrBuilder builder) {
        int innerAt = constantIndex(outer.operand(1 - at));
        if (innerAt < 0) {
            return null;
        }
        Instruction inner = (Instruction) outer.operand(1 - at);
        int flags = outer.flags() & inner.flags();
        boolean outerDivides = outer.is(Opcode.FDIV);
        if ((flags & Flags.REASSOC) == 0 || (outerDivides && !outer.has(Flags.ARCP))) {
            return null;
        }
        // Whether each of the three factors stands below the line.
        boolean innerBelow = outerDivides && at == 0;
        boolean outerConstantBelow = outerDivides && at == 1;
        boolean innerConstantBelow = innerBelow != (inner.is(Opcode.FDIV) && innerAt == 1);
        boolean valueBelow = innerBelow != (inner.is(Opcode.FDIV) && innerAt == 0);
        Value first = outerConstantBelow ? inner.operand(innerAt) : outer.operand(at);
        Value second = outerConstantBelow ? outer.operand(at) : inner.operand(innerAt);
        Opcode opcode = outerConstantBelow == innerConstantBelow ? Opcode.FMUL : Opcode.FDIV;
        Constant merged = FloatForms.fold(opcode, first, second, facts.function());
        if (merged == null || !facts.isNever(merged, ~FloatClass.NORMAL)) {
            return null;
        }
        Value value = inner.operand(1 - innerAt);
        if (valueBelow) {
            return builder.binary(Opcode.FDIV, merged, value, flags);
        }
        return builder.binary(
                outerConstantBelow && innerConstantBelow ? Opcode.FDIV : Opcode.FMUL, value, merged, flags);
    }

    private static @Nullable Value byReciprocal(Instruction quotient, FloatFacts facts, IrBuilder builder) {
        Constant divisor = (Constant) quotient.operand(1);
        Constant reciprocal =
                FloatForms.fold(Opcode.FDIV, FloatForms.number(divisor.type(), 1), divisor, facts.function());
        if (reciprocal == null
                || !facts.isNever(reciprocal, ~FloatClass.NORMAL)
                || !facts.isNever(divisor, ~FloatClass.NORMAL)) {
            return null;
        }
        return quotient.has(Flags.ARCP) || isPowerOfTwo(divisor)
                ? builder.binary(Opcode.FMUL, quotient.operand(0), reciprocal, quotient.flags())
                : null;
    }

    private static boolean isPowerOfTwo(Constant constant) {
        FloatValue value = FloatValue.of(constant);
        if (value != null) {
            return value.significand().bitCount() == 1;
        }
        return constant instanceof ConstantAggregate
                && constant.operands().stream().allMatch(Products::isPowerOfTwo);
    }
}
