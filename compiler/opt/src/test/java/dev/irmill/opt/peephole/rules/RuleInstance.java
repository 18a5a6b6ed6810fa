package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.ValueFacts;
import java.util.ArrayList;
import java.util.List;

/** A rule at one typing: a function that computes its pattern, and a twin on which the engine applies it. */
final class RuleInstance {
    /** The slots of the constants that the pattern leaves open, and of its variables. */
    final List<Integer> constants = new ArrayList<>();

    final List<Integer> variables = new ArrayList<>();
    final Type[] types;
    final Function source;
    final Function target;

    private final Rule rule;
    private final Guard guard;
    private final Variant variant;
    private final Value[] sourceValues;
    private final Value[] targetValues;
    private final Bindings bindings;
    private final RuleMatcher matcher;
    private final IrBuilder builder;

    RuleInstance(Rule rule, Guard guard, Type[] typing, IrModule module) {
        this.rule = rule;
        this.guard = guard;
        Rule structural =
                new Rule(rule.name, rule.text, rule.pattern, guard.onConstants(), rule.result, rule.slotCount);
        variant = Variant.of(structural, rule.pattern.operator().key()).get(0);
        types = typing;
        for (Variant.Step step : variant.steps()) {
            if (step.kind() == Variant.Kind.BIND) {
                variables.add(step.slot());
            }
        }
        sourceValues = new Value[types.length];
        targetValues = new Value[types.length];
        source = define(sourceValues, module);
        target = define(targetValues, module);
        for (Term.Numeral numeral : numerals()) {
            if (numeral.value() == null) {
                constants.add(numeral.slot());
            }
        }
        bindings = new Bindings(new ValueFacts(source));
        matcher = new RuleMatcher(new ValueFacts(target));
        builder = IrBuilder.exact(module).before(target.entry().terminator());
        for (int slot = 0; slot < types.length; slot++) {
            bindings.set(slot, sourceValues[slot]);
        }
        bindings.complete(types.length);
    }

    private List<Term.Numeral> numerals() {
        return rule.operations.stream()
                .flatMap(operation -> operation.operands().stream())
                .filter(Term.Numeral.class::isInstance)
                .map(Term.Numeral.class::cast)
                .toList();
    }

    private Function define(Value[] values, IrModule module) {
        List<Type> parameters = variables.stream().map(slot -> types[slot]).toList();
        Symbol symbol = new Symbol(module.types().ptr(), null);
        Function function = module.addFunction(symbol, module.types().function(types[0], parameters, false));
        for (int i = 0; i < variables.size(); i++) {
            values[variables.get(i)] = function.argument(i);
        }
        Block block = function.addBlock(null);
        block.append(Instructions.ret(emit(rule.pattern, values, block)));
        return function;
    }

    private Value emit(Term term, Value[] values, Block block) {
        int slot = Variant.slotOf(term);
        if (term instanceof Term.Operation operation) {
            Value[] operands = operation.operands().stream()
                    .map(operand -> emit(operand, values, block))
                    .toArray(Value[]::new);
            IrModule module = block.function().module();
            Instruction instruction = ResultBuilder.instantiate(operation.operator(), types[slot], operands, module);
            instruction.setFlags(operation.flags());
            values[slot] = block.append(instruction);
        } else if (term instanceof Term.Real real) {
            values[slot] = ResultBuilder.real(real.value(), types[slot]);
        } else if (term instanceof Term.Numeral) {
            values[slot] = types[slot].zero();
        }
        return values[slot];
    }

    /** Gives the pattern's instructions flags beyond those that it demands, by slot. */
    void addFlags(int[] extra) {
        for (Term.Operation operation : rule.operations) {
            int slot = operation.slot();
            ((Instruction) sourceValues[slot]).setFlags(operation.flags() | extra[slot]);
            ((Instruction) targetValues[slot]).setFlags(operation.flags() | extra[slot]);
        }
    }

    /** Puts these open constants in, and rewrites the twin. Returns whether the rule applied. */
    boolean apply(Constant[] chosen) {
        for (int i = 0; i < chosen.length; i++) {
            bindings.set(constants.get(i), chosen[i]);
        }
        for (Variant.Step step : variant.steps()) {
            Term term = step.kind() == Variant.Kind.OPERATION ? null : termAt(step);
            if (term instanceof Term.Numeral numeral && numeral.value() != null) {
                bindings.set(step.slot(), bindings.constant(numeral.value(), types[step.slot()]));
            }
            if (term != null && sourceValues[step.slot()] instanceof ConstantInt) {
                ((Instruction) sourceValues[step.user()]).setOperand(step.operand(), bindings.get(step.slot()));
                ((Instruction) targetValues[step.user()]).setOperand(step.operand(), bindings.get(step.slot()));
            }
        }
        Instruction root = (Instruction) targetValues[0];
        if (!matcher.matches(variant, root)) {
            return false;
        }
        Instruction exit = target.entry().terminator();
        exit.setOperand(0, root);
        while (exit.previous() != root) {
            exit.previous().erase();
        }
        exit.setOperand(0, matcher.build(variant.rule(), builder));
        return true;
    }

    private Term termAt(Variant.Step step) {
        for (Term.Operation operation : rule.operations) {
            if (operation.slot() == step.user()) {
                return operation.operands().get(step.operand());
            }
        }
        throw new AssertionError(step);
    }

    /** Whether the guard's questions about values can be answered so that the rule fires on these inputs. */
    boolean admits(Constant[] inputs) {
        for (int i = 0; i < inputs.length; i++) {
            bindings.set(variables.get(i), inputs[i]);
        }
        return guard.admits(bindings);
    }
}
