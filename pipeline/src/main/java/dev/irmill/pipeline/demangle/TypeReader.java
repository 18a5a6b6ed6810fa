package dev.irmill.pipeline.demangle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the types and the template arguments of the Itanium grammar. */
final class TypeReader {
    private final Encodings all;

    TypeReader(Encodings all) {
        this.all = all;
    }

    Node read() {
        Mangled in = all.in;
        boolean isLong = in.peek() == 'D';
        String builtin = isLong ? laterBuiltin(in.peek(1)) : builtin(in.peek());
        if (builtin != null) {
            in.characters(isLong ? 2 : 1);
            return Node.of(builtin);
        }
        if (in.take("DF")) {
            String bits = in.digits();
            char form = in.next();
            return Node.of(form == 'b' ? "std::bfloat16_t" : "_Float" + bits + (form == 'x' ? "x" : ""));
        }
        if (in.peek() == 'S' && in.peek(1) != 't') {
            Node known = all.names.substitution();
            return hasOwnArguments() ? all.substitutable(all.names.withArguments(known, null)) : known;
        }
        return all.substitutable(in.nested(this::compound));
    }

    private boolean hasOwnArguments() {
        return all.in.peek() == 'I' && !all.names.inConversion;
    }

    private static @Nullable String builtin(char code) {
        return switch (code) {
            case 'v' -> "void";
            case 'w' -> "wchar_t";
            case 'b' -> "bool";
            case 'c' -> "char";
            case 'a' -> "signed char";
            case 'h' -> "unsigned char";
            case 's' -> "short";
            case 't' -> "unsigned short";
            case 'i' -> "int";
            case 'j' -> "unsigned int";
            case 'l' -> "long";
            case 'm' -> "unsigned long";
            case 'x' -> "long long";
            case 'y' -> "unsigned long long";
            case 'n' -> "__int128";
            case 'o' -> "unsigned __int128";
            case 'f' -> "float";
            case 'd' -> "double";
            case 'e' -> "long double";
            case 'g' -> "__float128";
            case 'z' -> "...";
            default -> null;
        };
    }

    private static @Nullable String laterBuiltin(char code) {
        return switch (code) {
            case 'd' -> "decimal64";
            case 'e' -> "decimal128";
            case 'f' -> "decimal32";
            case 'h' -> "half";
            case 'i' -> "char32_t";
            case 's' -> "char16_t";
            case 'u' -> "char8_t";
            case 'a' -> "auto";
            case 'c' -> "decltype(auto)";
            case 'n' -> "std::nullptr_t";
            default -> null;
        };
    }

    private Node compound() {
        Mangled in = all.in;
        String qualifiers = qualifiers();
        if (in.peek() == 'F' || (in.peek() == 'D' && "oOwx".indexOf(in.peek(1)) >= 0)) {
            return function(qualifiers);
        }
        if (!qualifiers.isEmpty()) {
            return new Node.Qualified(read(), qualifiers);
        }
        if (in.atDigit() || "NZS".indexOf(in.peek()) >= 0) {
            return all.names.name(null);
        }
        if (in.peek() == 'T') {
            return in.take("Ts") || in.take("Tu") || in.take("Te") ? all.names.name(null) : parameterType();
        }
        return switch (in.next()) {
            case 'P' -> new Node.Pointer(read(), "*", null);
            case 'R' -> new Node.Pointer(read(), "&", null);
            case 'O' -> new Node.Pointer(read(), "&&", null);
            case 'C' -> Node.of(read(), " complex");
            case 'G' -> Node.of(read(), " imaginary");
            case 'A' -> {
                Node length = length();
                yield new Node.Array(read(), length);
            }
            case 'M' -> {
                Node owner = read();
                yield new Node.Pointer(read(), "::*", owner);
            }
            case 'U' -> {
                Node qualifier = vendorsName();
                yield Node.of(vendorQualified(), " ", qualifier);
            }
            case 'u' -> vendorsName();
            case 'D' -> later(in.next());
            default -> throw new Mangled.Unreadable();
        };
    }

    private Node vendorsName() {
        Node name = all.names.sourceName();
        return all.in.peek() == 'I' ? all.names.withArguments(name, null) : name;
    }

    /** All qualifiers of a type together are one candidate for substitution. */
    private Node vendorQualified() {
        String qualifiers = qualifiers();
        return qualifiers.isEmpty() ? read() : new Node.Qualified(read(), qualifiers);
    }

