package dev.irmill.x86.assembler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the mnemonics that spell a condition or an immediate, such as {@code jnae} and {@code vcmpltps}. */
final class Predicates {
    /** The names of each condition. */
    private static final List<List<String>> CONDITIONS =
            alternatives("o no b/c/nae ae/nb/nc e/z ne/nz be/na a/nbe s ns p/pe np/po l/nge ge/nl le/ng g/nle");

    /** These are listed in the order of their immediates. */
    private static final List<List<String>> FLOATING = alternatives("""
            eq/eq_oq lt/lt_os le/le_os unord/unord_q neq/neq_uq nlt/nlt_us nle/nle_us ord/ord_q
            eq_uq nge/nge_us ngt/ngt_us false/false_oq neq_oq ge/ge_os gt/gt_os true/true_uq
            eq_os lt_oq le_oq unord_s neq_us nlt_uq nle_uq ord_s
            eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us""");

    private static final List<List<String>> INTEGER = alternatives("eq lt le false neq nlt nle true");
    private static final List<List<String>> XOP = alternatives("lt le gt ge eq neq false true");
    private static final int SSE_PREDICATES = 8;

    private static final Pattern CONDITIONAL = Pattern.compile("(j|set|cmov|cmp(?=.+xadd))([a-z]{1,3}?)(xadd)?");
    private static final Pattern COMPARISON =
            Pattern.compile("(v?cmp)([a-z_]+)([ps][sdh])|(vpcmp|vpcom)([a-z]+?)(u?[bwdq])");
    private static final Pattern CARRYLESS = Pattern.compile("(v?pclmul)([lh])q([lh])qdq");
    private static final int HIGH_HALF_OF_SECOND = 0x10;

    private Predicates() {}

    private static List<List<String>> alternatives(String table) {
        return Arrays.stream(table.split("\\s", -1))
                .map(names -> List.of(names.split("/", -1)))
                .toList();
    }

    private static int indexOf(List<List<String>> table, String name) {
        return IntStream.range(0, table.size())
                .filter(i -> table.get(i).contains(name))
                .findFirst()
                .orElse(-1);
    }

    /** The reading under the name that {@link Forms} has; the same one if it is none of these. */
    static Reading resolve(Reading reading) {
        Matcher conditional = CONDITIONAL.matcher(reading.name());
        if (conditional.matches() && indexOf(CONDITIONS, conditional.group(2)) >= 0) {
            return CONDITIONS.get(indexOf(CONDITIONS, conditional.group(2))).stream()
                    .map(name -> conditional.group(1) + name + Objects.requireNonNullElse(conditional.group(3), ""))
                    .filter(Forms::has)
                    .map(reading::named)
                    .findFirst()
                    .orElse(reading);
        }
        Matcher carryless = CARRYLESS.matcher(reading.name());
        if (carryless.matches()) {
            int halves = (carryless.group(2).equals("h") ? 1 : 0)
                    | (carryless.group(3).equals("h") ? HIGH_HALF_OF_SECOND : 0);
            return withImmediate(reading, carryless.group(1) + "qdq", halves);
        }
        Matcher comparison = COMPARISON.matcher(reading.name());
        if (!comparison.matches()) {
            return reading;
        }
        int first = comparison.group(1) != null ? 1 : 4;
        String stem = comparison.group(first);
        List<List<String>> table = switch (stem) {
            case "cmp" -> FLOATING.subList(0, SSE_PREDICATES);
            case "vcmp" -> FLOATING;
            case "vpcmp" -> INTEGER;
            default -> XOP;
        };
        int predicate = indexOf(table, comparison.group(first + 1));
        return predicate < 0 ? reading : withImmediate(reading, stem + comparison.group(first + 2), predicate);
    }

    private static Reading withImmediate(Reading reading, String name, int value) {
        List<Arg> operands = new ArrayList<>(reading.operands());
        operands.add(Arg.Imm.of(value));
        return reading.named(name).with(operands);
    }
}
