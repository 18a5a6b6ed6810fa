package dev.irmill.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The intrinsics that the compiler knows. An entry's name in IR is {@code llvm.}, its own name in lower case with dots
 * for underscores unless another is given, and then the overloaded types.
 */
public enum Intrinsic {
    /** Not an intrinsic. */
    NONE(Effect.DECLARED),
    /** An {@code llvm.*} function that has no entry here, such as a target's own. */
    OTHER(Effect.DECLARED),

    ABS,
    SMAX,
    SMIN,
    UMAX,
    UMIN,
    SCMP,
    UCMP,
    BSWAP,
    BITREVERSE,
    CTPOP,
    CTLZ,
    CTTZ,
    FSHL,
    FSHR,
    /** The upper half of the full product of two integers. Only legalization makes this and the next. */
    UMUL_HIGH(Effect.PURE, "irmill.umul.high"),
    SMUL_HIGH(Effect.PURE, "irmill.smul.high"),
    SADD_WITH_OVERFLOW,
    UADD_WITH_OVERFLOW,
    SSUB_WITH_OVERFLOW,
    USUB_WITH_OVERFLOW,
    SMUL_WITH_OVERFLOW,
    UMUL_WITH_OVERFLOW,
    SADD_SAT,
    UADD_SAT,
    SSUB_SAT,
    USUB_SAT,
    SSHL_SAT,
    USHL_SAT,

    FABS,
    COPYSIGN,
    SQRT,
    FMA,
    FMULADD,
    MINNUM,
    MAXNUM,
    MINIMUM,
    MAXIMUM,
    MINIMUMNUM,
    MAXIMUMNUM,
    FLOOR,
    CEIL,
    TRUNC,
    RINT,
    NEARBYINT,
    ROUND,
    ROUNDEVEN,
    LROUND,
    LLROUND,
    LRINT,
    LLRINT,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    ATAN2,
    SINH,
    COSH,
    TANH,
    SINCOS,
    POW,
    POWI,
    EXP,
    EXP2,
    EXP10,
    LOG,
    LOG2,
    LOG10,
    LDEXP,
    FREXP,
    MODF,
    CANONICALIZE,
    IS_FPCLASS,
    FPTOSI_SAT,
    FPTOUI_SAT,
    ARITHMETIC_FENCE,

    VECTOR_REDUCE_ADD,
    VECTOR_REDUCE_MUL,
    VECTOR_REDUCE_AND,
    VECTOR_REDUCE_OR,
    VECTOR_REDUCE_XOR,
    VECTOR_REDUCE_SMAX,
    VECTOR_REDUCE_SMIN,
    VECTOR_REDUCE_UMAX,
    VECTOR_REDUCE_UMIN,
    VECTOR_REDUCE_FADD,
    VECTOR_REDUCE_FMUL,
    VECTOR_REDUCE_FMAX,
    VECTOR_REDUCE_FMIN,
    VECTOR_REDUCE_FMAXIMUM,
    VECTOR_REDUCE_FMINIMUM,
    VECTOR_REVERSE,
    VECTOR_EXTRACT,
    VECTOR_INSERT,
    VSCALE,

    PTRMASK,
    EXPECT,
    EXPECT_WITH_PROBABILITY,
    IS_CONSTANT,
    OBJECTSIZE,
    STRIP_INVARIANT_GROUP,
    EH_TYPEID_FOR,

    MEMCPY(Effect.ARGUMENTS),
    MEMCPY_INLINE(Effect.ARGUMENTS),
    MEMMOVE(Effect.ARGUMENTS),
    MEMSET(Effect.ARGUMENTS),
    MEMSET_INLINE(Effect.ARGUMENTS),
    LIFETIME_START(Effect.ARGUMENTS),
    LIFETIME_END(Effect.ARGUMENTS),
    INVARIANT_START(Effect.ARGUMENTS),
    INVARIANT_END(Effect.ARGUMENTS),
    MASKED_STORE(Effect.ARGUMENTS),
    MASKED_COMPRESSSTORE(Effect.ARGUMENTS),
    MASKED_LOAD(Effect.READS),
    MASKED_EXPANDLOAD(Effect.READS),
    MASKED_GATHER(Effect.READS),
    LOAD_RELATIVE(Effect.READS),
    MASKED_SCATTER(Effect.DECLARED),

    ASSUME(Effect.HIDDEN),
    EXPERIMENTAL_NOALIAS_SCOPE_DECL(Effect.HIDDEN),
    SIDEEFFECT(Effect.HIDDEN),
    LAUNDER_INVARIANT_GROUP(Effect.HIDDEN),
    PREFETCH(Effect.HIDDEN),
    GET_ROUNDING(Effect.HIDDEN),
    SET_ROUNDING(Effect.HIDDEN),
    DONOTHING,
    /** Any of {@code llvm.experimental.constrained.*}; the function's name tells which. */
    EXPERIMENTAL_CONSTRAINED(Effect.HIDDEN),

