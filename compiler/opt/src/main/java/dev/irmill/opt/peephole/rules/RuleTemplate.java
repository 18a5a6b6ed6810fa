package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Block;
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
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rule at one typing: its pattern and its result as instructions, the latter made by the code that applies rules.
 * Variables and integer constants are phis without operands.
 */
public final class RuleTemplate {
    private final Rule rule;
    private final Type[] types;
    private final Bindings bindings;
    private final Function function;
    private final Block block;
    private final List<Value> variables = new ArrayList<>();
    private final Map<Value, Formula> formulas = new LinkedHashMap<>();
    private final Map<Instruction, Term.Operation> terms = new HashMap<>();
    private final Set<Integer> filled = new HashSet<>();
    private final Value result;

    /** Builds a result in which constants are not yet computed. */
    final class Recorder extends ResultBuilder {
        private Recorder(IrBuilder builder) {
            super(bindings, builder, 0);
        }

        @Override
        Value build(Term term, Type type) {
            if (term instanceof Term.Numeral numeral) {
                return placeholder(numeral, type);
            }
            Value value = super.build(term, type);
            if (term instanceof Term.Operation operation
                    && value instanceof Instruction made
                    && made.opcode() == operation.operator().opcode()
                    && !isMatched(made)) {
                terms.putIfAbsent(made, operation);
            }
            return value;
        }
    }

    RuleTemplate(Rule rule, Type[] types, IrModule module) {
        this.rule = rule;
        this.types = types;
        Symbol symbol = new Symbol(module.types().ptr(), null);
        function = module.addFunction(symbol, module.types().function(types[0], List.of(), false));
        block = function.addBlock(null);
        bindings = new Bindings(new ValueFacts(function));
        Instruction exit = block.append(Instructions.ret(emit(rule.pattern)));
        result = new Recorder(IrBuilder.exact(module).before(exit)).build(rule.result, types[0]);
    }

    private Value emit(Term term) {
        int slot = Variant.slotOf(term);
        if (!filled.add(slot)) {
            return bindings.get(slot);
        }
        Value value;
        if (term instanceof Term.Operation operation) {
            Value[] operands = operation.operands().stream().map(this::emit).toArray(Value[]::new);
            Instruction instruction =
                    ResultBuilder.instantiate(operation.operator(), types[slot], operands, function.module());
            instruction.setFlags(operation.flags());
            terms.put(instruction, operation);
            value = block.append(instruction);
        } else if (term instanceof Term.Numeral numeral) {
            value = placeholder(numeral, types[slot]);
        } else if (term instanceof Term.Real real) {
            value = ResultBuilder.real(real.value(), types[slot]);
        } else {
            value = block.prepend(Instructions.phi(types[slot]));
            variables.add(value);
        }
        bindings.set(slot, value);
        return value;
    }

    private Value placeholder(Term.Numeral numeral, Type type) {
        Value placeholder = block.prepend(Instructions.phi(type));
        if (numeral.value() != null) {
            formulas.put(placeholder, numeral.value());
        }
        return placeholder;
    }

    /** What the pattern matched, by the slots that formulas name. The first is the root. */
    public List<Value> slots() {
        return IntStream.range(0, types.length).mapToObj(bindings::get).toList();
    }

    public Value result() {
        return result;
    }

    public @Nullable Formula guard() {
        return rule.guard;
    }

    /** The placeholders for any value. Each other one is for an integer constant. */
    public List<Value> variables() {
        return variables;
    }

    /** The constants that the rule does not leave open, with their values. */
    public Map<Value, Formula> formulas() {
        return formulas;
    }

    /** Whether an instruction is one of the pattern's, which may have more flags than it shows. */
    public boolean isMatched(Instruction instruction) {
        return slots().contains(instruction);
    }

    /** The flags that an instruction of the result gets if all those of the pattern that have them here have them. */
    public int optionalFlags(Instruction instruction) {
        Term.Operation term = terms.get(instruction);
        return term == null ? 0 : term.optionalFlags();
    }

    /** What the optimizer computes for a formula of this type, or for a test, when the slots hold these values. */
    public BigInteger evaluate(Formula formula, Type type, List<Value> slots) {
        Bindings concrete = new Bindings(new ValueFacts(function));
        for (int slot = 0; slot < slots.size(); slot++) {
            concrete.set(slot, slots.get(slot));
        }
        concrete.complete(slots.size());
        return ((ConstantInt) concrete.constant(formula, type)).bigUnsigned();
    }
}
