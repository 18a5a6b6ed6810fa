package dev.irmill.amdgpu.emulator;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An operand as the disassembler prints it.
 *
 * @param index a register's number, with VGPRs from {@link #VGPR}; or one of the negative constants
 * @param half 0 for whole registers, else {@link #LOW} or {@link #HIGH}
 */
record Term(String text, int index, int width, int half, boolean negated, boolean absolute) {
    static final int FLAT_SCRATCH = 102;
    static final int VCC = 106;
    static final int TTMP = 108;
    static final int NULL = 124;
    static final int M0 = 125;
    static final int EXEC = 126;
    static final int VGPR = 256;
    static final int AGPR = 512;
    static final int CONSTANT = -1;
    static final int OFF = -2;
    static final int LOW = 1;
    static final int HIGH = 2;

    private static final Pattern REGISTER = Pattern.compile("([sva]|ttmp)(?:(\\d+)(\\.[lh])?|\\[(\\d+):(\\d+)])");
    private static final Pattern NUMBER = Pattern.compile("-?[\\d.]+");
    private static final Map<String, Integer> NAMED = Map.of(
            "vcc", VCC, "exec", EXEC, "exec_hi", EXEC + 1, "vcc_lo", VCC, "vcc_hi", VCC + 1, "null", NULL, "m0", M0,
            "exec_lo", EXEC, "off", OFF);

    static Term parse(String printed) {
        String text = printed.startsWith("lit(") ? printed.substring(4, printed.length() - 1) : printed;
        boolean negated = text.startsWith("-") && !NUMBER.matcher(text).matches();
        text = negated ? text.substring(1) : text;
        if (text.startsWith("sext(")) {
            Term inner = parse(text.substring(5, text.length() - 1));
            return new Term(text, inner.index, 1, 0, false, false);
        }
        if (text.startsWith("flat_scratch_")) {
            return new Term(text, FLAT_SCRATCH + (text.endsWith("hi") ? 1 : 0), 1, 0, false, false);
        }
        if (text.startsWith("neg(")) {
            negated = true;
            text = text.substring(4, text.length() - 1);
        }
        boolean absolute = text.startsWith("|");
        text = absolute ? text.substring(1, text.length() - 1) : text;
        Matcher register = REGISTER.matcher(text);
        if (!register.matches()) {
            return new Term(
                    text, NAMED.getOrDefault(text, CONSTANT), text.matches("vcc|exec") ? 2 : 1, 0, negated, absolute);
        }
        int bank = switch (register.group(1)) {
            case "v" -> VGPR;
            case "a" -> AGPR;
            case "ttmp" -> TTMP;
            default -> 0;
        };
        if (register.group(2) == null) {
            int first = Integer.parseInt(register.group(4));
            int width = Integer.parseInt(register.group(5)) - first + 1;
            Fault.unless(bank >= VGPR || first % (width > 2 ? 4 : width) == 0, "misaligned scalar tuple");
            return new Term(text, bank + first, width, 0, negated, absolute);
        }
        int half = register.group(3) == null ? 0 : register.group(3).equals(".l") ? LOW : HIGH;
        return new Term(text, bank + Integer.parseInt(register.group(2)), 1, half, negated, absolute);
    }

    boolean isVector() {
        return index >= VGPR;
    }

    /** Whether it is a numbered SGPR or VCC. */
    boolean isScalarRegister() {
        return index >= 0 && index < TTMP;
    }

    /** Some of the registers of a tuple. A constant stays itself. */
    Term part(int first, int count) {
        return index < 0 ? this : new Term(text, index + first, count, 0, false, false);
    }

    Term withHalf(int which) {
        return new Term(text, index, width, which, negated, absolute);
    }

    /** The registers of a list such as {@code [v1, v[4:5]]}, or else this operand. */
    List<Term> members() {
        return text.startsWith("[")
                ? Stream.of(text.substring(1, text.length() - 1).split(", ", -1))
                        .map(Term::parse)
                        .toList()
                : List.of(this);
    }

    boolean overlaps(Term other) {
        return index >= 0 && index < other.index + other.width && other.index < index + width;
    }

    /** A constant's bits as an operand of this type: h, f or d for floats, s, i or l for integers. */
    long constant(char type) {
        if (text.startsWith("src_")) {
            return text.equals("src_shared_base") ? Memory.SHARED_APERTURE : Memory.PRIVATE_APERTURE;
        }
        if (text.contains(".")) {
            double value = Double.parseDouble(text);
            return switch (type) {
                case 'd', 'l' -> Double.doubleToRawLongBits(value);
                case 'h' -> Floats.toHalf(value);
                default -> Floats.bits((float) value);
            };
        }
        long value = Long.decode(text);
        return type == 'd' && text.startsWith("0x") ? value << 32 : value;
    }
}
