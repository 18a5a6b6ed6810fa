package dev.irmill.prove.rules;

import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.peephole.rules.Formula;
import dev.irmill.opt.peephole.rules.RuleTemplate;
import dev.irmill.prove.semantics.Choices;
import dev.irmill.prove.semantics.FloatBits;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.LaneOperations;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Answer;
import dev.irmill.prove.smt.Deadline;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Game;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import dev.irmill.prove.smt.Strategy;
import dev.irmill.prove.smt.Substitution;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One rule at one typing, as the question whether its guard can hold while its result does something that its pattern
 * cannot. Constants, inputs, poison, undef and the flags that can reach the result are all unknowns.
 */
final class RuleEncoding {
    private static final int MOST_READS = 4;

    private final RuleTemplate template;
    private final List<Value> slots;
    private final Pool pool = new Pool();
    private final Formulas formulas;
    private final Map<Value, Input> inputs = new LinkedHashMap<>();

    /** How often the result reads each value, through all the instructions that it makes or keeps. */
    private final Map<Value, Integer> reads = new HashMap<>();

    private final Map<Expr, String> flagNames = new LinkedHashMap<>();
    private final Expr guard;

    /** The pattern or the result. */
    private final class Side {
        final Choices choices = new Choices(pool);
        final LaneOperations operations = new LaneOperations(choices);
        final Map<Value, Lane> lanes = new HashMap<>();
        Expr traps = pool.truth(false);

        Lane read(Value value) {
            Lane lane = lanes.get(value);
            if (lane != null) {
                return choices.use(List.of(lane)).get(0);
            }
            if (value instanceof ConstantFloat real) {
                BigInteger bits = Objects.requireNonNull(FloatValue.of(real)).bits();
                return Lane.of(pool.bits(real.type().scalarBits(), bits));
            }
            lane = value.is(Opcode.PHI) ? inputOf(value).lane(choices) : evaluate((Instruction) value);
            lanes.put(value, lane);
            return lane;
        }

        private Lane evaluate(Instruction instruction) {
            List<Lane> operands =
                    operandsOf(instruction).stream().map(this::read).toList();
            traps = traps.or(LaneOperations.traps(instruction, operands));
            return operations.evaluate(instruction, flag -> has(instruction, flag), operands);
        }
    }

    RuleEncoding(RuleTemplate template) {
        this.template = template;
        this.slots = template.slots();
        this.formulas = new Formulas(pool, slots, slot -> inputOf(slots.get(slot)));
        countReads(template.result());
        Formula declared = template.guard();
        guard = declared == null ? pool.truth(true) : formulas.holds(declared);
    }

    static List<Value> operandsOf(Instruction instruction) {
        int count = instruction.opcode().isCall() ? instruction.argumentCount() : instruction.operandCount();
        return IntStream.range(0, count).mapToObj(instruction::operand).toList();
    }

    private void countReads(Value value) {
        reads.merge(value, 1, Integer::sum);
        if (value instanceof Instruction instruction) {
            operandsOf(instruction).forEach(this::countReads);
        }
    }

    private Input inputOf(Value placeholder) {
        Input input = inputs.get(placeholder);
        if (input == null) {
            input = newInput(placeholder);
            inputs.put(placeholder, input);
        }
        return input;
    }

    private Input newInput(Value placeholder) {
        int count = Math.max(1, reads.getOrDefault(placeholder, 0));
        if (!placeholder.is(Opcode.PHI)
                || (count > MOST_READS && template.variables().contains(placeholder))) {
            throw new Unsupported("a guard about an instruction, or a result that reads a value very often");
        }
        Sort sort = Sort.bits(placeholder.type().scalarBits());
        if (template.variables().contains(placeholder)) {
            List<Expr> members = Stream.generate(() -> pool.fresh("value", sort))
                    .limit(count)
                    .toList();
            return new Input(members, pool.fresh("poison", Sort.BOOL));
        }
        Formula formula = template.formulas().get(placeholder);
        return Input.constant(formula == null ? pool.fresh("constant", sort) : formulas.value(formula, sort.width()));
    }

