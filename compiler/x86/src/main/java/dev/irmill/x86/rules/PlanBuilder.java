package dev.irmill.x86.rules;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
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
import dev.irmill.x86.plan.Source.Bit;
import dev.irmill.x86.plan.Source.Choice;
import dev.irmill.x86.plan.Source.Count;
import dev.irmill.x86.plan.Source.Extended;
import dev.irmill.x86.plan.Source.Fields;
import dev.irmill.x86.plan.Source.Flag;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.InOrder;
import dev.irmill.x86.plan.Source.Left;
import dev.irmill.x86.plan.Source.Location;
import dev.irmill.x86.plan.Source.Product;
import dev.irmill.x86.plan.Source.Repeated;
import dev.irmill.x86.plan.Source.Sum;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the plan that the result of a rule describes, once its pattern has matched. Null if it cannot be had. */
final class PlanBuilder {
    // The rounding argument of an intrinsic. Its low two bits are a mode.
    private static final int CURRENT_ROUNDING = 4;
    private static final int NO_EXCEPTIONS = 8;

    private final Planner planner;
    private final @Nullable Value[] values;
    private final @Nullable Source[] named = new Source[Rule.MOST_SLOTS];

    /** The shapes of the root's result, and of its first operand. */
    private Shape wanted = Shape.MEMORY;

    private Shape own = Shape.MEMORY;

    /** The values are those that the pattern has put into its slots. */
    PlanBuilder(Planner planner, @Nullable Value[] values) {
        this.planner = planner;
        this.values = values;
    }

    @Nullable
    Source build(Rule rule, Instruction root) {
        Type type = root.type();
        wanted = Source.shapeOf(type);
        own = Source.shapeOf(root.operand(0).type());
        boolean bare = rule.pattern.kind() == Template.Kind.CALL;
        Source plan = bare ? withAllArguments(rule.result.word(), root) : source(rule.result, true);
        if (plan == null) {
            return null;
        }
        if (type.isAggregate()) {
            // The second field of a base instruction's result is in the flags.
            boolean fits = plan instanceof Fields
                    ? type.elementCount() == plan.inputs().size()
                    : !RuleBook.isTargetIntrinsic(root);
            return fits ? plan : null;
        }
        boolean fits = plan.shape() == wanted || (plan.shape().isGeneral() && wanted.isGeneral());
        return (fits && !(plan instanceof Fields)) ? plan : null;
    }

    private @Nullable Source withAllArguments(String mnemonic, Instruction call) {
        List<Source> operands = new ArrayList<>();
        for (int i = 0; i < call.argumentCount(); i++) {
            Value argument = call.operand(i);
            operands.add(argument.type().isPointer() ? new Location(argument, null, 1) : new Given(argument));
        }
        return planner.step(mnemonic, wanted, operands, Modifiers.NONE);
    }

    private @Nullable Source source(Result result, boolean outermost) {
        Result[] operands = result.operands();
        Source source = switch (result.kind()) {
            case VARIABLE -> new Given(valueOf(result));
            case NAMED -> named[result.slot()];
            case NUMBER, CONSTANT, FORMULA, UNSIGNED -> new Immediate(number(result));
            case LANES ->
                new Repeated(
                        (int) result.number(),
                        Stream.of(operands).map(this::number).toList(),
                        Shape.XMM);
            case BARE -> new Given(Guard.withAnyHighHalf(valueOf(operands[0])));
            case AT -> location(operands);
            case LEA -> sum(operands);
            case TIMES -> new Product(valueOf(operands[0]), number(operands[1]), sizeOf(result));
            case COUNT -> new Count(valueOf(operands[0]));
            case ZEXT, SEXT -> new Extended(valueOf(operands[0]), result.kind() == Result.Kind.SEXT, sizeOf(result));
            case BIT -> new Bit(valueOf(operands[0]));
            case CHOOSE -> new Choice(valueOf(operands[0]), valueOf(operands[1]), valueOf(operands[2]));
            default -> applied(result, outermost);
        };
        if (result.slot() != Template.NO_SLOT) {
            named[result.slot()] = source;
        }
        return source;
    }

    private Value valueOf(Result variable) {
        return Objects.requireNonNull(values[variable.slot()]);
    }

    private ConstantInt constantOf(Result variable) {
        return Objects.requireNonNull(Guard.numberOf(valueOf(variable)));
    }

    private long number(Result result) {
        return switch (result.kind()) {
            case NUMBER -> result.number();
            case CONSTANT -> constantOf(result).signed();
            case UNSIGNED -> constantOf(result.operands()[0]).unsigned();
            default -> formula(result.word(), number(result.operands()[0]), number(result.operands()[1]));
        };
    }

    private static long formula(String operator, long left, long right) {
        return switch (operator) {
            case "-" -> left - right;
            case "&" -> left & right;
            case "<<" -> left << right;
            case ">>" -> left >>> right;
            default -> Long.compareUnsigned(left, right) < 0 ? left : right;
        };
    }

    private @Nullable Shape shapeOf(Result result) {
        return switch (result.sizing()) {
            case USUAL -> result.shape();
            case ROOT -> wanted;
            case OWN -> own;
        };
    }

