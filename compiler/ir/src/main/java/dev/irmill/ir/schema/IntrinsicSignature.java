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
 * <p>In the table, a capital letter is an overloaded type: {@code I} and {@code J} are integers, {@code F} and
 * {@code G} floating-point numbers (all four may be vectors), {@code P} and {@code Q} pointers, {@code V} and {@code W}
 * vectors, and {@code A} anything. {@code V.} is a lane of {@code V}, and {@code V?} has its shape and lanes of
 * {@code i1}. A result of {@code I+J} is a pair, and {@code #} marks an argument that must be a number.
 */
public final class IntrinsicSignature {
    private static final String CONSTRAINED = "experimental.constrained.";

    private static final String TABLE = """
            I I: bswap bitreverse ctpop
            I I #i1: abs ctlz cttz
            I I I: smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect
            I J J: scmp ucmp
            I I I I: fshl fshr
            I+I? I I: sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow
            I+I? I I: smul.with.overflow umul.with.overflow
            F F: fabs sqrt floor ceil trunc rint nearbyint round roundeven canonicalize arithmetic.fence
            F F: sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10
            F F F: copysign minnum maxnum minimum maximum minimumnum maximumnum atan2 pow
            F F F F: fma fmuladd
            I F: lround llround lrint llrint fptosi.sat fptoui.sat
            F+F F: sincos modf
            F+I F: frexp
            F F I: powi ldexp
            F? F #i32: is.fpclass
            V. V: vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor
            V. V: vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin
            V. V: vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum
            V. V. V: vector.reduce.fadd vector.reduce.fmul
            V V: vector.reverse
            V W #i64: vector.extract
            V V W #i64: vector.insert
            I: vscale
            A A I: ptrmask
            I I I #double: expect.with.probability
            i1 A: is.constant
            I P #i1 #i1 #i1: objectsize
            P P: strip.invariant.group launder.invariant.group threadlocal.address
            i32 P: eh.typeid.for
            void P Q I #i1: memcpy memcpy.inline memmove
            void P i8 I #i1: memset memset.inline
            void P: lifetime.start lifetime.end va_start va_end stackrestore
            ptr #i64 P: invariant.start
            void ptr #i64 P: invariant.end
            V P V? V: masked.load
            V ptr V? V: masked.expandload
            V W V? V: masked.gather
            void V P V?: masked.store
            void V ptr V?: masked.compressstore
            void V W V?: masked.scatter
            ptr ptr I: load.relative
            void i1: assume
            void metadata: experimental.noalias.scope.decl
            void: sideeffect donothing trap debugtrap
            void P #i32 #i32 #i32: prefetch
            i32: get.rounding
            void i32: set.rounding
            void P P: va_copy
            P: stacksave addressofreturnaddress thread.pointer
            void #i8: ubsantrap
            ptr #i32: returnaddress
            P #i32: frameaddress
            i64: readcyclecounter
            I I P P i32: annotation
            P P Q Q i32 Q: ptr.annotation
            void P Q Q i32 Q: var.annotation
            """;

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
        addAll("llvm.", TABLE);
        addAll("llvm." + CONSTRAINED, CONSTRAINED_TABLE);
    }

    private final String baseName;
    private final List<String> results;
    private final List<String> parameters;

    private IntrinsicSignature(String baseName, List<String> results, List<String> parameters) {
        this.baseName = baseName;
        this.results = results;
        this.parameters = parameters;
    }

    private static void addAll(String prefix, String table) {
        for (String line : table.strip().split("\n", -1)) {
            int colon = line.indexOf(':');
            List<String> types = List.of(line.substring(0, colon).split(" ", -1));
            List<String> results = List.of(types.get(0).split("\\+", -1));
            for (String name : line.substring(colon + 2).split(" ", -1)) {
                BY_NAME.put(
                        prefix + name, new IntrinsicSignature(prefix + name, results, types.subList(1, types.size())));
            }
        }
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
                    case "P", "Q" -> type.isPointer();
                    case "V", "W" -> type.isVector();
                    default -> true;
                };
    }
}
