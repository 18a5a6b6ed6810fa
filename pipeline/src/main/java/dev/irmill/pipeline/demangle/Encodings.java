package dev.irmill.pipeline.demangle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads the top of the Itanium grammar: functions, variables and special names. It holds what all parts share. */
final class Encodings {
    private static final Map<String, String> OF_TYPES = Map.of(
            "TV", "vtable for ",
            "TT", "VTT for ",
            "TI", "typeinfo for ",
            "TS", "typeinfo name for ");

    private static final Map<String, String> OF_NAMES = Map.of(
            "TW", "thread-local wrapper routine for ",
            "TH", "thread-local initialization routine for ",
            "GV", "guard variable for ");

    final Mangled in;
    final NameReader names = new NameReader(this);
    final TypeReader types = new TypeReader(this);
    final ExpressionReader expressions = new ExpressionReader(this);

    /** The parts that a later one may refer back to. */
    final List<Node> substitutions = new ArrayList<>();

    /** The arguments of the template that is being named. */
    List<Node> templateArguments = new ArrayList<>();

    private Encodings(String symbol) {
        this.in = new Mangled(symbol);
    }

    static String demangle(String symbol) {
        Encodings reader = new Encodings(symbol);
        reader.in.expect("_Z");
        String name = NodeWriter.write(reader.read());
        String suffix = reader.in.rest();
        Mangled.require(suffix.isEmpty() || suffix.startsWith("."));
        return suffix.isEmpty() ? name : name + " (" + suffix + ")";
    }

    Node substitutable(Node node) {
        substitutions.add(node);
        return node;
    }

    /** An encoding inside another has template parameters of its own. */
    Node read() {
        List<Node> outer = templateArguments;
        templateArguments = new ArrayList<>();
        Node encoding = in.nested(() -> in.peek() == 'T' || in.peek() == 'G' ? special() : entity());
        templateArguments = outer;
        return encoding;
    }

    private Node entity() {
        NameReader.Traits traits = new NameReader.Traits();
        Node name = names.name(traits);
        if (isOver()) {
            return name;
        }
        Node result = traits.isTemplate && !traits.lacksResult ? types.read() : null;
        List<Node> parameters = new ArrayList<>();
        if (!in.take("v")) {
            while (!isOver() && in.peek() != 'Q') {
                parameters.add(types.read());
            }
        }
        Node constraint = in.take("Q") ? Node.of(" requires ", expressions.read()) : Node.of();
        return new Node.Signature(result, name, new Node.Listed(parameters), Node.of(traits.qualifiers, constraint));
    }

    private boolean isOver() {
        return in.atEnd() || in.peek() == 'E' || in.peek() == '.' || in.peek() == '_';
    }

    private Node special() {
        String code = in.characters(2);
        if (OF_TYPES.containsKey(code)) {
            return Node.of(OF_TYPES.get(code), types.read());
        }
        if (OF_NAMES.containsKey(code)) {
            return Node.of(OF_NAMES.get(code), names.name(null));
        }
        return switch (code) {
            case "Th" -> afterOffsets("non-virtual thunk to ", 1);
            case "Tv" -> afterOffsets("virtual thunk to ", 2);
            case "Tc" -> {
                skipOffsets(in.next() == 'h' ? 1 : 2);
                yield afterOffsets("covariant return thunk to ", in.next() == 'h' ? 1 : 2);
            }
            case "TC" -> {
                Node derived = types.read();
                skipOffsets(1);
                yield Node.of("construction vtable for ", types.read(), "-in-", derived);
            }
            case "TA" -> Node.of("template parameter object for ", types.templateArgument());
            case "GR" -> {
                Node name = names.name(null);
                skipOffsets(in.atEnd() ? 0 : 1);
                yield Node.of("reference temporary for ", name);
            }
            case "GT" -> Node.of(in.next() == 't' ? "transaction clone for " : "non-transaction clone for ", read());
            default -> throw new Mangled.Unreadable();
        };
    }

    private Node afterOffsets(String title, int offsets) {
        skipOffsets(offsets);
        return Node.of(title, read());
    }

    private void skipOffsets(int count) {
        for (int i = 0; i < count; i++) {
            in.until('_');
        }
    }
}
