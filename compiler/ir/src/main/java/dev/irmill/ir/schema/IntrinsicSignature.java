package dev.irmill.ir.schema;

import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types that a known intrinsic takes and gives.
 *
 * <p>A row of {@link Intrinsic} spells the result and then the parameters. A capital letter is an overloaded type: {@code I} and {@code J} are integers, {@code F} and
 * {@code G} floating-point numbers (all four may be vectors), {@code N} a scalar integer, {@code P} and {@code Q} pointers, {@code V} and {@code W}
 * vectors, and {@code A} anything. {@code V.} is a lane of {@code V}, and {@code V?} has its shape and lanes of
 * {@code i1}. A result of {@code I+J} is a pair, and {@code #} marks an argument that must be a number.
 */
public final class IntrinsicSignature {
    /** The operations that share the row {@link Intrinsic#EXPERIMENTAL_CONSTRAINED}. */
    private static final String CONSTRAINED_TABLE = """
            F F F metadata metadata: fadd fsub fmul fdiv frem pow atan2
            F F F F metadata metadata: fma fmuladd
            F F metadata metadata: sqrt rint nearbyint sin cos tan asin acos atan sinh cosh tanh
            F F metadata metadata: exp exp2 log log2 log10
            F F metadata: ceil floor round roundeven trunc
            F F F metadata: maxnum minnum maximum minimum
            F F i32 metadata metadata: powi
            F F I metadata metadata: ldexp
            I F metadata: fptosi fptoui lround llround
            I F metadata metadata: lrint llrint
            F I metadata metadata: sitofp uitofp
            F G metadata metadata: fptrunc
            F G metadata: fpext
            F? F F metadata metadata: fcmp fcmps
            """;

    private static final Map<String, IntrinsicSignature> BY_NAME = new HashMap<>();

    static {
        for (Intrinsic intrinsic : Intrinsic.values()) {
            if (!intrinsic.signature().isEmpty()) {
                add(intrinsic.baseName(), intrinsic.signature());
            }
        }
        for (String line : CONSTRAINED_TABLE.strip().split("\n", -1)) {
            int colon = line.indexOf(':');
            for (String operation : line.substring(colon + 2).split(" ", -1)) {
                add(Intrinsic.EXPERIMENTAL_CONSTRAINED.baseName() + "." + operation, line.substring(0, colon));
            }
        }
    }

    private final String baseName;
    private final List<String> results;
    private final List<String> parameters;

    private IntrinsicSignature(String baseName, List<String> results, List<String> parameters) {
        this.baseName = baseName;
        this.results = results;
        this.parameters = parameters;
    }

    private static void add(String baseName, String spelled) {
        List<String> types = List.of(spelled.split(" ", -1));
        List<String> results = List.of(types.get(0).split("\\+", -1));
        BY_NAME.put(baseName, new IntrinsicSignature(baseName, results, types.subList(1, types.size())));
    }

    /** The signature of the intrinsic that has this full name; null if there is none here. */
    public static @Nullable IntrinsicSignature of(Intrinsic intrinsic, String name) {
        if (intrinsic != Intrinsic.EXPERIMENTAL_CONSTRAINED) {
            return BY_NAME.get(intrinsic.baseName());
        }
        int end = name.indexOf('.', intrinsic.baseName().length() + 1);
        return BY_NAME.get(end < 0 ? name : name.substring(0, end));
    }

    public boolean needsNumberAt(int index) {
        return parameters.get(index).charAt(0) == '#';
    }

    /** The full name of the intrinsic of this type; null if the type does not fit. */
    public @Nullable String nameFor(FunctionType type) {
        List<Type> actual = new ArrayList<>(List.of(type.result()));
        if (results.size() > 1) {
            actual = new ArrayList<>(type.result() instanceof StructType pair ? pair.fields() : List.of());
        }
        if (actual.size() != results.size() || type.parameters().size() != parameters.size() || type.isVarArgs()) {
            return null;
        }
        actual.addAll(type.parameters());
        List<String> patterns = new ArrayList<>(results);
        patterns.addAll(parameters);
        Map<String, Type> overloads = new LinkedHashMap<>();
        for (int i = 0; i < patterns.size(); i++) {
            if (patterns.get(i).length() == 1) {
                overloads.putIfAbsent(patterns.get(i), actual.get(i));
            }
        }
        for (int i = 0; i < patterns.size(); i++) {
            if (!fits(patterns.get(i).replace("#", ""), actual.get(i), overloads)) {
                return null;
            }
        }
        StringBuilder name = new StringBuilder(baseName);
        overloads.values().forEach(overload -> name.append('.').append(Intrinsic.mangle(overload)));
        return name.toString();
    }

    private static boolean fits(String pattern, Type type, Map<String, Type> overloads) {
        Type overload = overloads.get(pattern.substring(0, 1));
        if (overload == null) {
            return type.toString().equals(pattern);
        }
        if (pattern.length() > 1) {
            return type
                    == (pattern.endsWith(".")
                            ? overload.scalar()
                            : overload.withScalar(type.types().i1()));
        }
        return type == overload
                && switch (pattern) {
                    case "I", "J" -> type.scalar().isInt();
                    case "F", "G" -> type.scalar().isFloat();
                    case "N" -> type.isInt();
                    case "P", "Q" -> type.isPointer();
                    case "V", "W" -> type.isVector();
                    default -> true;
                };
    }
}
