package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the sizes off AT&amp;T's mnemonics, and knows those that differ from Intel's. */
final class AttMnemonics {
    private static final Map<String, String> RENAMED = Map.ofEntries(
            Map.entry("cbtw", "cbw"),
            Map.entry("cwtl", "cwde"),
            Map.entry("cltq", "cdqe"),
            Map.entry("cwtd", "cwd"),
            Map.entry("cltd", "cdq"),
            Map.entry("cqto", "cqo"),
            Map.entry("iretl", "iretd"),
            Map.entry("sysretl", "sysret"),
            Map.entry("sysexitl", "sysexit"),
            Map.entry("lret", "retf"));
    private static final Pattern EXTENSION = Pattern.compile("mov([sz])x?([bwl])([wlq]?)");
    private static final Pattern WIDENED = Pattern.compile("(f?x(?:save|rstor)(?:opt|c|s)?|v?pcmpestr[im])q");
    private static final Pattern X87_MEMORY = Pattern.compile("(fi?[a-z]+?)(s|l|t|ll|q)");
    private static final Pattern X87_ORDERED = Pattern.compile("f(sub|div)(r?)(p?)");
    private static final int EXTENDED_BYTES = 10;
    private static final int XMM_BYTES = 16;

    private AttMnemonics() {}

    static List<Reading> readings(String mnemonic, List<Arg> operands) {
        Reading whole = new Reading(mnemonic, operands);
        Matcher extension = EXTENSION.matcher(mnemonic);
        if (extension.matches() && operands.size() == 2 && operands.get(0) instanceof Arg.Reg) {
            int size =
                    extension.group(3).isEmpty() ? 0 : sizeOf(extension.group(3).charAt(0));
            Reading sized = whole.sized(size, sizeOf(extension.group(2).charAt(0)));
            return Synonyms.of(sized.named("mov" + extension.group(1) + "x"));
        }
        Matcher widened = WIDENED.matcher(mnemonic);
        if (widened.matches()) {
            return Synonyms.of(whole.named(widened.group(1) + "64"));
        }
        List<Reading> exact = Synonyms.of(renamed(whole));
        if (!exact.isEmpty() && !mnemonic.equals("movq")) {
            return exact;
        }
        List<Reading> all = new ArrayList<>(exact);
        all.addAll(withoutSuffix(whole));
        return all;
    }

    private static Reading renamed(Reading reading) {
        Matcher ordered = X87_ORDERED.matcher(reading.name());
        List<Arg> operands = reading.operands();
        if (ordered.matches()) {
            // Where the result goes to a deeper entry, AT&T's first assemblers had the two orders mixed up.
            boolean deeper = !ordered.group(3).isEmpty()
                    || operands.isEmpty()
                    || (operands.size() == 2 && !operands.get(0).is(Register.ST0));
            String other = "f" + ordered.group(1) + (ordered.group(2).isEmpty() ? "r" : "") + ordered.group(3);
            return deeper ? reading.named(other) : reading;
        }
        return reading.named(RENAMED.getOrDefault(reading.name(), reading.name()));
    }

    private static List<Reading> withoutSuffix(Reading whole) {
        String name = whole.name();
        Matcher x87 = X87_MEMORY.matcher(name);
        if (x87.matches() && whole.operands().size() == 1 && whole.operands().get(0) instanceof Arg.Mem) {
            return x87Readings(whole);
        }
        char suffix = name.charAt(name.length() - 1);
        Reading stem = renamed(whole.named(name.substring(0, name.length() - 1)));
        if (name.startsWith("v") && "xyz".indexOf(suffix) >= 0) {
            return Synonyms.of(stem.sized(0, XMM_BYTES << "xyz".indexOf(suffix)));
        }
        return sizeOf(suffix) == 0 ? List.of() : Synonyms.of(stem.sized(sizeOf(suffix), 0));
    }

    /** An integer's "s" has two bytes, and a floating-point number's has four. */
    private static List<Reading> x87Readings(Reading whole) {
        String name = whole.name();
        boolean integer = name.startsWith("fi");
        List<Reading> found = new ArrayList<>();
        Map<String, Integer> sizes = integer
                ? Map.of("s", Short.BYTES, "l", Integer.BYTES, "ll", Long.BYTES, "q", Long.BYTES)
                : Map.of("s", Float.BYTES, "l", Double.BYTES, "t", EXTENDED_BYTES);
        for (int length = 1; length <= 2; length++) {
            Integer size = sizes.get(name.substring(name.length() - length));
            if (size != null) {
                found.addAll(Synonyms.of(
                        whole.named(name.substring(0, name.length() - length)).sized(0, size)));
            }
        }
        return found;
    }

    private static int sizeOf(char suffix) {
        int log2 = "bwlq".indexOf(suffix);
        return log2 < 0 ? 0 : 1 << log2;
    }
}
