package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.ir.interp.Datum;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.interp.Scalar;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.ir.verify.Verifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks for an input on which a rule's result does not refine its pattern, by running both in the interpreter.
 *
 * <p>Small widths get every constant, every input with poison among them, and every choice of the flags that can reach
 * the result. Real widths get seeded ones. Undef is tried on sets of values, since each of its uses may differ.
 */
final class RuleChecker {
    private static final List<Integer> SMALL_WIDTHS = List.of(1, 2, 3, 4, 5, 6);
    private static final List<Integer> REAL_WIDTHS = List.of(1, 8, 13, 16, 32, 64, 128);
    private static final int MAX_UNDEF_WIDTH = 3;

    private final Rule rule;
    private final Guard guard;
    private final int exhaustiveBits;
    private final int effort;
    private final SplittableRandom random;
    private final IrModule module = new IrModule();
    private final Interpreter before = Interpreter.ofAllOutcomes(module);
    private final Interpreter after = Interpreter.ofOneOutcome(module, 1);
    private final List<int[]> flagPlans;
    private final List<BigInteger> literals;
    private long definedCases;
    private String fault;

    /** @param exhaustiveBits the most bits of constants and inputs together that are gone through in full */
    RuleChecker(Rule rule, int exhaustiveBits) {
        this.rule = rule;
        this.guard = Guard.of(rule);
        this.exhaustiveBits = exhaustiveBits;
        this.effort = 1 << (Math.max(0, exhaustiveBits - 8) / 2);
        this.random = new SplittableRandom(rule.text.hashCode());
        this.flagPlans = flagPlans(rule);
        this.literals = largeLiterals(guard.onConstants()).toList();
    }

    /** A counterexample in words, or that no case made the rule fire with a defined result; null if all is well. */
    String findFault() {
        Typings typings = new Typings(rule);
        List<RuleInstance> sampled = new ArrayList<>();
        for (RuleInstance instance : instances(typings.from(scalars(SMALL_WIDTHS)), 6 * effort)) {
            if (bitsOf(instance) <= exhaustiveBits) {
                checkAll(instance);
            } else {
                sampled.add(instance);
            }
        }
        sampled.addAll(instances(typings.from(scalars(REAL_WIDTHS)), 7 * effort));
        sampled.forEach(instance -> checkSeeded(instance, 2 * effort));
        for (int i = 0; i < sampled.size() && definedCases == 0; i++) {
            checkSeeded(sampled.get(i), 100);
        }
        return fault == null && definedCases == 0 ? "it never fires" : fault;
    }

    private List<Type> scalars(List<Integer> widths) {
        Types types = module.types();
        List<Type> scalars = new ArrayList<>(List.of(types.floating(FloatFormat.HALF), types.f32(), types.f64()));
        widths.forEach(width -> scalars.add(types.integer(width)));
        return scalars;
    }

    /** The narrowest few typings that the guard admits, and as many others drawn by lot. */
    private List<RuleInstance> instances(List<Type[]> typings, int limit) {
        typings.sort(Comparator.comparingInt(
                typing -> Stream.of(typing).mapToInt(Type::scalarBits).sum()));
        List<RuleInstance> instances = new ArrayList<>();
        while (!typings.isEmpty() && instances.size() < limit) {
            Type[] typing = typings.remove(instances.size() % 2 == 0 ? 0 : random.nextInt(typings.size()));
            if (guard.admitsTypes(typing)) {
                instances.add(new RuleInstance(rule, guard, typing, module));
            }
        }
        return instances;
    }

    private static int bitsOf(RuleInstance instance) {
        return Stream.concat(instance.constants.stream(), instance.variables.stream())
                .mapToInt(slot -> instance.types[slot].scalarBits())
                .sum();
    }

    /** More flags only make a pattern less defined, so they matter only where the result copies them or keeps them. */
    private static List<int[]> flagPlans(Rule rule) {
        int[] free = new int[rule.slotCount];
        markFreeFlags(rule.pattern, false, rule, free);
        int others = Flags.OPTIONAL & ~(Flags.NUW | Flags.NSW);
        Map<String, int[]> plans = new TreeMap<>();
        for (int wrap = 0; wrap <= (Flags.NUW | Flags.NSW); wrap++) {
            for (int chosen : List.of(wrap, wrap | others)) {
                int[] plan = IntStream.of(free).map(flags -> flags & chosen).toArray();
                plans.put(Arrays.toString(plan), plan);
            }
        }
        return List.copyOf(plans.values());
    }

