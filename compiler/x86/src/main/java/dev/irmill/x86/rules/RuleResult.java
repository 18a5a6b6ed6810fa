package dev.irmill.x86.rules;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Modifiers;
import dev.irmill.x86.plan.Modifiers.Pinned;
import dev.irmill.x86.plan.Planner;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.plan.Source.Arithmetic;
import dev.irmill.x86.plan.Source.Fields;
import dev.irmill.x86.plan.Source.Flag;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.InOrder;
import dev.irmill.x86.plan.Source.Left;
import dev.irmill.x86.plan.Source.Location;
import dev.irmill.x86.plan.Source.Repeated;
import dev.irmill.x86.plan.Source.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the plan that the result of a rule describes, once its pattern has matched. Null if it cannot be had. */
final class RuleResult {
    private static final String FLAG = "flag.";

    // The rounding argument of an intrinsic. Its low two bits are a mode.
    private static final int CURRENT_ROUNDING = 4;
    private static final int NO_EXCEPTIONS = 8;

    /** The values that the pattern has named. */
    interface Bindings {
        @Nullable
        Value valueOf(String name);
    }

    private final Planner planner;
    private final Instruction root;
    private final Bindings bindings;
    private final Shape wanted;
    private final Map<String, Source> named = new HashMap<>();

    RuleResult(Planner planner, Instruction root, Bindings bindings) {
        this.planner = planner;
        this.root = root;
        this.bindings = bindings;
        wanted = Source.shapeOf(root.type());
    }

    @Nullable
    Source of(Rule rule) {
        Source plan = rule.pattern().isList()
                ? source(rule.result(), true)
                : withAllArguments(rule.result().word());
        if (plan instanceof Fields fields) {
            return root.type().isAggregate()
                            && root.type().elementCount() == fields.inputs().size()
                    ? plan
                    : null;
        }
        boolean fits = plan != null && (plan.shape() == wanted || (plan.shape().isGeneral() && wanted.isGeneral()));
        return fits && !root.type().isAggregate() ? plan : null;
    }

    private @Nullable Source withAllArguments(String mnemonic) {
        List<Source> operands = new ArrayList<>();
        for (int i = 0; i < root.argumentCount(); i++) {
            Value argument = root.operand(i);
            operands.add(argument.type().isPointer() ? new Location(argument, null, 1) : new Given(argument));
        }
        return planner.step(mnemonic, wanted, operands, Modifiers.NONE);
    }

    private @Nullable Source source(Term term, boolean outermost) {
        if (term.isNumber() || term.isCapital()) {
            return new Immediate(number(term));
        }
        if (!term.isList()) {
            return named.computeIfAbsent(term.word(), name -> new Given(valueOf(term)));
        }
        Source source = compound(term, outermost);
        if (source != null && !term.name().isEmpty()) {
            named.put(term.name(), source);
        }
        return source;
    }

    private Value valueOf(Term term) {
        return Objects.requireNonNull(bindings.valueOf(term.word()), term.word());
    }

    private long number(Term term) {
        if (!term.isList()) {
            return term.isNumber()
                    ? term.number()
                    : Objects.requireNonNull(VectorFacts.numberOf(valueOf(term)))
                            .unsigned();
        }
        long left = number(term.operand(0));
        long right = number(term.operand(1));
        return switch (term.word()) {
            case "-" -> left - right;
            case "&" -> left & right;
            case "<<" -> left << right;
            case ">>" -> left >>> right;
            default -> Long.compareUnsigned(left, right) < 0 ? left : right;
        };
    }

    private @Nullable Source compound(Term term, boolean outermost) {
        return switch (term.word()) {
            case "-", "&", "<<", ">>", "min" -> new Immediate(number(term));
            case "lanes" -> {
                int bytes = Integer.parseInt(term.type().substring(1)) / Byte.SIZE;
                yield new Repeated(
                        bytes, term.operands().stream().map(this::number).toList(), Shape.XMM);
            }
            case "bare" -> new Given(VectorFacts.withAnyHighHalf(valueOf(term.operand(0))));
            case "at" -> location(term);
            default -> {
                List<Source> operands = operandsOf(term);
                yield operands == null ? null : applied(term, operands, outermost);
            }
        };
    }

    /** {@code (at p)}, {@code (at p index scale)}, or {@code (at p)} with a vector of pointers. */
    private @Nullable Source location(Term term) {
        Value pointer = valueOf(term.operand(0));
        if (!pointer.type().scalar().isPointer()) {
            return null;
        }
        if (pointer.type().isVector()) {
            return new Location(null, new Given(pointer), 1);
        }
        if (term.operands().size() == 1) {
            return new Location(pointer, null, 1);
        }
        long scale = number(term.operand(2));
        boolean encodable = Long.bitCount(scale) == 1 && Long.numberOfTrailingZeros(scale) <= 3;
        return encodable ? new Location(pointer, source(term.operand(1), false), (int) scale) : null;
    }

