package dev.irmill.amdgpu.emulator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of the listing.
 *
 * @param mnemonic without its {@code _e32} or {@code _e64}
 * @param partner the second half of a dual-issue instruction, or null
 */
public record Statement(
        long address,
        int size,
        String text,
        String mnemonic,
        List<Term> terms,
        Map<String, Integer> modifiers,
        Statement partner) {
    private static final Pattern LINE = Pattern.compile("\t(.*?)\\s*// ([0-9A-F]+):((?: [0-9A-F]{8})+).*");
    private static final Pattern MODIFIER = Pattern.compile(
            " (?:(glc|slc|dlc|clamp)|(offset[01]?):(\\S+)|op_sel:\\S+|(\\w*cnt|depctr_\\w+)\\((\\d+)\\))");
    private static final Set<String> OPAQUE = Set.of("s_delay_alu", "s_sendmsg");

    /** The statement on a line of llvm-objdump's output; null for any other line. */
    static Statement parse(String line) {
        Matcher matcher = LINE.matcher(line);
        if (!matcher.matches()) {
            return null;
        }
        long address = Long.parseLong(matcher.group(2), 16);
        int size = matcher.group(3).length() / 9 * 4;
        String[] halves = matcher.group(1).split(" :: ", -1);
        return parse(address, size, halves[0], halves.length > 1 ? parse(address, size, halves[1], null) : null);
    }

    private static Statement parse(long address, int size, String text, Statement partner) {
        Map<String, Integer> modifiers = new HashMap<>();
        Matcher matcher = MODIFIER.matcher(text);
        while (matcher.find()) {
            if (matcher.group(1) != null) {
                modifiers.put(matcher.group(1), 1);
            } else if (matcher.group(2) != null) {
                modifiers.put(matcher.group(2), Integer.decode(matcher.group(3)));
            } else if (matcher.group(4) != null) {
                modifiers.put(matcher.group(4), Integer.decode(matcher.group(5)));
            }
        }
        String[] words = matcher.replaceAll("").split(",? ", -1);
        List<Term> terms = new ArrayList<>();
        for (int i = 1; i < words.length && !OPAQUE.contains(words[0]); i++) {
            terms.add(Term.parse(words[i]));
        }
        String mnemonic = words[0].replace("_e32", "").replace("_e64", "").replace("v_dual_", "v_");
        return new Statement(address, size, text, mnemonic, terms, modifiers, partner);
    }

    /** Another instruction in this one's place. */
    public Statement replacedBy(String other) {
        return parse(address, size, other, null);
    }

    Term term(int index) {
        return terms.get(index);
    }

    int modifier(String name, int absent) {
        return modifiers.getOrDefault(name, absent);
    }
}