    private static void markFreeFlags(Term.Operation operation, boolean insideKept, Rule rule, int[] free) {
        boolean kept = insideKept || rule.keeps(operation.slot());
        int possible = switch (operation.operator().opcode()) {
            case ADD, SUB, MUL, SHL, TRUNC -> Flags.NUW | Flags.NSW;
            case UDIV, SDIV, LSHR, ASHR -> Flags.EXACT;
            case OR -> Flags.DISJOINT;
            case ZEXT -> Flags.NNEG;
            case ICMP -> Flags.SAMESIGN;
            default -> 0;
        };
        free[operation.slot()] = (operation.optionalFlags() | (kept ? possible : 0)) & ~operation.flags();
        for (Term operand : operation.operands()) {
            if (operand instanceof Term.Operation inner) {
                markFreeFlags(inner, kept, rule, free);
            }
        }
    }

    private void checkAll(RuleInstance instance) {
        List<Constant[]> inputs = tuples(instance, instance.variables, true);
        for (Constant[] constants : tuples(instance, instance.constants, false)) {
            for (int[] plan : flagPlans) {
                instance.addFlags(plan);
                if (fault != null || !instance.apply(constants)) {
                    break;
                }
                inputs.forEach(input -> compare(instance, input));
            }
        }
    }

    private static List<Constant[]> tuples(RuleInstance instance, List<Integer> slots, boolean withPoison) {
        List<Constant[]> tuples = List.<Constant[]>of(new Constant[slots.size()]);
        for (int i = 0; i < slots.size(); i++) {
            Type type = instance.types[slots.get(i)];
            List<Constant[]> longer = new ArrayList<>();
            for (Constant[] tuple : tuples) {
                for (long value = withPoison ? -1 : 0; value < 1L << type.scalarBits(); value++) {
                    Constant[] next = tuple.clone();
                    next[i] = value < 0 ? type.poison() : constantOf(type, BigInteger.valueOf(value));
                    longer.add(next);
                }
            }
            tuples = longer;
        }
        return tuples;
    }

    private static Constant constantOf(Type type, BigInteger bits) {
        return type instanceof FloatType real ? real.fromBits(bits.longValue(), 0) : ((IntType) type).constant(bits);
    }

    private void checkSeeded(RuleInstance instance, int rounds) {
        int applied = 0;
        for (int attempt = 0; attempt < 30 * rounds && applied < 2 * rounds && fault == null; attempt++) {
            List<BigInteger> drawn = new ArrayList<>(literals);
            instance.addFlags(flagPlans.get(random.nextInt(flagPlans.size())));
            if (instance.apply(draw(instance, instance.constants, drawn))) {
                applied++;
                for (int run = 0; run < 8; run++) {
                    Constant[] inputs = draw(instance, instance.variables, new ArrayList<>(drawn));
                    if (run == 0 && inputs.length > 0) {
                        int index = random.nextInt(inputs.length);
                        inputs[index] = inputs[index].type().poison();
                    }
                    compare(instance, inputs);
                }
            }
        }
    }

    private static Stream<BigInteger> largeLiterals(Formula formula) {
        if (formula.primitive() == Formula.Primitive.LITERAL && Math.abs(formula.number()) > Byte.SIZE) {
            return Stream.of(BigInteger.valueOf(formula.number()));
        }
        return Stream.of(formula.arguments()).flatMap(RuleChecker::largeLiterals);
    }

    private Constant[] draw(RuleInstance instance, List<Integer> slots, List<BigInteger> drawn) {
        Constant[] values = new Constant[slots.size()];
        for (int i = 0; i < values.length; i++) {
            Type type = instance.types[slots.get(i)];
            BigInteger bits = type instanceof FloatType real
                    ? new Samples(List.of()).real(real, random).unsigned()
                    : drawInteger(type.scalarBits(), drawn);
            drawn.add(bits);
            values[i] = constantOf(type, bits);
        }
        return values;
    }

