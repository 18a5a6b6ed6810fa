package dev.irmill.it.search.write;

import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.io.IrReader;
import dev.irmill.opt.peephole.rules.DeclaredRule;
import dev.irmill.opt.peephole.rules.Formula;
import dev.irmill.opt.peephole.rules.RuleTemplate;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes the pattern of a declared rule at some types, with constants, flags and operands that may or may not pass its
 * guard.
 */
public final class PeepholeAim {
    private static final int DRAWS = 40;
    private static final Map<Integer, String> FLAGS = Map.ofEntries(
            Map.entry(Flags.NUW, "nuw"),
            Map.entry(Flags.NSW, "nsw"),
            Map.entry(Flags.EXACT, "exact"),
            Map.entry(Flags.DISJOINT, "disjoint"),
            Map.entry(Flags.NNEG, "nneg"),
            Map.entry(Flags.SAMESIGN, "samesign"),
            Map.entry(Flags.REASSOC, "reassoc"),
            Map.entry(Flags.NNAN, "nnan"),
            Map.entry(Flags.NINF, "ninf"),
            Map.entry(Flags.NSZ, "nsz"),
            Map.entry(Flags.ARCP, "arcp"),
            Map.entry(Flags.CONTRACT, "contract"),
            Map.entry(Flags.AFN, "afn"));

    private final ProgramWriter program;
    private final Palette palette;
    private final Dice dice;
    private final List<RuleTemplate> templates;
    private final Map<Value, Operand> written = new HashMap<>();
    private RuleTemplate template;
    private AimedFunction function;
    private int lanes;

    public PeepholeAim(ProgramWriter program, DeclaredRule rule) {
        this.program = program;
        palette = program.palette;
        dice = palette.dice;
        List<Type> scalars = new ArrayList<>(List.of(palette.types.i1(), palette.types.f32(), palette.newFloat()));
        Stream.generate(palette::newInteger).limit(4).forEach(scalars::add);
        IrModule scratch = IrReader.parse(palette.header());
        templates = rule.templates(
                scratch,
                scalars.stream()
                        .distinct()
                        .map(type -> copyOf(type, scratch.types()))
                        .toList());
    }

    private static Type copyOf(Type scalar, Types types) {
        return scalar instanceof FloatType real ? types.floating(real.format()) : types.integer(scalar.scalarBits());
    }

    /** Null if the rule has no use for the types that were drawn. */
    public AimedFunction attempt() {
        if (templates.isEmpty()) {
            return null;
        }
        template = dice.pick(templates);
        function = new AimedFunction(program);
        boolean narrow = template.slots().stream().allMatch(slot -> slot.type().scalarBits() <= Long.SIZE);
        lanes = narrow && dice.oneIn(3) ? dice.number(2, 3, 4) : 0;
        written.clear();
        boolean passes = drawConstants();
        for (int draws = dice.number(0, DRAWS, DRAWS); draws > 0 && !passes; draws--) {
            passes = drawConstants();
        }
        return function.returning(write(template.slots().get(0)), dice.oneIn(2) ? " noinline" : "");
    }

    private Type typeOf(Value value) {
        Type scalar = copyOf(value.type(), palette.types);
        return lanes == 0 ? scalar : palette.types.vector(scalar, lanes);
    }

    private boolean isConstant(Value value) {
        return value.is(Opcode.PHI) && !template.variables().contains(value);
    }

    /**
     * Those that the rule leaves open come first, since the others are computed from them. Returns whether the guard
     * holds whatever the variables are.
     */
    private boolean drawConstants() {
        List<Value> placeholders = template.slots();
        List<Value> concrete = new ArrayList<>(placeholders);
        for (boolean computed : List.of(false, true)) {
            for (int slot = 0; slot < placeholders.size(); slot++) {
                Value placeholder = placeholders.get(slot);
                Formula formula = template.formulas().get(placeholder);
                if (isConstant(placeholder) && computed == (formula != null)) {
                    IntType type = (IntType) placeholder.type();
                    BigInteger number = computed
                            ? template.evaluate(formula, type, concrete)
                            : palette.literals.number(type.width());
                    concrete.set(slot, type.constant(number));
                    written.put(
                            placeholder,
                            withOddLane(Literals.integer(typeOf(placeholder).scalar(), number)));
                }
            }
        }
        Formula guard = template.guard();
        Type truth = placeholders.get(0).type().types().i1();
        return guard == null || template.evaluate(guard, truth, concrete).signum() != 0;
    }

