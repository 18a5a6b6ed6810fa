package dev.irmill.pipeline.demangle;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the names of the Itanium grammar. */
final class NameReader {
    private static final int SUBSTITUTION_RADIX = 36;
    private static final Node STD = Node.of("std");

    private static final Map<Character, Node> ABBREVIATIONS = Map.of(
            'a', Node.named("allocator", "std::allocator"),
            'b', Node.named("basic_string", "std::basic_string"),
            's', Node.named("basic_string", "std::string"),
            'i', Node.named("basic_istream", "std::istream"),
            'o', Node.named("basic_ostream", "std::ostream"),
            'd', Node.named("basic_iostream", "std::iostream"));

    /** What the name of a function says of the rest of its encoding. */
    static final class Traits {
        boolean isTemplate;
        boolean lacksResult;
        String qualifiers = "";
    }

    private final Encodings all;

    /** Whether a lambda's parameters are being read, in which a template's parameter is an {@code auto}. */
    boolean inLambda;

    /** Whether a conversion's type is being read, so that template arguments after it are the operator's. */
    boolean inConversion;

    NameReader(Encodings all) {
        this.all = all;
    }

    /** @param traits null unless this is the name of an encoding */
    Node name(@Nullable Traits traits) {
        Mangled in = all.in;
        if (in.take("N")) {
            return nestedName(traits);
        }
        if (in.take("Z")) {
            return in.nested(() -> localName(traits));
        }
        if (in.peek() == 'S' && in.peek(1) != 't') {
            return withArguments(substitution(), traits);
        }
        Node name = unqualified(in.take("St") ? STD : null, traits);
        return in.peek() == 'I' ? withArguments(all.substitutable(name), traits) : name;
    }

    Node withArguments(Node template, @Nullable Traits traits) {
        Node arguments = all.types.templateArguments(traits != null);
        if (traits != null) {
            traits.isTemplate = true;
        }
        return Node.named(template.baseName(), template, arguments);
    }

    private Node nestedName(@Nullable Traits traits) {
        Mangled in = all.in;
        in.take("H");
        String qualifiers = all.types.qualifiers() + (in.take("O") ? " &&" : "") + (in.take("R") ? " &" : "");
        if (traits != null) {
            traits.qualifiers = qualifiers;
        }
        Node name = null;
        while (!in.take("E")) {
            if (in.peek() == 'S') {
                name = in.take("St") ? STD : substitution();
            } else if (!in.take("M")) {
                name = component(name, traits);
                if (in.peek() != 'E') {
                    all.substitutable(name);
                }
            }
        }
        if (name == null) {
            throw new Mangled.Unreadable();
        }
        return name;
    }

    private Node component(@Nullable Node scope, @Nullable Traits traits) {
        Mangled in = all.in;
        if (in.peek() == 'I' && scope != null) {
            return withArguments(scope, traits);
        }
        if (traits != null) {
            traits.isTemplate = false;
            traits.lacksResult = false;
        }
        if (in.peek() == 'T') {
            return all.types.templateParameter();
        }
        return in.take("Dt") || in.take("DT") ? all.types.decltype() : unqualified(scope, traits);
    }

    private Node localName(@Nullable Traits traits) {
        Mangled in = all.in;
        Node function = all.read();
        in.expect("E");
        Node name;
        if (in.take("s")) {
            name = Node.of("string literal");
        } else {
            if (in.take("d")) {
                in.until('_');
            }
            name = name(traits);
        }
        if (in.take("__")) {
            in.until('_');
        } else if (in.peek() == '_' && Character.isDigit(in.peek(1))) {
            in.characters(2);
        }
        return Node.named(name.baseName(), function, "::", name);
    }

    private Node unqualified(@Nullable Node scope, @Nullable Traits traits) {
        Mangled in = all.in;
        in.take("F");
        in.take("L");
        Node name;
        if (in.atDigit()) {
            name = sourceName();
        } else if (in.take("U")) {
            name = unnamedType();
        } else if (in.take("DC")) {
            name = Node.of("[", all.types.listUntil("E", this::sourceName), "]");
        } else if (scope != null && (in.peek() == 'C' || in.peek() == 'D')) {
            name = structor(scope, traits);
        } else {
            name = operator(traits);
        }
        while (in.take("B")) {
            name = Node.named(name.baseName(), name, "[abi:", sourceName(), "]");
        }
        return scope == null ? name : Node.named(name.baseName(), scope, "::", name);
    }

    Node sourceName() {
        String name = all.in.characters(all.in.number());
        return Node.named(name, name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name);
    }

    private Node structor(Node owner, @Nullable Traits traits) {
        Mangled in = all.in;
        String sign = in.next() == 'D' ? "~" : "";
        boolean inherited = in.take("I");
        Mangled.require(in.atDigit());
        in.next();
        if (inherited) {
            all.types.read();
        }
        if (traits != null) {
            traits.lacksResult = true;
        }
        return Node.of(sign, owner.baseName());
    }

    private Node unnamedType() {
        Mangled in = all.in;
        if (in.take("t")) {
            return Node.of("'unnamed", in.until('_'), "'");
        }
        in.expect("l");
        boolean outer = inLambda;
        inLambda = true;
        while (all.types.atParameterDeclaration()) {
            all.types.skipParameterDeclaration();
        }
        Node parameters = in.take("vE") ? Node.of() : all.types.listUntil("E", all.types::read);
        inLambda = outer;
        return Node.of("'lambda", in.until('_'), "'(", parameters, ")");
    }

    Node operator(@Nullable Traits traits) {
        Mangled in = all.in;
        if (in.take("cv")) {
            inConversion = true;
            Node type = all.types.read();
            inConversion = false;
            if (traits != null) {
                traits.lacksResult = true;
            }
            return Node.of("operator ", type);
        }
        if (in.take("li")) {
            return Node.of("operator\"\" ", sourceName());
        }
        String sign = Operators.signOf(in.characters(2));
        return Node.of(Character.isLetter(sign.charAt(0)) ? "operator " : "operator", sign);
    }

    Node substitution() {
        Mangled in = all.in;
        in.expect("S");
        Node abbreviated = ABBREVIATIONS.get(in.peek());
        if (abbreviated != null) {
            in.next();
            return abbreviated;
        }
        int index = 0;
        String digits = in.until('_');
        for (int i = 0; i < digits.length(); i++) {
            int value = Character.digit(digits.charAt(i), SUBSTITUTION_RADIX);
            Mangled.require(value >= 0 && index < all.substitutions.size());
            index = index * SUBSTITUTION_RADIX + value;
        }
        index += digits.isEmpty() ? 0 : 1;
        Mangled.require(index < all.substitutions.size());
        return all.substitutions.get(index);
    }
}
