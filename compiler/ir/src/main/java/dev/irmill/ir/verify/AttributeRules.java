package dev.irmill.ir.verify;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Names;
import dev.irmill.ir.Type;
import dev.irmill.ir.schema.AttributeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Attributes: each in its place, on a type that it suits, and with none that contradicts it. */
final class AttributeRules {
    private static final List<List<String>> EXCLUSIVE = List.of(
            List.of("byval", "inalloca", "preallocated", "inreg", "nest", "byref"),
            List.of("byval", "inalloca", "preallocated", "sret", "nest", "byref"),
            List.of("readnone", "readonly", "writeonly"),
            List.of("readnone", "readonly", "writable"),
            List.of("inalloca", "readonly"),
            List.of("sret", "returned"),
            List.of("zeroext", "signext", "noext"),
            List.of("noinline", "alwaysinline"),
            List.of("optnone", "optsize", "optdebug"),
            List.of("optnone", "minsize", "optdebug"),
            List.of("sanitize_realtime", "sanitize_realtime_blocking"));

    private static final List<Attr> AT_MOST_ONCE =
            List.of(Attr.NEST, Attr.RETURNED, Attr.SRET, Attr.SWIFTSELF, Attr.SWIFTASYNC, Attr.SWIFTERROR);

    private record Use(AttributeSet set, int place, Type type) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Use use && set.equals(use.set) && place == use.place && type == use.type;
        }

        @Override
        public int hashCode() {
            return (set.hashCode() * 31 + type.hashCode()) * 31 + place;
        }
    }

    private final DataLayout layout;
    private final Set<Use> checked = new HashSet<>();

    AttributeRules(DataLayout layout) {
        this.layout = layout;
    }

    /** Checks the attributes of a function or a call, but for those of variable arguments. */
    void check(Attributes attributes, FunctionType type) {
        check(attributes.function(), AttributeKind.Place.FUNCTION, type.types().voidType());
        check(attributes.result(), AttributeKind.Place.RESULT, type.result());
        int count = Math.min(attributes.parameters().size(), type.parameters().size());
        int seen = 0;
        for (int i = 0; i < count; i++) {
            AttributeSet set = attributes.parameter(i);
            check(set, AttributeKind.Place.PARAMETER, type.parameters().get(i));
            for (int k = 0; k < AT_MOST_ONCE.size(); k++) {
                if (set.has(AT_MOST_ONCE.get(k))) {
                    Require.that(
                            (seen & 1 << k) == 0,
                            "only one parameter can be %s",
                            AT_MOST_ONCE.get(k).keyword());
                    seen |= 1 << k;
                }
            }
            Require.that(!set.has(Attr.SRET) || i < 2, "sret is for the first or second parameter");
            Require.that(
                    !set.has(Attr.INALLOCA) || i == type.parameters().size() - 1, "inalloca is for the last parameter");
            Type parameter = type.parameters().get(i);
            Require.that(
                    !set.has(Attr.RETURNED)
                            || parameter == type.result()
                            || (parameter.isVector() && type.result().isVector()),
                    "a parameter that is returned must have the result's type");
        }
        Attribute allocsize = attributes.function().get(Attr.ALLOCSIZE);
        if (allocsize != null) {
            checkAllocsize(allocsize.argument().split(",", -1), type.parameters());
        }
    }

    private static void checkAllocsize(String[] indices, List<Type> parameters) {
        for (String written : indices) {
            long index = Long.parseLong(written);
            Require.that(
                    index < parameters.size() && parameters.get((int) index).isInt(),
                    "allocsize must name integer parameters");
        }
        Require.that(indices.length == 1 || !indices[0].equals(indices[1]), "allocsize names one parameter twice");
    }

    /** Checks the set of one {@link AttributeKind.Place}, where the value has this type. */
    void check(AttributeSet set, int place, Type type) {
        if (set.isEmpty() || !checked.add(new Use(set, place, type))) {
            return;
        }
        Set<String> keywords = new HashSet<>();
        for (Attribute attribute : set.list()) {
            AttributeKind kind = AttributeKind.of(attribute);
            if (kind == null) {
                Require.that(attribute.quoted(), "unknown attribute %s", attribute.name());
                checkString(attribute.name(), attribute.argument());
                continue;
            }
            keywords.add(kind.keyword());
            Require.that(kind.appliesTo(place), "%s does not apply to " + describe(place), kind.keyword());
            if (place != AttributeKind.Place.FUNCTION && !suits(kind, attribute, type)) {
                throw CompileException.invalid(kind.keyword() + " does not apply to a value of type " + type);
            }
            Type pointee = attribute.type();
            if (pointee != null && kind != AttributeKind.ELEMENTTYPE && kind != AttributeKind.SRET) {
                Require.that(pointee.isSized(), "%s needs a type that has a size", kind.keyword());
                Require.that(
                        layout.allocSize(pointee) >>> Integer.SIZE == 0, "%s is for types below 4 GB", kind.keyword());
            }
        }
        for (List<String> group : EXCLUSIVE) {
            List<String> present = new ArrayList<>(group);
            present.retainAll(keywords);
            Require.that(present.size() < 2, "the attributes %s exclude each other", present);
        }
        Require.that(!set.has(Attr.OPTNONE) || set.has(Attr.NOINLINE), "optnone needs noinline");
    }

    private static String describe(int place) {
        return switch (place) {
            case AttributeKind.Place.FUNCTION -> "functions";
            case AttributeKind.Place.PARAMETER -> "parameters";
            default -> "results";
        };
    }

    private static boolean suits(AttributeKind kind, Attribute attribute, Type type) {
        return switch (kind) {
            case SIGNEXT, ZEROEXT, ALLOCALIGN -> type.isInt();
            case RANGE -> attribute.argument().startsWith(type.scalar() + " ");
            case ALIGN -> type.scalar().isPointer();
            case NOFPCLASS -> OperandRules.holdsFloats(type);
            case NOUNDEF -> !type.isVoid();
            case IMMARG, INREG, NOEXT, NOFREE, RETURNED, ALIGNSTACK, SWIFTSELF, SWIFTASYNC -> true;
            default -> type.isPointer();
        };
    }

    private static void checkString(String key, String value) {
        boolean fits = switch (key) {
            case "frame-pointer" ->
                Set.of("none", "non-leaf", "non-leaf-no-reserve", "all", "reserved")
                        .contains(value);
            case "denormal-fp-math", "denormal-fp-math-f32" -> areDenormalModes(value);
            case "no-jump-tables", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math" ->
                value.isEmpty() || value.equals("true") || value.equals("false");
            case "warn-stack-size", "patchable-function-prefix", "patchable-function-entry" ->
                value.matches("\\d{1,10}");
            default -> true;
        };
        if (!fits) {
            throw CompileException.invalid("\"" + key + "\" cannot be \"" + Names.display(value) + "\"");
        }
    }

    private static boolean areDenormalModes(String value) {
        return Set.of("", "ieee", "preserve-sign", "positive-zero", "dynamic")
                .containsAll(List.of(value.split(",", 2)));
    }
}
