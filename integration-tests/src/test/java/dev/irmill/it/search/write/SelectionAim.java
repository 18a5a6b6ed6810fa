package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.rules.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes the pattern of an x86 selection rule at some types and for some processor. It guesses where the pattern does not
 * say, so many attempts are no valid IR, or reach another rule.
 */
public final class SelectionAim {
    private static final Set<String> CASTS =
            Set.of("zext", "sext", "trunc", "fpext", "fptrunc", "sitofp", "uitofp", "fptosi", "fptoui", "bitcast");
    private static final String BINARY = "f?(add|sub|mul|div)|and|or|xor|shl|[la]shr";
    private static final String COMPARE = "eq|ne|[su][lg][te]|f([ou](eq|ne|[lg][te])|ord|uno)";
    private static final String TYPE = "(v?[if][0-9]+|int|v|mask|longmask)(\\|.*)?";

    private final ProgramWriter program;
    private final Palette palette;
    private final Types types;
    private final Dice dice;
    private final Term pattern;
    private final Map<String, Operand> named = new HashMap<>();
    private AimedFunction function;
    private Code code;
    private int lanes;

    /** The type of the root, or of what it stores or compares. */
    private Type subject;

    /** Which form all variables have, for the guards. */
    private int form;

    public SelectionAim(ProgramWriter program, Rule rule) {
        this.program = program;
        palette = program.palette;
        types = palette.types;
        dice = palette.dice;
        pattern = rule.written();
    }

    public AimedFunction attempt(String processor) {
        function = new AimedFunction(program);
        code = function.code;
        named.clear();
        form = dice.below(12);
        String spelled = firstType(pattern);
        int laneBits = typeNamed(spelled, 1).scalarBits();
        lanes = laneBits == 1 ? dice.number(4, 8, 16, 16, 32, 64) : dice.number(64, 128, 128, 256, 512) / laneBits;
        subject = typeNamed(spelled, Math.max(2, lanes));
        Operand result = write(pattern, subject);
        if (result != null) {
            store(result);
        }
        return function.returning(null, " noinline \"target-cpu\"=\"" + processor + "\"");
    }

    private void store(Operand result) {
        Operand bits = result;
        if (result.type().scalarBits() == 1) {
            bits = result.type().elementCount() >= Byte.SIZE
                    ? code.cast(
                            "bitcast", result, types.integer((int) result.type().elementCount()))
                    : code.cast("zext", result, result.type().withScalar(types.i8()));
        }
        code.store(bits, function.output, 1);
    }

    private static String firstType(Term term) {
        if (term.type().matches(TYPE)) {
            return term.type();
        }
        return term.operands().stream()
                .map(SelectionAim::firstType)
                .filter(type -> !type.isEmpty())
                .findFirst()
                .orElse("");
    }

    private Type typeNamed(String words, int length) {
        String word = dice.pick(List.of(words.split("\\|", -1)));
        return switch (word) {
            case "", "int" -> types.integer(dice.number(8, 16, 32, 64));
            case "v" -> types.vector(types.integer(dice.number(8, 16, 32, 64)), length);
            case "mask", "longmask" -> types.vector(types.i1(), length);
            case "f32" -> types.f32();
            case "f64" -> types.f64();
            default ->
                word.startsWith("v")
                        ? types.vector(typeNamed(word.substring(1), length), length)
                        : types.integer(Integer.parseInt(word.substring(1)));
        };
    }

    private Type typeOf(Term term, Type expected) {
        if (!term.type().matches(TYPE) || term.equals(pattern)) {
            return expected;
        }
        Type own = typeNamed(term.type(), (int) Math.max(2, expected.isVector() ? expected.elementCount() : lanes));
        return term.type().equals("int") && expected.isInt() ? expected : own;
    }

    private Operand write(Term term, Type expected) {
        String word = term.word();
        Type type = typeOf(term, expected);
        if (term.isList()) {
            String key = word + term.operands();
            Operand earlier = named.get(key);
            Operand result = earlier != null ? earlier : operation(term, type);
            named.put(key, result);
            return result;
        }
        if (word.matches("-?[0-9].*")) {
            long number = word.startsWith("0x") ? Long.parseUnsignedLong(word.substring(2), 16) : Long.parseLong(word);
            return number == 0 ? Literals.zero(type) : Literals.integer(type, number);
        }
        if (!named.containsKey(word)) {
            named.put(word, Character.isUpperCase(word.charAt(0)) ? constant(type) : variable(term, type));
        }
        return named.get(word);
    }

    private Operand constant(Type type) {
        int width = type.scalarBits();
        return dice.oneIn(2)
                ? Literals.integer(type, dice.below(dice.number(4, width)))
                : Literals.integer(type, palette.literals.number(width));
    }

    private Operand variable(Term term, Type type) {
        if (term.type().equals("constant")) {
            return constant(type);
        }
        if (type.scalarBits() == 1 && type.elementCount() >= Byte.SIZE && form % 2 == 0) {
            return code.cast("bitcast", function.loaded(types.integer((int) type.elementCount())), type);
        }
        if (type.scalarBits() == 1) {
            Type compared = type.withScalar(type.elementCount() > Short.SIZE ? types.i8() : types.i32());
            return code.compare("slt", function.loaded(compared), function.loaded(compared));
        }
        Operand any = function.loaded(type);
        int width = type.scalarBits();
        if (term.type().equals("loaded") || form == 0) {
            return any;
        }
        if (type.scalar().isFloat()) {
            return code.binary("fsub", any, function.loaded(type));
        }
        return switch (form) {
            case 1 -> code.binary("ashr", any, width - 1);
            case 2, 3 -> code.binary(form == 2 ? "ashr" : "lshr", any, width / 2);
            case 4 -> dice.oneIn(2) ? any : code.binary("lshr", any, width / 2);
            case 5, 6 -> type.isVector() ? code.splat(count(type.scalar()), type) : count(type);
            default -> term.word().equals("n") ? count(type) : code.binary("sub", any, function.loaded(type));
        };
    }

