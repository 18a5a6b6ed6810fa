package dev.irmill.x86.inline;

import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A register that a constraint can name, or any of a bank's.
 *
 * @param number its encoding, or that of a {@link Condition}; or {@link #ANY}
 */
public record Place(Bank bank, int number) {
    public static final int ANY = -1;

    private static final Pattern NUMBERED = Pattern.compile("([xyz]mm|mm|k)([0-9]{1,2})|st(?:\\(([0-7])\\))?");
    private static final List<String> HIGH_BYTES = List.of("ah", "ch", "dh", "bh");
    private static final Map<String, String> CONDITION_SYNONYMS =
            Map.ofEntries(Map.entry("c", "b"), Map.entry("z", "e"), Map.entry("pe", "p"), Map.entry("po", "np"));

    private static final Map<String, Place> GENERAL_BY_NAME = new HashMap<>();

    static {
        for (int register = 0; register < Bank.GENERAL.size; register++) {
            for (int size = Op.BYTE; size <= Op.QUAD; size++) {
                GENERAL_BY_NAME.put(Registers.name(register, size).substring(1), new Place(Bank.GENERAL, register));
            }
        }
    }

    public enum Bank {
        GENERAL("r", 16),
        VECTOR("x", 32),
        MASK("k", 8),
        MMX("y", 8),
        X87("f", 8),
        FLAG("", 16);

        /** The code for any of its registers. */
        final String code;

        final int size;

        Bank(String code, int size) {
            this.code = code;
            this.size = size;
        }
    }

    /** The place that a code in braces names, or the code of a whole bank; null if it is neither. */
    public static @Nullable Place of(String code) {
        if (!code.startsWith("{") || !code.endsWith("}")) {
            return Arrays.stream(Bank.values())
                    .filter(bank -> !code.isEmpty() && bank.code.equals(code))
                    .map(bank -> new Place(bank, ANY))
                    .findFirst()
                    .orElse(null);
        }
        String name = code.substring(1, code.length() - 1).toLowerCase(Locale.ROOT);
        if (name.startsWith("@cc")) {
            Condition condition = conditionNamed(name.substring("@cc".length()));
            return condition == null ? null : new Place(Bank.FLAG, condition.encoding());
        }
        Matcher numbered = NUMBERED.matcher(name);
        if (!numbered.matches()) {
            return GENERAL_BY_NAME.get(name);
        }
        if (numbered.group(1) == null) {
            return new Place(Bank.X87, Integer.parseInt(Objects.requireNonNullElse(numbered.group(3), "0")));
        }
        Bank bank =
                numbered.group(1).equals("k") ? Bank.MASK : numbered.group(1).equals("mm") ? Bank.MMX : Bank.VECTOR;
        int number = Integer.parseInt(numbered.group(2));
        return number < bank.size ? new Place(bank, number) : null;
    }

    /** The place that a clobber destroys, whole or in part; null if the compiler keeps nothing there. */
    static @Nullable Place clobberedBy(String code) {
        int high = HIGH_BYTES.indexOf(code.replaceAll("[{}]", "").toLowerCase(Locale.ROOT));
        Place place = high >= 0 ? new Place(Bank.GENERAL, high) : of(code);
        return place == null || place.number == ANY || place.bank == Bank.FLAG ? null : place;
    }

    private static @Nullable Condition conditionNamed(String name) {
        boolean negated = name.startsWith("n");
        String stem = negated ? name.substring(1) : name;
        String usual = CONDITION_SYNONYMS.getOrDefault(stem, stem);
        return Arrays.stream(Condition.values())
                .filter(condition -> condition.suffix().equals(usual) && !condition.isCompound())
                .map(condition -> negated ? condition.inverse() : condition)
                .findFirst()
                .orElse(null);
    }

    /** The code that {@link #of} reads. */
    String code() {
        if (number == ANY) {
            return bank.code;
        }
        return "{" + (bank == Bank.FLAG ? "@cc" + Condition.ofEncoding(number).suffix() : name(Long.BYTES)) + "}";
    }

    /** Its name without a percent sign, for a value of so many bytes. */
    String name(int bytes) {
        return switch (bank) {
            case GENERAL ->
                Registers.name(number, Integer.numberOfTrailingZeros(bytes)).substring(1);
            case VECTOR -> Shape.vector(bytes).name().toLowerCase(Locale.ROOT) + number;
            case MASK -> "k" + number;
            case MMX -> "mm" + number;
            case X87 -> number == 0 ? "st" : "st(" + number + ")";
            case FLAG -> throw new IllegalStateException("a flag has no name");
        };
    }

    /** The name of its second byte; null if it has none. */
    @Nullable
    String highByte() {
        return number < HIGH_BYTES.size() ? HIGH_BYTES.get(number) : null;
    }

    /** Its number among {@link Registers}; -1 if it has none. */
    public int physical() {
        return switch (bank) {
            case GENERAL -> number;
            case VECTOR -> Registers.XMM0 + number <= Registers.SCRATCH ? Registers.XMM0 + number : -1;
            case MASK -> Registers.K0 + number;
            default -> -1;
        };
    }

    /** The place of one of {@link Registers}. */
    public static Place ofPhysical(int register) {
        if (Registers.isMask(register)) {
            return new Place(Bank.MASK, register - Registers.K0);
        }
        return Registers.isSse(register)
                ? new Place(Bank.VECTOR, register - Registers.XMM0)
                : new Place(Bank.GENERAL, register);
    }
}
