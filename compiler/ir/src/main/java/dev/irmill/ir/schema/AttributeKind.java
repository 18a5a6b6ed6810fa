package dev.irmill.ir.schema;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.Type;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keyword attributes, in the order in which LLVM prints them. The keyword is the name in lower case, and the number
 * is the attribute's code in bitcode.
 */
public enum AttributeKind {
    ALLOCALIGN(80, Place.PARAMETER),
    ALLOCPTR(81, Place.PARAMETER),
    ALWAYSINLINE(2, Place.FUNCTION),
    BUILTIN(35, Place.FUNCTION),
    COLD(36, Place.FUNCTION),
    CONVERGENT(43, Place.FUNCTION),
    CORO_ONLY_DESTROY_WHEN_COMPLETE(90, Place.FUNCTION),
    CORO_ELIDE_SAFE(98, Place.FUNCTION),
    DEAD_ON_RETURN(103, Place.PARAMETER),
    DEAD_ON_UNWIND(91, Place.PARAMETER),
    DISABLE_SANITIZER_INSTRUMENTATION(78, Place.FUNCTION),
    FN_RET_THUNK_EXTERN(84, Place.FUNCTION),
    HOT(72, Place.FUNCTION),
    HYBRID_PATCHABLE(95, Place.FUNCTION),
    IMMARG(60, Place.PARAMETER),
    INREG(5, Place.VALUE),
    INLINEHINT(4, Place.FUNCTION),
    JUMPTABLE(40, Place.FUNCTION),
    MINSIZE(6, Place.FUNCTION),
    MUSTPROGRESS(70, Place.FUNCTION),
    NAKED(7, Place.FUNCTION),
    NEST(8, Place.PARAMETER),
    NOALIAS(9, Place.VALUE),
    NOBUILTIN(10, Place.FUNCTION),
    NOCALLBACK(71, Place.FUNCTION),
    NOCF_CHECK(56, Place.FUNCTION),
    NOCREATEUNDEFORPOISON(105, Place.FUNCTION),
    NODIVERGENCESOURCE(100, Place.FUNCTION),
    NODUPLICATE(12, Place.FUNCTION),
    NOEXT(99, Place.VALUE),
    NOFREE(62, Place.FUNCTION | Place.PARAMETER),
    NOIMPLICITFLOAT(13, Place.FUNCTION),
    NOINLINE(14, Place.FUNCTION),
    NOMERGE(66, Place.FUNCTION),
    NOPROFILE(73, Place.FUNCTION),
    NORECURSE(48, Place.FUNCTION),
    NOREDZONE(16, Place.FUNCTION),
    NORETURN(17, Place.FUNCTION),
    NOSANITIZE_BOUNDS(79, Place.FUNCTION),
    NOSANITIZE_COVERAGE(76, Place.FUNCTION),
    NOSYNC(63, Place.FUNCTION),
    NOUNDEF(68, Place.VALUE),
    NOUNWIND(18, Place.FUNCTION),
    NONLAZYBIND(15, Place.FUNCTION),
    NONNULL(39, Place.VALUE),
    NULL_POINTER_IS_VALID(67, Place.FUNCTION),
    OPTFORFUZZING(57, Place.FUNCTION),
    OPTDEBUG(88, Place.FUNCTION),
    OPTSIZE(19, Place.FUNCTION),
    OPTNONE(37, Place.FUNCTION),
    PRESPLITCOROUTINE(83, Place.FUNCTION),
    READNONE(20, Place.PARAMETER),
    READONLY(21, Place.PARAMETER),
    RETURNED(22, Place.PARAMETER),
    RETURNS_TWICE(23, Place.FUNCTION),
    SIGNEXT(24, Place.VALUE),
    SAFESTACK(44, Place.FUNCTION),
    SANITIZE_ADDRESS(30, Place.FUNCTION),
    SANITIZE_ALLOC_TOKEN(104, Place.FUNCTION),
    SANITIZE_HWADDRESS(55, Place.FUNCTION),
    SANITIZE_MEMTAG(64, Place.FUNCTION),
    SANITIZE_MEMORY(32, Place.FUNCTION),
    SANITIZE_NUMERICAL_STABILITY(93, Place.FUNCTION),
    SANITIZE_REALTIME(96, Place.FUNCTION),
    SANITIZE_REALTIME_BLOCKING(97, Place.FUNCTION),
    SANITIZE_THREAD(31, Place.FUNCTION),
    SANITIZE_TYPE(101, Place.FUNCTION),
    SHADOWCALLSTACK(58, Place.FUNCTION),
    SKIPPROFILE(85, Place.FUNCTION),
    SPECULATABLE(53, Place.FUNCTION),
    SPECULATIVE_LOAD_HARDENING(59, Place.FUNCTION),
    SSP(26, Place.FUNCTION),
    SSPREQ(27, Place.FUNCTION),
    SSPSTRONG(28, Place.FUNCTION),
    STRICTFP(54, Place.FUNCTION),
    SWIFTASYNC(75, Place.PARAMETER),
    SWIFTERROR(47, Place.PARAMETER),
    SWIFTSELF(46, Place.PARAMETER),
    WILLRETURN(61, Place.FUNCTION),
    WRITABLE(89, Place.PARAMETER),
    WRITEONLY(52, Place.PARAMETER),
    ZEROEXT(34, Place.VALUE),