    VA_START(Effect.DECLARED, "va_start"),
    VA_END(Effect.DECLARED, "va_end"),
    VA_COPY(Effect.DECLARED, "va_copy"),
    STACKSAVE(Effect.DECLARED),
    STACKRESTORE(Effect.DECLARED),
    TRAP(Effect.DECLARED),
    DEBUGTRAP(Effect.DECLARED),
    UBSANTRAP(Effect.DECLARED),
    RETURNADDRESS(Effect.DECLARED),
    ADDRESSOFRETURNADDRESS(Effect.DECLARED),
    FRAMEADDRESS(Effect.DECLARED),
    THREADLOCAL_ADDRESS(Effect.DECLARED),
    THREAD_POINTER(Effect.DECLARED),
    READCYCLECOUNTER(Effect.DECLARED),
    ANNOTATION(Effect.DECLARED),
    PTR_ANNOTATION(Effect.DECLARED),
    VAR_ANNOTATION(Effect.DECLARED),
    FAKE_USE(Effect.DECLARED);

    /** What a call does even if its declaration has no attributes. All but the last return and never unwind. */
    public enum Effect {
        /** Nothing but computing its result, for any operands. */
        PURE(MemoryEffects.NONE),
        READS(new MemoryEffects(MemoryEffects.READ, 0, MemoryEffects.READ)),
        ARGUMENTS(new MemoryEffects(MemoryEffects.READ_WRITE, 0, 0)),
        /** It touches only state that no load or store can. */
        HIDDEN(new MemoryEffects(0, MemoryEffects.READ_WRITE, 0)),
        /** Whatever its attributes allow. */
        DECLARED(MemoryEffects.ANY);

        private final MemoryEffects memory;

        Effect(MemoryEffects memory) {
            this.memory = memory;
        }

        public MemoryEffects memory() {
            return memory;
        }
    }

    private static final String PREFIX = "llvm.";
    private static final Pattern MANGLED_TYPE = Pattern.compile("(nxv|nx|v|i|p|f|fp|bf|ppcf|a)\\d.*|half|float|double");
    private static final int LONGEST_BASE_NAME = 64;
    private static final Map<String, Intrinsic> BY_NAME = new HashMap<>();

    static {
        for (Intrinsic intrinsic : values()) {
            BY_NAME.put(intrinsic.baseName, intrinsic);
        }
    }

    private final Effect effect;
    private final String baseName;

    Intrinsic() {
        this(Effect.PURE);
    }

    Intrinsic(Effect effect) {
        this.effect = effect;
        this.baseName = PREFIX + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    Intrinsic(Effect effect, String spelling) {
        this.effect = effect;
        this.baseName = PREFIX + spelling;
    }

    /** The intrinsic that a function of this name declares. */
    public static Intrinsic named(String name) {
        if (!name.startsWith(PREFIX)) {
            return NONE;
        }
        int longest = name.length() <= LONGEST_BASE_NAME ? name.length() : name.lastIndexOf('.', LONGEST_BASE_NAME);
        for (int end = longest; end > PREFIX.length(); end = name.lastIndexOf('.', end - 1)) {
            Intrinsic found = BY_NAME.get(name.substring(0, end));
            if (found != null && found != NONE) {
                return areMangledTypes(name.substring(end)) || found == EXPERIMENTAL_CONSTRAINED ? found : OTHER;
            }
        }
        return OTHER;
    }

    /** Whether each part after a dot is a type. A struct's name may hold dots, so nothing after one is looked at. */
    private static boolean areMangledTypes(String suffix) {
        String[] parts = suffix.split("\\.", -1);
        for (int i = 1; i < parts.length && !parts[i].startsWith("s_") && !parts[i].startsWith("sl_"); i++) {
            if (!MANGLED_TYPE.matcher(parts[i]).matches()) {
                return false;
            }
            if (parts[i].contains("s_")) {
                break;
            }
        }
        return true;
    }

    public Effect effect() {
        return effect;
    }

    /** Such as {@code llvm.umax}. */
    public String baseName() {
        return baseName;
    }

    /** The full name for these overloaded types, such as {@code llvm.umax.v4i32}. */
    public String nameFor(List<Type> overloads) {
        StringBuilder name = new StringBuilder(baseName);
        for (Type type : overloads) {
            name.append('.').append(mangle(type));
        }
        return name.toString();
    }

    /** A type's spelling in the name of an overloaded intrinsic. */
    public static String mangle(Type type) {
        return switch (type.kind()) {
            case FLOAT -> ((FloatType) type).format().mangled();
            case POINTER -> "p" + ((PointerType) type).addressSpace();
            case VECTOR -> (type.isScalable() ? "nxv" : "v") + type.elementCount() + mangle(type.scalar());
            case ARRAY -> "a" + type.elementCount() + mangle(type.elementAt(0));
            case STRUCT -> mangleStruct((StructType) type);
            default -> type.toString();
        };
    }

    private static String mangleStruct(StructType struct) {
        if (!struct.isLiteral()) {
            return "s_" + Objects.requireNonNullElse(struct.name(), "") + "s";
        }
        return struct.fields().stream().map(Intrinsic::mangle).collect(Collectors.joining("", "sl_", "s"));
    }

    /** Whether this is memcpy or memmove: [destination, source, length, volatile]. */
    public boolean isMemoryCopy() {
        return this == MEMCPY || this == MEMCPY_INLINE || this == MEMMOVE;
    }

    /** Whether this is memset: [destination, byte, length, volatile]. */
    public boolean isMemorySet() {
        return this == MEMSET || this == MEMSET_INLINE;
    }

    /** Whether this marks the start or end of an alloca's life: [pointer]. */
    public boolean isLifetimeMarker() {
        return this == LIFETIME_START || this == LIFETIME_END;
    }
}
