package dev.irmill.amdgpu.emulator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of the listing.
 *
 * @param mnemonic as {@link Spellings} has it
 * @param modifiers the words behind the operands, each with its value or else with 1
 * @param partner the second half of a dual-issue instruction, or null
 */
public record Statement(
        long address,
        int size,
        String text,
        String mnemonic,
        List<Term> terms,
        Map<String, String> modifiers,
        Statement partner) {

    private static final Pattern LINE = Pattern.compile("\t(.*?)\\s*// ([0-9A-F]+):((?: [0-9A-F]{8})+).*");
    private static final Pattern WORD =
            Pattern.compile("((?:[^\\s,(\\[]|\\([^)]*\\)|\\[(?:[^]\\[]|\\[[^]]*])*])+)(,?)");
    private static final Pattern MODIFIER = Pattern.compile("(\\w+)(?::(.*)|\\((.*)\\))?");
    private static final Pattern NO_OPERAND = Pattern.compile("(\\w*cnt|depctr_\\w+|inst\\w+)\\(.*|sc[01]|scope:.*");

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
        Matcher words = WORD.matcher(text);
        Fault.unless(words.find(), "an empty statement");
        String mnemonic = Spellings.canonical(words.group(1));
        List<Term> terms = new ArrayList<>();
        Map<String, String> modifiers = new HashMap<>();
        boolean operand = true;
        while (words.find()) {
            Matcher modifier = MODIFIER.matcher(words.group(1));
            if (operand && !NO_OPERAND.matcher(words.group(1)).matches()) {
                terms.add(Term.parse(words.group(1)));
            } else if (modifier.matches()) {
                String value = modifier.group(2) != null ? modifier.group(2) : modifier.group(3);
                modifiers.put(modifier.group(1), value == null ? "1" : value);
            }
            operand = !words.group(2).isEmpty();
        }
        return new Statement(address, size, text, mnemonic, terms, modifiers, partner);
    }

    /** Another instruction in this one's place. */
    public Statement replacedBy(String other) {
        return parse(address, size, other, null);
    }

    Term term(int index) {
        return terms.get(index);
    }

    boolean has(String modifier) {
        return modifiers.containsKey(modifier);
    }

    int modifier(String name, int absent) {
        return has(name) ? Integer.decode(modifiers.get(name)) : absent;
    }

    /** An entry of a modifier that is a list, such as {@code op_sel:[0,1]}. */
    int entry(String name, int index, int absent) {
        String list = modifiers.getOrDefault(name, "");
        return 2 * index + 2 < list.length() ? list.charAt(2 * index + 1) - '0' : absent;
    }

    boolean isVector() {
        return mnemonic.startsWith("v_");
    }

    boolean isScalarLoad() {
        return mnemonic.startsWith("s_load");
    }

    /** Whether it goes through the vector caches. */
    boolean isVectorMemory() {
        return !isVector() && !mnemonic.startsWith("s_") && !mnemonic.startsWith("ds_");
    }
}