    /** A base instruction works on at least 32 bits, unless it is told otherwise. */
    private Shape sizeOf(Result result) {
        Shape shape = shapeOf(result);
        if (shape != null) {
            return shape;
        }
        return wanted == Shape.R64 ? Shape.R64 : Shape.R32;
    }

    /** {@code (lea base index scale displacement)}, in which the base may be left out. */
    private Source sum(Result[] operands) {
        int index = operands.length - 3;
        return new Sum(
                index == 0 ? null : valueOf(operands[0]),
                valueOf(operands[index]),
                (int) number(operands[index + 1]),
                (int) number(operands[index + 2]),
                wanted == Shape.R64 ? Shape.R64 : Shape.R32);
    }

    /** {@code (at p)}, {@code (at p index scale)}, or {@code (at p)} with a vector of pointers. */
    private @Nullable Source location(Result[] operands) {
        Value pointer = valueOf(operands[0]);
        if (!pointer.type().scalar().isPointer()) {
            return null;
        }
        if (pointer.type().isVector()) {
            return new Location(null, new Given(pointer), 1);
        }
        if (operands.length == 1) {
            return new Location(pointer, null, 1);
        }
        long scale = number(operands[2]);
        boolean encodable = Long.bitCount(scale) == 1 && Long.numberOfTrailingZeros(scale) <= 3;
        return encodable ? new Location(pointer, source(operands[1], false), (int) scale) : null;
    }

    private @Nullable Source applied(Result result, boolean outermost) {
        List<Source> operands = new ArrayList<>(result.operands().length);
        for (Result operand : result.operands()) {
            Source source = source(operand, false);
            if (source == null) {
                return null;
            }
            operands.add(source);
        }
        return switch (result.kind()) {
            case BASE ->
                new Arithmetic(
                        Objects.requireNonNull(result.op()).code(sizeOf(result).ordinal()), operands);
            case CMOV ->
                new Arithmetic(
                        Op.CMOV.code(sizeOf(result).ordinal(), Objects.requireNonNull(result.condition())), operands);
            case FLAG -> new Flag(Objects.requireNonNull(result.condition()), operands.get(0));
            case AS -> Planner.resize(operands.get(0), Objects.requireNonNull(shapeOf(result)));
            case THEN -> new InOrder(operands);
            case FIELDS -> new Fields(operands);
            case LEFT -> new Left((int) result.number(), Objects.requireNonNull(shapeOf(result)), operands.get(0));
            default -> instruction(result, operands, outermost);
        };
    }

    /** An inner instruction that is not told its shape has the root's if it can. */
    private @Nullable Source instruction(Result result, List<Source> operands, boolean outermost) {
        Modifiers modifiers = modifiersOf(result, operands);
        if (modifiers == null) {
            return null;
        }
        Shape shape = shapeOf(result);
        boolean free = shape == null && !outermost;
        Source step = (free && wanted == Shape.MEMORY)
                ? null
                : planner.step(result.word(), shape == null ? wanted : shape, operands, modifiers);
        return (step == null && free) ? planner.step(result.word(), null, operands, modifiers) : step;
    }

    private @Nullable Modifiers modifiersOf(Result result, List<Source> operands) {
        List<Pinned> pinned = new ArrayList<>();
        int rounding = Listed.AS_USUAL;
        Source enabled = null;
        Source otherwise = null;
        for (Result.Role role : result.roles()) {
            Result value = role.value();
            if (value == null) {
                pinWritten(role.register(), pinned);
                continue;
            }
            switch (role.name()) {
                case "round" -> rounding = roundingOf(value, result.word());
                case "mask" -> enabled = source(value, false);
                case "else" -> otherwise = source(value, false);
                default -> pinned.add(new Pinned(role.register(), Objects.requireNonNull(source(value, false))));
            }
        }
        Modifiers modifiers = new Modifiers(null, null, false, rounding, pinned);
        boolean gathers = operands.stream().anyMatch(at -> at instanceof Location place && place.index() != null);
        if (enabled == null || (enablesAll(enabled) && !gathers)) {
            return modifiers;
        }
        Source mask = planner.asMask(enabled);
        return mask == null ? null : modifiers.masked(mask, otherwise);
    }

    private static boolean enablesAll(Source mask) {
        ConstantInt bits = mask instanceof Given given ? Guard.numberOf(given.value()) : null;
        return bits != null && bits.isAllOnes();
    }

    /** {@code writes=vectors} names no one register, but all of those. */
    private static void pinWritten(int written, List<Pinned> pinned) {
        if (written >= 0) {
            pinned.add(new Pinned(written, null));
            return;
        }
        for (int register = Registers.XMM0; register < Registers.SCRATCH; register++) {
            pinned.add(new Pinned(register, null));
        }
    }

    private int roundingOf(Result argument, String mnemonic) {
        long mode = values[argument.slot()] == null ? CURRENT_ROUNDING : number(argument);
        if ((mode & NO_EXCEPTIONS) == 0) {
            return Listed.AS_USUAL;
        }
        boolean rounds = Planner.rowsOf(mnemonic, true).stream().anyMatch(row -> row.can(Encoding.ROUNDS));
        return rounds ? (int) mode & 3 : Listed.QUIETLY;
    }
}