    private Operand withOddLane(Operand lane) {
        if (lanes == 0) {
            return lane;
        }
        int odd = dice.oneIn(3) ? dice.below(lanes) : -1;
        String other = palette.literals.any(lane.type(), true).name();
        String hole = dice.oneIn(2) ? "poison" : other;
        return Literals.of(palette.types.vector(lane.type(), lanes), index -> index == odd ? hole : lane.name());
    }

    private Operand write(Value value) {
        Operand known = written.get(value);
        if (known == null) {
            known = writeAnew(value);
            written.put(value, known);
        }
        return known;
    }

    private Operand writeAnew(Value value) {
        Type type = typeOf(value);
        if (value instanceof ConstantFloat real) {
            BigInteger bits = new FloatValue(real.format(), real.lowBits(), real.highBits()).bits();
            return Literals.splat(type, Literals.real(real.format(), bits));
        }
        if (value.is(Opcode.PHI)) {
            return variable(type);
        }
        Operand result = operation((Instruction) value, type);
        if (dice.oneIn(12)) {
            function.code.store(result, function.output, 1);
        }
        return result;
    }

    /** Half of them have a form from which an analysis learns something. */
    private Operand variable(Type type) {
        if (dice.oneIn(12)) {
            return palette.literals.any(type, false);
        }
        Code code = function.code;
        Operand any = function.parameter(type);
        if (type.scalar().isFloat()) {
            return switch (dice.below(8)) {
                case 0 -> code.call(type, "llvm.fabs", any);
                case 1 -> code.value(type, "freeze " + any);
                default -> any;
            };
        }
        Operand number = Literals.integer(type, palette.literals.number(type.scalarBits()));
        return switch (dice.below(14)) {
            case 0, 1 -> code.binary("and", any, number);
            case 2 -> code.binary("or", any, number);
            case 3 -> code.binary(dice.word("shl lshr ashr"), any, dice.below(type.scalarBits()));
            case 4 -> code.binary("shl", Literals.integer(type, 1), any);
            case 5 -> code.value(type, "freeze " + any);
            case 6 -> code.call(type, "llvm." + dice.word("umin umax smin smax"), any, number);
            default -> any;
        };
    }

    private Operand operation(Instruction pattern, Type type) {
        List<Operand> operands = new ArrayList<>();
        boolean isCall = pattern.is(Opcode.CALL);
        for (int i = 0; i < (isCall ? pattern.argumentCount() : pattern.operandCount()); i++) {
            operands.add(
                    isCall && i == 1 && takesSwitch(pattern.intrinsic())
                            ? switchOf(pattern.operand(i))
                            : write(pattern.operand(i)));
        }
        Opcode opcode = pattern.opcode();
        String head = opcode.keyword() + flags(pattern) + " ";
        String text;
        if (isCall) {
            text = head + type + " @" + pattern.intrinsic().baseName() + "(" + Code.listed(operands) + ")";
        } else if (opcode.isCast()) {
            text = head + operands.get(0) + " to " + type;
        } else if (opcode.isBinary() || opcode.isCompare()) {
            String predicate = opcode.isCompare() ? pattern.predicate().keyword() + " " : "";
            int first = opcode.isCommutative() ? dice.number(0, 0, 1) : 0;
            text = head + predicate + operands.get(first) + ", "
                    + operands.get(1 - first).name();
        } else {
            text = head + Code.listed(operands);
        }
        return function.code.value(type, text);
    }

    private static boolean takesSwitch(Intrinsic intrinsic) {
        return intrinsic == Intrinsic.ABS || intrinsic == Intrinsic.CTLZ || intrinsic == Intrinsic.CTTZ;
    }

    private Operand switchOf(Value placeholder) {
        Operand drawn = written.get(placeholder);
        boolean set = drawn == null ? dice.oneIn(2) : drawn.name().contains("-1");
        return Literals.integer(palette.types.i1(), set ? 1 : 0);
    }

    private String flags(Instruction pattern) {
        int flags = pattern.flags();
        for (int flag : Promises.possibleFlags(pattern)) {
            flags |= dice.oneIn(5) ? flag : 0;
        }
        StringBuilder words = new StringBuilder();
        for (int bit = 1; bit <= flags; bit <<= 1) {
            words.append((flags & bit) != 0 ? " " + FLAGS.get(bit) : "");
        }
        return words.toString();
    }
}
