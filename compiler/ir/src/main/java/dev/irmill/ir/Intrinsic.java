package dev.irmill.ir;

import static dev.irmill.ir.Intrinsic.Effect.ARGUMENTS;
import static dev.irmill.ir.Intrinsic.Effect.DECLARED;
import static dev.irmill.ir.Intrinsic.Effect.HIDDEN;
import static dev.irmill.ir.Intrinsic.Effect.PURE;
import static dev.irmill.ir.Intrinsic.Effect.READS;
import static dev.irmill.ir.IntrinsicTrait.COMMUTES;
import static dev.irmill.ir.IntrinsicTrait.COROUTINE;
import static dev.irmill.ir.IntrinsicTrait.IDENTITY;
import static dev.irmill.ir.IntrinsicTrait.INTEGER;
import static dev.irmill.ir.IntrinsicTrait.INVOKABLE;
import static dev.irmill.ir.IntrinsicTrait.LIBM;
import static dev.irmill.ir.IntrinsicTrait.NO_CODE;
import static dev.irmill.ir.IntrinsicTrait.ON_REGISTERS;
import static dev.irmill.ir.IntrinsicTrait.PROFILE;
import static dev.irmill.ir.IntrinsicTrait.REDUCES;
import static dev.irmill.ir.IntrinsicTrait.REVEALS_FRAME;
import static dev.irmill.ir.IntrinsicTrait.SAME_SHAPE;
import static dev.irmill.ir.IntrinsicTrait.STATEPOINT;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The intrinsics that the compiler knows, each with its signature, its effect and its
 * traits. {@code schema.IntrinsicSignature} explains the signatures; an empty one is not checked.
 *
 * <p>A row's name in IR is {@code llvm.}, its own name in lower case with dots for underscores, and then the overloaded
 * types. Another spelling stands before the signature, with a colon.
 */
public enum Intrinsic {
    /** Not an intrinsic. */
    NONE("", DECLARED, INVOKABLE),
    /** An {@code llvm.*} function that has no entry here, such as a target's own. */
    OTHER("", DECLARED, INVOKABLE),

    ABS("I I #i1", PURE, INTEGER),
    SMAX("I I I", PURE, INTEGER, COMMUTES),
    SMIN("I I I", PURE, INTEGER, COMMUTES),
    UMAX("I I I", PURE, INTEGER, COMMUTES),
    UMIN("I I I", PURE, INTEGER, COMMUTES),
    SCMP("I J J", PURE, INTEGER, SAME_SHAPE),
    UCMP("I J J", PURE, INTEGER, SAME_SHAPE),
    BSWAP("I I", PURE, INTEGER),
    BITREVERSE("I I", PURE, INTEGER),
    CTPOP("I I", PURE, INTEGER),
    CTLZ("I I #i1", PURE, INTEGER),
    CTTZ("I I #i1", PURE, INTEGER),
    FSHL("I I I I", PURE, INTEGER),
    FSHR("I I I I", PURE, INTEGER),
    /** The upper half of the full product of two integers. Only legalization makes this and the next. */
    UMUL_HIGH("irmill.umul.high: I I I", PURE, INTEGER),
    SMUL_HIGH("irmill.smul.high: I I I", PURE, INTEGER),
    SADD_WITH_OVERFLOW("I+I? I I", PURE, INTEGER, COMMUTES),
    UADD_WITH_OVERFLOW("I+I? I I", PURE, INTEGER, COMMUTES),
    SSUB_WITH_OVERFLOW("I+I? I I", PURE, INTEGER),
    USUB_WITH_OVERFLOW("I+I? I I", PURE, INTEGER),
    SMUL_WITH_OVERFLOW("I+I? I I", PURE, INTEGER, COMMUTES),
    UMUL_WITH_OVERFLOW("I+I? I I", PURE, INTEGER, COMMUTES),
    SADD_SAT("I I I", PURE, INTEGER, COMMUTES),
    UADD_SAT("I I I", PURE, INTEGER, COMMUTES),
    SSUB_SAT("I I I", PURE, INTEGER),
    USUB_SAT("I I I", PURE, INTEGER),
    SSHL_SAT("I I I", PURE, INTEGER),
    USHL_SAT("I I I", PURE, INTEGER),
    SMUL_FIX("I I I #i32", PURE),
    UMUL_FIX("I I I #i32", PURE),
    SMUL_FIX_SAT("I I I #i32", PURE),
    UMUL_FIX_SAT("I I I #i32", PURE),
    // A division may trap, so these are not PURE.
    SDIV_FIX("I I I #i32", DECLARED),
    UDIV_FIX("I I I #i32", DECLARED),
    SDIV_FIX_SAT("I I I #i32", DECLARED),
    UDIV_FIX_SAT("I I I #i32", DECLARED),

