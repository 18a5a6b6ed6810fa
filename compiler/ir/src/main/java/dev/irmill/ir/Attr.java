package dev.irmill.ir;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes that the compiler asks about, each tested in constant time. The keyword is the lower-case name. */
public enum Attr {
    ALIGN,
    ALIGNSTACK,
    ALLOCKIND,
    ALLOCSIZE,
    ALWAYSINLINE,
    BUILTIN,
    BYREF,
    BYVAL,
    CAPTURES,
    COLD,
    CONVERGENT,
    DEREFERENCEABLE,
    DEREFERENCEABLE_OR_NULL,
    HOT,
    IMMARG,
    INALLOCA,
    INLINEHINT,
    INREG,
    MEMORY,
    MINSIZE,
    MUSTPROGRESS,
    NAKED,
    NEST,
    NOALIAS,
    NOBUILTIN,
    NODUPLICATE,
    NOFPCLASS,
    NOFREE,
    NOIMPLICITFLOAT,
    NOINLINE,
    NOMERGE,
    NONLAZYBIND,
    NONNULL,
    NORECURSE,
    NOREDZONE,
    NORETURN,
    NOSYNC,
    NOUNDEF,
    NOUNWIND,
    NULL_POINTER_IS_VALID,
    OPTNONE,
    OPTSIZE,
    PREALLOCATED,
    PRESPLITCOROUTINE,
    RANGE,
    READNONE,
    READONLY,
    RETURNED,
    RETURNS_TWICE,
    SIGNEXT,
    SPECULATABLE,
    SRET,
    SSP,
    SSPREQ,
    SSPSTRONG,
    STRICTFP,
    SWIFTASYNC,
    SWIFTERROR,
    SWIFTSELF,
    UWTABLE,
    WILLRETURN,
    WRITEONLY,
    ZEROEXT;

    private static final Map<String, Attr> BY_KEYWORD = new HashMap<>();

    static {
        for (Attr attribute : values()) {
            if (attribute.ordinal() >= Long.SIZE) {
                throw new AssertionError("an attribute set keeps these in one long");
            }
            BY_KEYWORD.put(attribute.keyword, attribute);
        }
    }

    private final String keyword = name().toLowerCase(Locale.ROOT);

    static @Nullable Attr named(String keyword) {
        return BY_KEYWORD.get(keyword);
    }

    public String keyword() {
        return keyword;
    }

    long bit() {
        return 1L << ordinal();
    }
}