    private @Nullable List<Source> operandsOf(Term term) {
        List<Source> operands = new ArrayList<>();
        for (Term operand : term.operands()) {
            if (operand.role().isEmpty()) {
                Source source = source(operand, false);
                if (source == null) {
                    return null;
                }
                operands.add(source);
            }
        }
        return operands;
    }

    private @Nullable Source applied(Term term, List<Source> operands, boolean outermost) {
        String word = term.word();
        Shape shape = shapeOf(term);
        if (word.startsWith(FLAG)) {
            return new Flag(Condition.valueOf(upper(word.substring(FLAG.length()))), operands.get(0));
        }
        if (Character.isUpperCase(word.charAt(0))) {
            return new Arithmetic(Op.valueOf(word), Objects.requireNonNull(shape), operands);
        }
        return switch (word) {
            case "as" -> Planner.resize(operands.get(0), Objects.requireNonNull(shape));
            case "then" -> new InOrder(operands);
            case "fields" -> new Fields(operands);
            case "rax", "rcx", "rdx", "xmm0" ->
                new Left(Registers.named(word), Objects.requireNonNull(shape), (Step) operands.get(0));
            default -> instruction(term, operands, shape, outermost);
        };
    }

    private static String upper(String word) {
        return word.toUpperCase(Locale.ROOT);
    }

    private @Nullable Shape shapeOf(Term term) {
        return switch (term.type()) {
            case "" -> null;
            case "none" -> Shape.MEMORY;
            case "root" -> wanted;
            default -> Shape.valueOf(upper(term.type()));
        };
    }

    /** An inner instruction that is not told its shape has the root's if it can. */
    private @Nullable Source instruction(Term term, List<Source> operands, @Nullable Shape shape, boolean outermost) {
        Modifiers modifiers = modifiersOf(term, operands);
        if (modifiers == null) {
            return null;
        }
        boolean free = shape == null && !outermost;
        Source step = free && wanted == Shape.MEMORY
                ? null
                : planner.step(term.word(), shape == null ? wanted : shape, operands, modifiers);
        return step == null && free ? planner.step(term.word(), null, operands, modifiers) : step;
    }

    private @Nullable Modifiers modifiersOf(Term term, List<Source> operands) {
        Map<String, Source> masking = new HashMap<>();
        List<Pinned> pinned = new ArrayList<>();
        int rounding = Listed.AS_USUAL;
        for (Term operand : term.operands()) {
            switch (operand.role()) {
                case "" -> {}
                case "round" -> rounding = roundingOf(operand, term.word());
                case "writes" -> pinWritten(operand.word(), pinned);
                default -> {
                    Source source = source(operand, false);
                    if (source == null) {
                        return null;
                    }
                    if (operand.role().equals("mask") || operand.role().equals("else")) {
                        masking.put(operand.role(), source);
                    } else {
                        pinned.add(new Pinned(Registers.named(operand.role()), source));
                    }
                }
            }
        }
        Modifiers modifiers = new Modifiers(null, null, false, rounding, pinned);
        Source enabled = masking.get("mask");
        boolean gathers = operands.stream().anyMatch(at -> at instanceof Location place && place.index() != null);
        if (enabled == null || (enablesAll(enabled) && !gathers)) {
            return modifiers;
        }
        Source mask = planner.asMask(enabled);
        return mask == null ? null : modifiers.masked(mask, masking.get("else"));
    }

    private static boolean enablesAll(Source mask) {
        ConstantInt bits = mask instanceof Given given ? VectorFacts.numberOf(given.value()) : null;
        return bits != null && bits.isAllOnes();
    }

    private static void pinWritten(String name, List<Pinned> pinned) {
        if (!name.equals("vectors")) {
            pinned.add(new Pinned(Registers.named(name), null));
            return;
        }
        for (int register = Registers.XMM0; register < Registers.SCRATCH; register++) {
            pinned.add(new Pinned(register, null));
        }
    }

    private int roundingOf(Term argument, String mnemonic) {
        long mode = bindings.valueOf(argument.word()) == null ? CURRENT_ROUNDING : number(argument);
        if ((mode & NO_EXCEPTIONS) == 0) {
            return Listed.AS_USUAL;
        }
        boolean rounds = Planner.rowsOf(mnemonic, true).stream().anyMatch(row -> row.can(Encoding.ROUNDS));
        return rounds ? (int) mode & 3 : Listed.QUIETLY;
    }
}