    FABS("F F", PURE),
    COPYSIGN("F F F", PURE),
    SQRT("F F", PURE, LIBM),
    FMA("F F F F", PURE, COMMUTES, LIBM),
    FMULADD("F F F F", PURE, COMMUTES),
    MINNUM("F F F", PURE, COMMUTES),
    MAXNUM("F F F", PURE, COMMUTES),
    MINIMUM("F F F", PURE, COMMUTES),
    MAXIMUM("F F F", PURE, COMMUTES),
    MINIMUMNUM("F F F", PURE, COMMUTES),
    MAXIMUMNUM("F F F", PURE, COMMUTES),
    FLOOR("F F", PURE, LIBM),
    CEIL("F F", PURE, LIBM),
    TRUNC("F F", PURE, LIBM),
    RINT("F F", PURE, LIBM),
    NEARBYINT("F F", PURE, LIBM),
    ROUND("F F", PURE, LIBM),
    ROUNDEVEN("F F", PURE, LIBM),
    LROUND("I F", PURE, SAME_SHAPE),
    LLROUND("I F", PURE, SAME_SHAPE),
    LRINT("I F", PURE, SAME_SHAPE),
    LLRINT("I F", PURE, SAME_SHAPE),
    SIN("F F", PURE, LIBM),
    COS("F F", PURE, LIBM),
    TAN("F F", PURE, LIBM),
    ASIN("F F", PURE, LIBM),
    ACOS("F F", PURE, LIBM),
    ATAN("F F", PURE, LIBM),
    ATAN2("F F F", PURE, LIBM),
    SINH("F F", PURE, LIBM),
    COSH("F F", PURE, LIBM),
    TANH("F F", PURE, LIBM),
    SINCOS("F+F F", PURE),
    POW("F F F", PURE, LIBM),
    POWI("F F I", PURE),
    EXP("F F", PURE, LIBM),
    EXP2("F F", PURE, LIBM),
    EXP10("F F", PURE, LIBM),
    LOG("F F", PURE, LIBM),
    LOG2("F F", PURE, LIBM),
    LOG10("F F", PURE, LIBM),
    LDEXP("F F I", PURE),
    FREXP("F+I F", PURE),
    MODF("F+F F", PURE),
    CANONICALIZE("F F", PURE),
    IS_FPCLASS("F? F #i32", PURE),
    FPTOSI_SAT("I F", PURE, SAME_SHAPE),
    FPTOUI_SAT("I F", PURE, SAME_SHAPE),
    CONVERT_TO_FP16("i16 F", PURE),
    CONVERT_FROM_FP16("F i16", PURE),
    ARITHMETIC_FENCE("F F", PURE, IDENTITY),

    VECTOR_REDUCE_ADD("V. V", PURE, REDUCES),
    VECTOR_REDUCE_MUL("V. V", PURE, REDUCES),
    VECTOR_REDUCE_AND("V. V", PURE, REDUCES),
    VECTOR_REDUCE_OR("V. V", PURE, REDUCES),
    VECTOR_REDUCE_XOR("V. V", PURE, REDUCES),
    VECTOR_REDUCE_SMAX("V. V", PURE, REDUCES),
    VECTOR_REDUCE_SMIN("V. V", PURE, REDUCES),
    VECTOR_REDUCE_UMAX("V. V", PURE, REDUCES),
    VECTOR_REDUCE_UMIN("V. V", PURE, REDUCES),
    VECTOR_REDUCE_FADD("V. V. V", PURE, REDUCES),
    VECTOR_REDUCE_FMUL("V. V. V", PURE, REDUCES),
    VECTOR_REDUCE_FMAX("V. V", PURE, REDUCES),
    VECTOR_REDUCE_FMIN("V. V", PURE, REDUCES),
    VECTOR_REDUCE_FMAXIMUM("V. V", PURE, REDUCES),
    VECTOR_REDUCE_FMINIMUM("V. V", PURE, REDUCES),
    VECTOR_REVERSE("V V", PURE),
    VECTOR_EXTRACT("V W #i64", PURE),
    VECTOR_INSERT("V V W #i64", PURE),
    VECTOR_INTERLEAVE2("", PURE),
    VECTOR_DEINTERLEAVE2("", PURE),
    STEPVECTOR("V", PURE),
    GET_ACTIVE_LANE_MASK("V N N", PURE),
    EXPERIMENTAL_CTTZ_ELTS("N V #i1", PURE),
    EXPERIMENTAL_VECTOR_EXTRACT_LAST_ACTIVE("V. V V? V.", PURE),
    VSCALE("N", PURE),

