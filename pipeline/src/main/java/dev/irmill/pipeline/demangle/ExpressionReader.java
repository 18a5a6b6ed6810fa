package dev.irmill.pipeline.demangle;

import java.util.Map;

/** Reads the expressions of the Itanium grammar, which stand in template arguments and in {@code decltype}. */
final class ExpressionReader {
    private static final Map<String, String> SUFFIXES =
            Map.of("i", "", "j", "u", "l", "l", "m", "ul", "x", "ll", "y", "ull");

    private static final Map<String, String> CASTS =
            Map.of("sc", "static_cast", "dc", "dynamic_cast", "cc", "const_cast", "rc", "reinterpret_cast");

    private final Encodings all;

    ExpressionReader(Encodings all) {
        this.all = all;
    }

    Node read() {
        return all.in.nested(this::expression);
    }

    private Node expression() {
        Mangled in = all.in;
        if (in.take("L")) {
            Node literal = literal();
            in.expect("E");
            return literal;
        }
        if (in.peek() == 'T') {
            return all.types.templateParameter();
        }
        if (in.atDigit() || in.peekTwo().equals("on") || in.peekTwo().equals("dn")) {
            return baseName();
        }
        String code = in.characters(2);
        if (Operators.isBinary(code)) {
            return Node.of("(", read(), " ", Operators.signOf(code), " ", read(), ")");
        }
        if (Operators.isUnary(code)) {
            boolean isPostfix = (code.equals("pp") || code.equals("mm")) && !in.take("_");
            return isPostfix ? Node.of(read(), Operators.signOf(code)) : Node.of(Operators.signOf(code), read());
        }
        return CASTS.containsKey(code)
                ? Node.of(CASTS.get(code), "<", all.types.read(), ">(", read(), ")")
                : other(code);
    }

    private Node other(String code) {
        Mangled in = all.in;
        return switch (code) {
            case "gs" -> Node.of("::", read());
            case "sr" -> qualifiedName();
            case "fp" -> functionParameter();
            case "fL" -> in.atDigit() ? outerFunctionParameter() : fold(true, true);
            case "fR" -> fold(false, true);
            case "fl", "fr" -> fold(code.equals("fl"), false);
            case "cl" -> Node.of(read(), "(", operands("E"), ")");
            case "cv" -> Node.of("(", all.types.read(), ")(", in.take("_") ? operands("E") : read(), ")");
            case "tl" -> Node.of(all.types.read(), "{", operands("E"), "}");
            case "il" -> Node.of("{", operands("E"), "}");
            case "di" -> Node.of(".", all.names.sourceName(), " = ", read());
            case "dt" -> Node.of(read(), ".", read());
            case "pt" -> Node.of(read(), "->", read());
            case "ix" -> Node.of(read(), "[", read(), "]");
            case "qu" -> Node.of("(", read(), " ? ", read(), " : ", read(), ")");
            case "st" -> Node.of("sizeof (", all.types.read(), ")");
            case "sz" -> Node.of("sizeof (", read(), ")");
            case "at" -> Node.of("alignof (", all.types.read(), ")");
            case "az" -> Node.of("alignof (", read(), ")");
            case "ti" -> Node.of("typeid (", all.types.read(), ")");
            case "te" -> Node.of("typeid (", read(), ")");
            case "nx" -> Node.of("noexcept (", read(), ")");
            case "sZ" -> Node.of("sizeof...(", new Node.Expansion(read()), ")");
            case "sP" -> Node.of("sizeof...(", all.types.listUntil("E", all.types::templateArgument), ")");
            case "sp" -> new Node.Expansion(read());
            case "tw" -> Node.of("throw ", read());
            case "tr" -> Node.of("throw");
            case "dl", "da" -> Node.of(Operators.signOf(code), " ", read());
            case "nw", "na" -> creation(code);
            default -> throw new Mangled.Unreadable();
        };
    }

    private Node operands(String end) {
        return all.types.listUntil(end, this::read);
    }

    private Node creation(String code) {
        Node creation = Node.of(Operators.signOf(code), "(", operands("_"), ") ", all.types.read());
        all.in.take("pi");
        return Node.of(creation, "(", operands("E"), ")");
    }

    private Node fold(boolean fromLeft, boolean hasStart) {
        String sign = " " + Operators.signOf(all.in.characters(2)) + " ";
        Node first = new Node.Expansion(read());
        if (hasStart) {
            return Node.of("(", first, sign, "...", sign, new Node.Expansion(read()), ")");
        }
        return fromLeft ? Node.of("(...", sign, first, ")") : Node.of("(", first, sign, "...)");
    }

    private Node outerFunctionParameter() {
        all.in.until('p');
        return functionParameter();
    }

    private Node functionParameter() {
        if (all.in.take("T")) {
            return Node.of("this");
        }
        all.types.qualifiers();
        return Node.of("fp", all.in.until('_'));
    }

    private Node literal() {
        Mangled in = all.in;
        if (in.take("_Z")) {
            return all.read();
        }
        if (in.take("Dn")) {
            in.digits();
            return Node.of("nullptr");
        }
        if (in.take("b")) {
            return Node.of(in.number() == 0 ? "false" : "true");
        }
        String suffix = SUFFIXES.get(String.valueOf(in.peek()));
        Node type = all.types.read();
        String value = (in.take("n") ? "-" : "") + in.until('E');
        in.position--;
        return suffix == null ? Node.of("(", type, ")", value) : Node.of(value, suffix);
    }

    private Node qualifiedName() {
        Mangled in = all.in;
        boolean hasLevels = in.take("N") || in.atDigit();
        Node scope = in.atDigit() ? simpleName() : all.types.read();
        while (hasLevels && !in.take("E")) {
            scope = Node.of(scope, "::", simpleName());
        }
        return Node.of(scope, "::", baseName());
    }

    private Node baseName() {
        Mangled in = all.in;
        if (in.atDigit()) {
            return simpleName();
        }
        if (in.take("dn")) {
            return Node.of("~", in.atDigit() ? simpleName() : all.types.read());
        }
        in.take("on");
        return withAnyArguments(all.names.operator(null));
    }

    private Node simpleName() {
        return withAnyArguments(all.names.sourceName());
    }

    private Node withAnyArguments(Node name) {
        return all.in.peek() == 'I' ? all.names.withArguments(name, null) : name;
    }
}