    BYREF(69, Place.PARAMETER, Form.TYPE),
    BYVAL(3, Place.PARAMETER, Form.TYPE),
    ELEMENTTYPE(77, Place.PARAMETER, Form.TYPE),
    INALLOCA(38, Place.PARAMETER, Form.TYPE),
    PREALLOCATED(65, Place.FUNCTION | Place.PARAMETER, Form.TYPE),
    SRET(29, Place.PARAMETER, Form.TYPE),

    ALIGN(1, Place.VALUE, Form.SPECIAL),
    ALLOCKIND(82, Place.FUNCTION, Form.SPECIAL),
    ALLOCSIZE(51, Place.FUNCTION, Form.SPECIAL),
    CAPTURES(102, Place.PARAMETER, Form.SPECIAL),
    DEREFERENCEABLE(41, Place.VALUE, Form.SPECIAL),
    DEREFERENCEABLE_OR_NULL(42, Place.VALUE, Form.SPECIAL),
    MEMORY(86, Place.FUNCTION, Form.SPECIAL),
    NOFPCLASS(87, Place.VALUE, Form.SPECIAL),
    ALIGNSTACK(25, Place.FUNCTION | Place.VALUE, Form.SPECIAL),
    UWTABLE(33, Place.FUNCTION, Form.SPECIAL),
    VSCALE_RANGE(74, Place.FUNCTION, Form.SPECIAL),
    RANGE(92, Place.VALUE, Form.SPECIAL),
    INITIALIZES(94, Place.PARAMETER, Form.SPECIAL),

    // Of older versions only: the readers turn these into captures(none) and memory(...).
    NOCAPTURE(11, Place.PARAMETER),
    ARGMEMONLY(45, Place.FUNCTION),
    INACCESSIBLEMEMONLY(49, Place.FUNCTION),
    INACCESSIBLEMEM_OR_ARGMEMONLY(50, Place.FUNCTION);

    /** Where an attribute may stand, as bits. */
    public static final class Place {
        public static final int FUNCTION = 1;
        public static final int PARAMETER = 2;
        public static final int RESULT = 4;
        static final int VALUE = PARAMETER | RESULT;

        private Place() {}
    }

    /** What follows the keyword. */
    public enum Form {
        PLAIN,
        TYPE,
        /** An argument with a syntax of its own. */
        SPECIAL
    }

    private static final Map<String, AttributeKind> BY_KEYWORD = new HashMap<>();
    private static final Map<Long, AttributeKind> BY_CODE = new HashMap<>();

    static {
        for (AttributeKind kind : values()) {
            BY_KEYWORD.put(kind.keyword, kind);
            BY_CODE.put((long) kind.code, kind);
        }
    }

    private final String keyword = name().toLowerCase(Locale.ROOT);
    private final int code;
    private final int places;
    private final Form form;

    AttributeKind(int code, int places) {
        this(code, places, Form.PLAIN);
    }

    AttributeKind(int code, int places, Form form) {
        this.code = code;
        this.places = places;
        this.form = form;
    }

    public static @Nullable AttributeKind named(String keyword) {
        return BY_KEYWORD.get(keyword);
    }

    public static @Nullable AttributeKind ofCode(long code) {
        return BY_CODE.get(code);
    }

    /** Null for a string attribute. */
    public static @Nullable AttributeKind of(Attribute attribute) {
        return attribute.quoted() ? null : named(attribute.name());
    }

    public String keyword() {
        return keyword;
    }

    public Form form() {
        return form;
    }

    /** Whether it may stand in this {@link Place}. */
    public boolean appliesTo(int place) {
        return (places & place) != 0;
    }

    public Attribute with(String argument) {
        return new Attribute(keyword, false, argument, null);
    }

    public Attribute with(Type type) {
        return new Attribute(keyword, false, "", type);
    }
}