    PTRMASK("A A I", PURE),
    EXPECT("I I I", PURE, IDENTITY),
    EXPECT_WITH_PROBABILITY("I I I #double", PURE, IDENTITY),
    IS_CONSTANT("i1 A", PURE),
    OBJECTSIZE("N P #i1 #i1 #i1", PURE),
    STRIP_INVARIANT_GROUP("P P", PURE, IDENTITY),
    EH_TYPEID_FOR("i32 P", PURE),

    MEMCPY("void P Q N #i1", ARGUMENTS),
    MEMCPY_INLINE("void P Q N #i1", ARGUMENTS),
    MEMMOVE("void P Q N #i1", ARGUMENTS),
    MEMSET("void P i8 N #i1", ARGUMENTS),
    MEMSET_INLINE("void P i8 N #i1", ARGUMENTS),
    EXPERIMENTAL_MEMSET_PATTERN("void P A N #i1", DECLARED),
    LIFETIME_START("void P", ARGUMENTS),
    LIFETIME_END("void P", ARGUMENTS),
    INVARIANT_START("ptr #i64 P", ARGUMENTS),
    INVARIANT_END("void ptr #i64 P", ARGUMENTS, NO_CODE),
    MASKED_STORE("void V P V?", ARGUMENTS),
    MASKED_COMPRESSSTORE("void V ptr V?", ARGUMENTS),
    MASKED_LOAD("V P V? V", READS),
    MASKED_EXPANDLOAD("V ptr V? V", READS),
    MASKED_GATHER("V W V? V", READS, SAME_SHAPE),
    LOAD_RELATIVE("ptr ptr I", READS),
    MASKED_SCATTER("void V W V?", DECLARED),

    ASSUME("void i1", HIDDEN, NO_CODE),
    EXPERIMENTAL_NOALIAS_SCOPE_DECL("void metadata", HIDDEN, NO_CODE),
    SIDEEFFECT("void", HIDDEN, NO_CODE),
    LAUNDER_INVARIANT_GROUP("P P", HIDDEN, IDENTITY),
    PREFETCH("void P #i32 #i32 #i32", HIDDEN),
    GET_ROUNDING("i32", HIDDEN),
    SET_ROUNDING("void i32", HIDDEN),
    GET_FPENV("N", HIDDEN),
    SET_FPENV("void N", HIDDEN),
    RESET_FPENV("void", HIDDEN),
    GET_FPMODE("N", HIDDEN),
    SET_FPMODE("void N", HIDDEN),
    RESET_FPMODE("void", HIDDEN),
    DONOTHING("void", PURE, NO_CODE, INVOKABLE),
    /** Any of {@code llvm.experimental.constrained.*}; the function's name tells which. */
    EXPERIMENTAL_CONSTRAINED("", HIDDEN, SAME_SHAPE),

    VA_START("va_start: void P", DECLARED, REVEALS_FRAME),
    VA_END("va_end: void P", DECLARED, NO_CODE),
    VA_COPY("va_copy: void P P", DECLARED),
    STACKSAVE("P", DECLARED, REVEALS_FRAME),
    STACKRESTORE("void P", DECLARED),
    TRAP("void", DECLARED),
    DEBUGTRAP("void", DECLARED),
    UBSANTRAP("void #i8", DECLARED),
    RETURNADDRESS("ptr #i32", DECLARED),
    ADDRESSOFRETURNADDRESS("P", DECLARED, REVEALS_FRAME),
    FRAMEADDRESS("P #i32", DECLARED, REVEALS_FRAME),
    SPONENTRY("P", DECLARED, REVEALS_FRAME),
    STACKADDRESS("P", DECLARED, REVEALS_FRAME),
    LOCALADDRESS("ptr", DECLARED, REVEALS_FRAME),
    EH_DWARF_CFA("ptr i32", DECLARED, REVEALS_FRAME, ON_REGISTERS),
    EH_UNWIND_INIT("void", DECLARED, ON_REGISTERS),
    EH_SJLJ_SETJMP("i32 ptr", DECLARED, REVEALS_FRAME, ON_REGISTERS),
    EH_SJLJ_LONGJMP("void ptr", DECLARED, ON_REGISTERS),
    WRITE_REGISTER("write_register: void metadata N", DECLARED, REVEALS_FRAME, ON_REGISTERS),
    READ_REGISTER("read_register: N metadata", DECLARED, REVEALS_FRAME, ON_REGISTERS),
    READ_VOLATILE_REGISTER("read_volatile_register: N metadata", DECLARED, REVEALS_FRAME, ON_REGISTERS),
    THREADLOCAL_ADDRESS("P P", DECLARED),
    THREAD_POINTER("P", DECLARED),
    CLEAR_CACHE("clear_cache: void ptr ptr", DECLARED),
    READCYCLECOUNTER("i64", DECLARED),
    ANNOTATION("I I P P i32", DECLARED, IDENTITY),
    PTR_ANNOTATION("P P Q Q i32 Q", DECLARED, IDENTITY),
    VAR_ANNOTATION("void P Q Q i32 Q", DECLARED, NO_CODE),
    CODEVIEW_ANNOTATION("void metadata", DECLARED, NO_CODE),
    PSEUDOPROBE("void i64 i64 i32 i64", DECLARED, NO_CODE),
    SSA_COPY("", DECLARED, IDENTITY),
    ALLOW_RUNTIME_CHECK("i1 metadata", DECLARED),
    ALLOW_UBSAN_CHECK("i1 #i8", DECLARED),
    FAKE_USE("", DECLARED, NO_CODE),