    private Node later(char code) {
        return switch (code) {
            case 'p' -> new Node.Expansion(read());
            case 't', 'T' -> decltype();
            case 'B' -> Node.of("_BitInt(", length(), ")");
            case 'U' -> Node.of("unsigned _BitInt(", length(), ")");
            case 'v' -> {
                all.in.take("_");
                Node lanes = length();
                yield Node.of(read(), " vector[", lanes, "]");
            }
            default -> throw new Mangled.Unreadable();
        };
    }

    private Node length() {
        Mangled in = all.in;
        Node length = in.atDigit() || in.peek() == '_' ? Node.of(in.digits()) : all.expressions.read();
        in.expect("_");
        return length;
    }

    /** After its two letters. */
    Node decltype() {
        Node type = Node.of("decltype(", all.expressions.read(), ")");
        all.in.expect("E");
        return type;
    }

    String qualifiers() {
        Mangled in = all.in;
        String restricted = in.take("r") ? " restrict" : "";
        String changing = in.take("V") ? " volatile" : "";
        return (in.take("K") ? " const" : "") + changing + restricted;
    }

    private Node function(String qualifiers) {
        Mangled in = all.in;
        Node exceptions = Node.of();
        if (in.take("Do")) {
            exceptions = Node.of(" noexcept");
        } else if (in.take("DO")) {
            exceptions = Node.of(" noexcept(", listUntil("E", all.expressions::read), ")");
        } else if (in.take("Dw")) {
            exceptions = Node.of(" throw(", listUntil("E", this::read), ")");
        }
        in.take("Dx");
        in.expect("F");
        in.take("Y");
        Node result = read();
        List<Node> parameters = new ArrayList<>();
        while (in.peek() != 'E' && !in.peekTwo().equals("RE") && !in.peekTwo().equals("OE")) {
            if (!in.take("v")) {
                parameters.add(read());
            }
        }
        String reference = (in.take("R") ? " &" : "") + (in.take("O") ? " &&" : "");
        in.expect("E");
        return new Node.Signature(
                result, null, new Node.Listed(parameters), Node.of(qualifiers, reference, exceptions));
    }

    private Node parameterType() {
        Node parameter = templateParameter();
        return hasOwnArguments() ? all.names.withArguments(all.substitutable(parameter), null) : parameter;
    }

    Node templateParameter() {
        Mangled in = all.in;
        in.expect("T");
        boolean isOfAnotherLevel = in.take("L");
        if (isOfAnotherLevel) {
            in.until('_');
        }
        int index = in.atDigit() ? in.number() + 1 : 0;
        in.expect("_");
        return all.names.inLambda || isOfAnotherLevel
                ? Node.of("auto")
                : new Node.Parameter(all.templateArguments, index);
    }

    /** @param ofEncoding whether these are the arguments that the encoding's parameters stand for */
    Node templateArguments(boolean ofEncoding) {
        Mangled in = all.in;
        in.expect("I");
        boolean outer = all.names.inConversion;
        all.names.inConversion = false;
        List<Node> arguments = new ArrayList<>();
        while (!in.take("E")) {
            if (in.take("Q")) {
                all.expressions.read();
            } else {
                arguments.add(templateArgument());
            }
        }
        all.names.inConversion = outer;
        if (ofEncoding) {
            all.templateArguments.clear();
            all.templateArguments.addAll(arguments);
        }
        return Node.of("<", new Node.Listed(arguments), ">");
    }

    Node templateArgument() {
        Mangled in = all.in;
        while (atParameterDeclaration()) {
            skipParameterDeclaration();
        }
        if (in.take("X")) {
            Node value = all.expressions.read();
            in.expect("E");
            return value;
        }
        if (in.take("J")) {
            return in.nested(() -> listUntil("E", this::templateArgument));
        }
        return in.peek() == 'L' ? all.expressions.read() : read();
    }

    boolean atParameterDeclaration() {
        return all.in.peek() == 'T' && "ynktp".indexOf(all.in.peek(1)) >= 0;
    }

    /** Reads the declaration of a template's parameter, which a name does not show, for its substitutions. */
    Node skipParameterDeclaration() {
        Mangled in = all.in;
        Mangled.require(atParameterDeclaration());
        return in.nested(() -> switch (in.characters(2)) {
            case "Tn" -> read();
            case "Tk" -> all.names.name(null);
            case "Tt" -> listUntil("E", this::skipParameterDeclaration);
            case "Tp" -> skipParameterDeclaration();
            default -> Node.of();
        });
    }

    Node listUntil(String end, Supplier<Node> reader) {
        List<Node> items = new ArrayList<>();
        while (!all.in.take(end)) {
            items.add(reader.get());
        }
        return new Node.Listed(items);
    }
}