    /** More flags make a pattern less defined, so they matter only where the result copies them or keeps them. */
    private Expr has(Instruction instruction, int flag) {
        boolean optional = (template.optionalFlags(instruction) & flag) != 0;
        if (instruction.has(flag)) {
            return pool.truth(true);
        }
        if (!template.isMatched(instruction)) {
            return optional ? allMatchedHave(flag) : pool.truth(false);
        }
        if (!(optional || reads.containsKey(instruction)) || !admits(instruction, flag)) {
            return pool.truth(false);
        }
        String name = FlagNames.of(flag) + " on " + instruction.opcode().keyword();
        Expr unknown = pool.unknown(name + slots.indexOf(instruction), Sort.BOOL);
        flagNames.put(unknown, name);
        return unknown;
    }

    private static boolean admits(Instruction instruction, int flag) {
        return flag != Flags.NNEG || instruction.is(Opcode.ZEXT) || instruction.is(Opcode.UITOFP);
    }

    private Expr allMatchedHave(int flag) {
        Expr all = pool.truth(true);
        for (Value slot : slots) {
            if (slot instanceof Instruction matched && (template.optionalFlags(matched) & flag) != 0) {
                all = all.and(has(matched, flag));
            }
        }
        return all;
    }

    /** Whether the guard fails for these types, whatever the values. */
    boolean isRuledOut() {
        return guard.isFalse();
    }

    /** Whether the rule can fire where the pattern gives a value, so that its proof says something. */
    boolean canFire(Strategy strategy, Deadline deadline) {
        Side pattern = new Side();
        Lane root = pattern.read(slots.get(0));
        Expr fires = applies().and(pattern.traps.or(root.poison()).not());
        return strategy.decide(fires, List.of(), deadline).isSometimes();
    }

    private Expr applies() {
        Expr applies = guard.and(formulas.assumptions());
        for (Value variable : template.variables()) {
            for (Expr member : variable.type().isFloat() ? inputOf(variable).members() : List.<Expr>of()) {
                applies = applies.and(FloatBits.of(variable.type()).isCanonical(member));
            }
        }
        return applies;
    }

    Answer findCounterexample(Strategy strategy, Deadline deadline) {
        Side pattern = new Side();
        Side result = new Side();
        Lane before = pattern.read(slots.get(0));
        Lane after = result.read(template.result());
        Expr wrong =
                pattern.traps.not().and(result.traps.or(after.refines(before).not()));
        Substitution guess = pattern.choices.imitate(result.choices, Map.of(before.bits(), after.bits()));
        List<Expr> shown = new ArrayList<>(flagNames.keySet());
        for (Input input : inputs.values()) {
            shown.addAll(input.members());
            shown.add(input.poison());
        }
        List<Expr> likely = new ArrayList<>(List.of(after.bits(), after.bits().xor(pool.signBit(after.width()))));
        likely.addAll(result.choices.variables());
        return new Game(strategy, wrong, applies(), pattern.choices.variables()).play(guess, likely, shown, deadline);
    }

    /** The pattern with a counterexample's values in it. */
    String describe(Answer counterexample) {
        String flags = flagNames.entrySet().stream()
                .filter(flag -> counterexample.valueOf(flag.getKey()).isTrue())
                .map(flag -> ", with " + flag.getValue())
                .collect(Collectors.joining());
        return describe(slots.get(0), counterexample) + flags;
    }

    private String describe(Value value, Answer counterexample) {
        Input input = inputs.get(value);
        if (input != null) {
            String members = input.members().stream()
                    .map(member ->
                            "0x" + counterexample.valueOf(member).number().toString(16))
                    .distinct()
                    .collect(Collectors.joining("|"));
            return value.type() + ":" + (counterexample.valueOf(input.poison()).isTrue() ? "poison" : members);
        }
        if (!(value instanceof Instruction instruction)) {
            return String.valueOf(Objects.requireNonNull(FloatValue.of(value)).toDouble());
        }
        String head = instruction.opcode().isCompare()
                ? instruction.predicate().keyword()
                : instruction.opcode().keyword();
        head = instruction.opcode().isCall() ? instruction.intrinsic().baseName() : head;
        return operandsOf(instruction).stream()
                .map(operand -> describe(operand, counterexample))
                .collect(Collectors.joining(" ", "(" + head + " ", ")"));
    }
}