    /** [id, patchable bytes, callee, count of arguments, flags, arguments..., 0, 0]. */
    EXPERIMENTAL_GC_STATEPOINT("", DECLARED, STATEPOINT, INVOKABLE),
    EXPERIMENTAL_GC_RESULT("A token", DECLARED, STATEPOINT),
    EXPERIMENTAL_GC_RELOCATE("A token #i32 #i32", DECLARED, STATEPOINT),

    CORO_ID("token i32 ptr ptr ptr", DECLARED, COROUTINE),
    CORO_ALLOC("i1 token", DECLARED, COROUTINE),
    CORO_SIZE("N", DECLARED, COROUTINE),
    CORO_ALIGN("N", DECLARED, COROUTINE),
    CORO_BEGIN("ptr token ptr", DECLARED, COROUTINE),
    CORO_FRAME("ptr", DECLARED, COROUTINE),
    CORO_SAVE("token ptr", DECLARED, COROUTINE),
    CORO_SUSPEND("i8 token #i1", DECLARED, COROUTINE),
    CORO_AWAIT_SUSPEND_VOID("void ptr ptr ptr", DECLARED, COROUTINE, INVOKABLE),
    CORO_AWAIT_SUSPEND_BOOL("i1 ptr ptr ptr", DECLARED, COROUTINE, INVOKABLE),
    CORO_AWAIT_SUSPEND_HANDLE("void ptr ptr ptr", DECLARED, COROUTINE, INVOKABLE),
    CORO_FREE("ptr token ptr", DECLARED, COROUTINE),
    /** [handle, unwinding, ...]. Before LLVM 22 it gives the opposite of the next row's result. */
    CORO_END("", DECLARED, COROUTINE),
    CORO_IS_IN_RAMP("coro.is_in_ramp: i1", DECLARED, COROUTINE),
    CORO_RESUME("void ptr", DECLARED, COROUTINE, INVOKABLE),
    CORO_DESTROY("void ptr", DECLARED, COROUTINE, INVOKABLE),
    CORO_DONE("i1 ptr", DECLARED, COROUTINE),
    CORO_PROMISE("ptr ptr #i32 #i1", DECLARED, COROUTINE),
    CORO_NOOP("ptr", DECLARED, COROUTINE),
    CORO_SUBFN_ADDR("ptr ptr #i8", DECLARED, COROUTINE),

    INSTRPROF_INCREMENT("void ptr #i64 #i32 #i32", DECLARED, PROFILE),
    INSTRPROF_INCREMENT_STEP("void ptr #i64 #i32 #i32 i64", DECLARED, PROFILE),
    INSTRPROF_COVER("void ptr #i64 #i32 #i32", DECLARED, PROFILE),
    INSTRPROF_VALUE_PROFILE("void ptr #i64 i64 #i32 #i32", DECLARED, PROFILE),
    INSTRPROF_MCDC_PARAMETERS("void ptr #i64 #i32", DECLARED, PROFILE),
    INSTRPROF_MCDC_TVBITMAP_UPDATE("", DECLARED, PROFILE);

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

    private final String baseName;
    private final String signature;
    private final Effect effect;
    private final int traits;

    Intrinsic(String row, Effect effect, IntrinsicTrait... traits) {
        int colon = row.indexOf(':');
        String spelling = colon < 0 ? name().toLowerCase(Locale.ROOT).replace('_', '.') : row.substring(0, colon);
        this.baseName = PREFIX + spelling;
        this.signature = row.substring(colon + 1).strip();
        this.effect = effect;
        int mask = 0;
        for (IntrinsicTrait trait : traits) {
            mask |= 1 << trait.ordinal();
        }
        this.traits = mask;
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

    /** As the row spells it. */
    public String signature() {
        return signature;
    }

    public boolean has(IntrinsicTrait trait) {
        return (traits & 1 << trait.ordinal()) != 0;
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