    /** Guards ask for powers of two, masks, shift amounts and relatives of other constants, so those come often. */
    private BigInteger drawInteger(int width, List<BigInteger> drawn) {
        BigInteger bit = BigInteger.ONE.shiftLeft(random.nextInt(3) == 0 ? width - 1 : random.nextInt(width));
        BigInteger earlier = drawn.isEmpty() ? bit : drawn.get(random.nextInt(drawn.size()));
        BigInteger nudge = BigInteger.valueOf(random.nextInt(-1, 2));
        return switch (random.nextInt(10)) {
            case 0 -> bit;
            case 1 -> bit.subtract(BigInteger.ONE);
            case 2 -> BigInteger.valueOf(random.nextInt(width));
            case 3 -> BigInteger.valueOf(width).add(nudge);
            case 4 -> BigInteger.valueOf(width).subtract(earlier);
            case 5 -> earlier.add(nudge);
            case 6 -> earlier.negate().add(nudge);
            case 7 -> BigInteger.valueOf(random.nextInt(-2, 5));
            default -> BigInteger.valueOf(random.nextLong()).multiply(bit).shiftRight(random.nextInt(Long.SIZE));
        };
    }

    private void compare(RuleInstance instance, Constant[] inputs) {
        if (fault != null || !instance.admits(inputs)) {
            return;
        }
        Datum[] arguments = new Datum[inputs.length];
        Arrays.setAll(arguments, i -> before.valueOf(inputs[i]));
        Outcome expected = before.run(instance.source, arguments);
        if (!expected.isConclusive()) {
            return;
        }
        if (!((Scalar) expected.value()).isPoison() && definedCases++ == 0) {
            Verifier.verify(instance.target);
        }
        String difference = after.run(instance.target, arguments).differenceFrom(expected);
        if (difference != null) {
            report(instance, inputs, difference);
        }
        for (int i = 0; i < inputs.length; i++) {
            if (inputs[i].isZero() && inputs[i].type().scalarBits() <= MAX_UNDEF_WIDTH) {
                compareWithUndef(instance, inputs.clone(), i);
            }
        }
    }

    /** A result that reads an undef once can only do what the pattern does when all its reads agree. */
    private void compareWithUndef(RuleInstance instance, Constant[] inputs, int index) {
        Value result = instance.target.entry().terminator().operand(0);
        inputs[index] = inputs[index].type().undef();
        if (fault != null || reads(result, instance.target.argument(index)) < 2 || !instance.admits(inputs)) {
            return;
        }
        Set<Constant> allowed = valuesOf(instance.source.entry().terminator().operand(0), inputs);
        if (!allowed.contains(result.type().poison()) && !allowed.containsAll(valuesOf(result, inputs))) {
            report(instance, inputs, "undef gives a value that the pattern cannot");
        }
    }

    private static int reads(Value expression, Argument argument) {
        int count = expression == argument ? 1 : 0;
        for (int i = 0; expression instanceof Instruction user && i < user.operandCount(); i++) {
            count += reads(user.operand(i), argument);
        }
        return count;
    }

    private Set<Constant> valuesOf(Value value, Constant[] inputs) {
        Set<Constant> values = new HashSet<>();
        if (value instanceof Instruction instruction) {
            fold(instruction, new Constant[instruction.operandCount()], 0, inputs, values);
            return values;
        }
        Constant constant = value instanceof Argument argument ? inputs[argument.index()] : (Constant) value;
        for (long bits = 0;
                constant instanceof Undef && bits < 1L << value.type().scalarBits();
                bits++) {
            values.add(Constants.integer(value.type(), bits));
        }
        return values.isEmpty() ? Set.of(constant) : values;
    }

    private void fold(Instruction instruction, Constant[] operands, int next, Constant[] inputs, Set<Constant> values) {
        if (next == operands.length) {
            values.add(ConstantFolder.fold(instruction, operands, module.layout()));
            return;
        }
        for (Constant operand : valuesOf(instruction.operand(next), inputs)) {
            operands[next] = operand;
            fold(instruction, operands, next + 1, inputs, values);
        }
    }

    private void report(RuleInstance instance, Constant[] inputs, String difference) {
        List<String> shown = Stream.of(inputs)
                .map(input -> input.isUndefOrPoison() ? input.getClass().getSimpleName() : input.toString())
                .toList();
        fault = "on " + shown + ", " + difference + ":\n" + IrPrinter.toText(instance.target);
    }
}
