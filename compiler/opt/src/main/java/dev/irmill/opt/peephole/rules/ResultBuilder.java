package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.CallSite;
import dev.irmill.ir.Constant;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the result of a rule that has matched. Types flow from the root down, and from operands into casts. */
sealed class ResultBuilder permits RuleTemplate.Recorder {
    private final Bindings bindings;
    private final IrBuilder builder;
    private final int sharedFlags;

    ResultBuilder(Bindings bindings, IrBuilder builder, int sharedFlags) {
        this.bindings = bindings;
        this.builder = builder;
        this.sharedFlags = sharedFlags;
    }

    /** The value of a term that is not an operation. */
    static Value leaf(Term term, Type type, Bindings bindings) {
        if (term instanceof Term.Numeral numeral) {
            return bindings.constant(Objects.requireNonNull(numeral.value()), type);
        }
        return term instanceof Term.Real real ? real(real.value(), type) : bindings.get(Variant.slotOf(term));
    }

    static Constant real(double value, Type type) {
        return FloatValue.of(FloatValue.formatOf(type), value).toConstant(type);
    }

    Value build(Term term, Type type) {
        if (!(term instanceof Term.Operation operation)) {
            return leaf(term, type, bindings);
        }
        Value[] operands = new Value[operation.operands().size()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = build(operation.operands().get(i), operandType(operation, i, type));
        }
        if (operation.operator().opcode().isCast() && operands[0].type() == type) {
            return operands[0];
        }
        Instruction instruction = instantiate(operation.operator(), type, operands, builder.module());
        if (instruction.opcode() == operation.operator().opcode()) {
            instruction.setFlags(operation.flags() | (operation.optionalFlags() & sharedFlags));
        }
        return builder.emit(instruction);
    }

    /** An instruction in no block. An extension to a narrower type is a truncation. */
    static Instruction instantiate(Operator operator, Type type, Value[] operands, IrModule module) {
        Predicate predicate = operator.predicate();
        if (predicate != null) {
            return Instructions.compare(predicate, operands[0], operands[1]);
        }
        Opcode opcode = operator.opcode();
        if (opcode == Opcode.CALL) {
            List<Type> parameters = new ArrayList<>();
            for (Value operand : operands) {
                parameters.add(operand.type());
            }
            FunctionType signature = module.types().function(type, parameters, false);
            List<Type> overloads = changesType(operator) ? List.of(type, parameters.get(0)) : List.of(type);
            Symbol callee = module.declare(operator.intrinsic().nameFor(overloads), signature);
            return Instructions.call(CallSite.of(signature), callee, List.of(operands));
        }
        boolean extension = opcode == Opcode.ZEXT || opcode == Opcode.SEXT;
        boolean narrows = extension && type.scalarBits() < operands[0].type().scalarBits();
        return Instructions.of(narrows ? Opcode.TRUNC : opcode, type, operands);
    }

    /** Whether the operands' type is not the result's. */
    static boolean changesType(Operator operator) {
        return operator.opcode().isCast()
                || operator.opcode().isCompare()
                || operator.intrinsic() == Intrinsic.SCMP
                || operator.intrinsic() == Intrinsic.UCMP;
    }

    private Type operandType(Term.Operation operation, int index, Type result) {
        Operator operator = operation.operator();
        if (operator.takesSwitchAt(index)) {
            return result.types().i1();
        }
        if (operator.opcode() == Opcode.SELECT && index == 0) {
            return result.withScalar(result.types().i1());
        }
        if (changesType(operator)) {
            return Objects.requireNonNull(firstTypeOf(operation.operands(), 0), "the operands' type is open");
        }
        return result;
    }

    private @Nullable Type firstTypeOf(List<Term> terms, int from) {
        for (int i = from; i < terms.size(); i++) {
            Type type = typeOf(terms.get(i));
            if (type != null) {
                return type;
            }
        }
        return null;
    }

    private @Nullable Type typeOf(Term term) {
        if (term instanceof Term.Variable variable) {
            return bindings.get(variable.slot()).type();
        }
        if (!(term instanceof Term.Operation operation)) {
            return null;
        }
        if (operation.typeSlot() != Term.NO_SLOT) {
            return bindings.get(operation.typeSlot()).type();
        }
        Opcode opcode = operation.operator().opcode();
        if (opcode.isCompare()) {
            return bindings.get(0).type().withScalar(builder.types().i1());
        }
        return changesType(operation.operator())
                ? null
                : firstTypeOf(operation.operands(), opcode == Opcode.SELECT ? 1 : 0);
    }
}