    private Operand count(Type type) {
        return code.binary(
                "lshr", function.loaded(type), type.scalarBits() - Integer.numberOfTrailingZeros(type.scalarBits()));
    }

    private Operand operation(Term term, Type type) {
        String word = dice.pick(List.of(term.word().replace("*", "").split("\\|", -1)));
        String name = word.replace(".contract", "");
        List<Term> operands = term.operands();
        if (name.matches(BINARY)) {
            return code.binary(word.replace('.', ' '), write(operands.get(0), type), write(operands.get(1), type));
        }
        if (name.matches(COMPARE)) {
            Type compared = comparedType(term, type);
            Operand left = write(operands.get(0), compared);
            return code.compare(name.replaceFirst("^f", ""), left, write(operands.get(1), left.type()));
        }
        if (CASTS.contains(name)) {
            return cast(name, operands.get(0), type);
        }
        return switch (name) {
            case "not" -> code.binary("xor", write(operands.get(0), type), -1);
            case "fneg" -> code.value(type, "fneg " + write(operands.get(0), type));
            case "load" -> function.loaded(type);
            case "splat" -> code.splat(write(operands.get(0), type.scalar()), type);
            case "select" -> {
                Operand condition = write(operands.get(0), type.withScalar(types.i1()));
                yield code.select(condition, write(operands.get(1), type), write(operands.get(2), type));
            }
            case "store" -> {
                String streams = dice.oneIn(2) ? ", !nontemporal !{i32 1}" : "";
                code.line("store " + write(operands.get(0), type) + ", " + function.output + ", align 64" + streams);
                yield null;
            }
            case "irmill.umul.high", "irmill.smul.high" ->
                code.binary(name.contains("umul") ? "udiv" : "sdiv", function.loaded(type), dice.between(3, 99));
            default -> name.startsWith("masked.") ? masked(name, operands, type) : intrinsic(name, operands, type);
        };
    }

    private Type comparedType(Term compare, Type result) {
        String spelled = firstType(compare);
        if (compare.equals(pattern)) {
            return result;
        }
        if (!spelled.isEmpty()) {
            return typeNamed(spelled, (int) result.elementCount());
        }
        boolean floats = compare.word().startsWith("f");
        return floats ? subject : subject.withScalar(types.integer(subject.scalarBits()));
    }

    private Operand cast(String name, Term operand, Type type) {
        Type from = type.withScalar(operand.word().replace("*", "").matches(COMPARE) ? types.i1() : types.i8());
        if (operand.type().equals("loaded")) {
            from = type.isFloat()
                    ? types.integer(type.scalarBits())
                    : type.isInt(Float.SIZE) ? types.f32() : types.f64();
        } else if (name.equals("bitcast")) {
            Type lane = typeNamed(operand.type(), 1);
            int length = palette.sizeOf(type) * Byte.SIZE / lane.scalarBits();
            from = lane.isVector() ? types.vector(lane.scalar(), Math.max(1, length)) : lane;
            return pun(variable(operand, from), type);
        }
        return code.cast(name, write(operand, from), type);
    }

    /** Into a vector of this type's lanes, or into this type. */
    private Operand pun(Operand value, Type type) {
        int bits = (int) palette.layout.sizeInBits(value.type());
        Type result = type.isVector() ? types.vector(type.scalar(), Math.max(1, bits / type.scalarBits())) : type;
        Operand cast = code.cast("bitcast", value, result);
        if (result.isVector()) {
            return code.binary("xor", cast, variable(pattern, result));
        }
        return result.isFloat() ? code.value(result, "fneg " + cast) : cast;
    }

    private Operand masked(String name, List<Term> operands, Type type) {
        boolean stores = name.endsWith("store") || name.endsWith("scatter");
        Operand address = stores ? function.output : function.input;
        if (name.endsWith("gather") || name.endsWith("scatter")) {
            Operand indices = code.binary("and", function.loaded(type.withScalar(types.i32())), 7);
            address = code.element(type.scalar(), address, indices);
        }
        Operand mask = write(operands.get(stores ? 2 : 1), type.withScalar(types.i1()));
        Operand value = write(operands.get(stores ? 0 : 2), type);
        return stores
                ? code.call(types.voidType(), "llvm." + name, value, address, mask)
                : code.call(type, "llvm." + name, address, mask, value);
    }

    private Operand intrinsic(String name, List<Term> operands, Type type) {
        List<Operand> arguments = new ArrayList<>();
        for (Term operand : operands) {
            if (arguments.size() == 1 && name.matches("abs|ct[lt]z")) {
                arguments.add(write(operand, types.i1()));
            } else {
                arguments.add(write(
                        operand, arguments.isEmpty() ? type : arguments.get(0).type()));
            }
        }
        String callee = name.startsWith("llvm.") ? name : "llvm." + name;
        if (!name.endsWith("overflow")) {
            return code.call(type, callee, arguments.toArray());
        }
        Type sum = arguments.get(0).type();
        Operand pair = code.call(types.struct(sum, types.i1()), callee, arguments.toArray());
        Operand overflows = code.value(types.i1(), "extractvalue " + pair + ", 1");
        return code.select(overflows, constant(sum), code.value(sum, "extractvalue " + pair + ", 0"));
    }
}
