package dev.irmill.pipeline.demangle;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads the symbols of Rust's RFC 2603. Crates' hashes and lifetimes are left out. */
final class RustV0 {
    private static final String DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int MOST_BACK_REFERENCES = 20_000;

    /** By letter, from a on. */
    private static final List<String> BASIC_TYPES = List.of(
            "i8,bool,char,f64,str,f32,,u8,isize,usize,,i32,u32,i128,u128,_,,,i16,u16,(),...,,i64,u64,!".split(",", -1));

    private final Mangled in;
    private int backReferences;

    private RustV0(String afterPrefix) {
        this.in = new Mangled(afterPrefix);
    }

    /** The crate that made the instance may follow the path, and is no part of the name. */
    static String demangle(String symbol) {
        int dot = symbol.contains(".") ? symbol.indexOf('.') : symbol.length();
        RustV0 reader = new RustV0(symbol.substring("_R".length(), dot));
        String path = reader.path(true);
        if (!reader.in.atEnd()) {
            reader.path(false);
        }
        Mangled.require(reader.in.atEnd());
        return dot == symbol.length() ? path : path + " (" + symbol.substring(dot) + ")";
    }

    private String bounded(Supplier<String> reader) {
        String text = in.nested(reader);
        Mangled.require(text.length() <= Mangled.LONGEST_RESULT);
        return text;
    }

    /** @param isValue whether generic arguments need a {@code ::} before them */
    private String path(boolean isValue) {
        return bounded(() -> switch (in.next()) {
            case 'C' -> {
                disambiguator();
                yield identifier();
            }
            case 'M' -> "<" + implementedType() + ">";
            case 'X' -> "<" + implementedType() + " as " + path(false) + ">";
            case 'Y' -> "<" + type() + " as " + path(false) + ">";
            case 'N' -> member(in.next(), path(isValue));
            case 'I' -> path(isValue) + (isValue ? "::<" : "<") + String.join(", ", list(this::argument)) + ">";
            case 'B' -> earlier(() -> path(isValue));
            default -> throw new Mangled.Unreadable();
        });
    }

    private String implementedType() {
        disambiguator();
        path(false);
        return type();
    }

    private String member(char namespace, String parent) {
        long number = disambiguator();
        String name = identifier();
        if (!Character.isUpperCase(namespace)) {
            return name.isEmpty() ? parent : parent + "::" + name;
        }
        String sort = switch (namespace) {
            case 'C' -> "closure";
            case 'S' -> "shim";
            default -> String.valueOf(namespace);
        };
        return parent + "::{" + sort + (name.isEmpty() ? "" : ":" + name) + "#" + number + "}";
    }

    private String earlier(Supplier<String> reader) {
        long target = number();
        int resume = in.position;
        Mangled.require(target >= 0 && target < resume && ++backReferences < MOST_BACK_REFERENCES);
        in.position = (int) target;
        String text = reader.get();
        in.position = resume;
        return text;
    }

    private List<String> list(Supplier<String> reader) {
        List<String> items = new ArrayList<>();
        int length = 0;
        while (!in.take("E")) {
            String item = reader.get();
            length += item.length();
            Mangled.require(length <= Mangled.LONGEST_RESULT);
            items.add(item);
        }
        return items;
    }

    private String argument() {
        if (in.take("L")) {
            number();
            return "'_";
        }
        return in.take("K") ? constant() : type();
    }

    private String type() {
        int letter = in.peek() - 'a';
        if (letter >= 0
                && letter < BASIC_TYPES.size()
                && !BASIC_TYPES.get(letter).isEmpty()) {
            in.next();
            return BASIC_TYPES.get(letter);
        }
        return "CMXYNI".indexOf(in.peek()) >= 0 ? path(false) : bounded(this::compoundType);
    }

    private String compoundType() {
        return switch (in.next()) {
            case 'A' -> "[" + type() + "; " + constant() + "]";
            case 'S' -> "[" + type() + "]";
            case 'T' -> {
                List<String> fields = list(this::type);
                yield "(" + String.join(", ", fields) + (fields.size() == 1 ? ",)" : ")");
            }
            case 'R' -> "&" + referredType();
            case 'Q' -> "&mut " + referredType();
            case 'P' -> "*const " + type();
            case 'O' -> "*mut " + type();
            case 'F' -> functionType();
            case 'D' -> {
                skipNumber("G");
                String traits = String.join(" + ", list(this::traitWithBindings));
                skipNumber("L");
                yield "dyn " + traits;
            }
            case 'B' -> earlier(this::type);
            default -> throw new Mangled.Unreadable();
        };
    }

    private String referredType() {
        skipNumber("L");
        return type();
    }

    private String functionType() {
        skipNumber("G");
        String start = in.take("U") ? "unsafe " : "";
        if (in.take("K")) {
            start += "extern \"" + (in.take("C") ? "C" : identifier().replace('_', '-')) + "\" ";
        }
        String parameters = String.join(", ", list(this::type));
        return start + "fn(" + parameters + ")" + (in.take("u") ? "" : " -> " + type());
    }

    private String traitWithBindings() {
        String trait = path(false);
        while (in.take("p")) {
            String start = trait.endsWith(">") ? trait.substring(0, trait.length() - 1) + ", " : trait + "<";
            trait = bounded(() -> start + identifier() + " = " + type() + ">");
        }
        return trait;
    }

    private String constant() {
        char type = in.next();
        if (type == 'p' || type == 'B') {
            return type == 'p' ? "_" : bounded(() -> earlier(this::constant));
        }
        String sign = in.take("n") ? "-" : "";
        String digits = in.until('_');
        Mangled.require(Character.isLowerCase(type) && digits.matches("[0-9a-f]{1,32}"));
        BigInteger value = new BigInteger(digits, 16);
        if (type == 'c' && Character.isValidCodePoint(value.intValue())) {
            return "'" + Character.toString(value.intValue()) + "'";
        }
        return type == 'b' ? Boolean.toString(value.signum() != 0) : sign + value;
    }

    /** One that is not ASCII is shown in the Punycode that it has. */
    private String identifier() {
        boolean encoded = in.take("u");
        int length = in.take("0") ? 0 : in.number();
        in.take("_");
        return encoded ? "punycode{" + in.characters(length) + "}" : in.characters(length);
    }

    private long disambiguator() {
        return in.take("s") ? number() + 1 : 0;
    }

    private void skipNumber(String tag) {
        if (in.take(tag)) {
            number();
        }
    }

    private long number() {
        String digits = in.until('_');
        long value = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = DIGITS.indexOf(digits.charAt(i));
            Mangled.require(digit >= 0);
            value = value * DIGITS.length() + digit;
        }
        return digits.isEmpty() ? 0 : value + 1;
    }
}
