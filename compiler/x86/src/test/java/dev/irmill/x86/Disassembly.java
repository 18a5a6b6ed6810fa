package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.testing.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks the encoder against tools that share nothing with it. The GNU assembler encodes the assembly text, objdump
 * decodes both that and the directly written object, and the two listings must name the same instructions.
 */
final class Disassembly {
    private static final Pattern INSTRUCTION = Pattern.compile(" *\\p{XDigit}+:\t(.*?)\\s*(#.*)?");
    private static final Pattern PADDING = Pattern.compile("(data16 |cs )*nop.*|xchg %ax,%ax|int3");

    private Disassembly() {}

    static void assertSameInstructions(Path direct, Path assembled) {
        List<String> ours = instructions(direct);
        List<String> theirs = instructions(assembled);
        assertThat(ours).isNotEmpty();
        for (int i = 0; i < Math.min(ours.size(), theirs.size()); i++) {
            assertThat(ours.get(i)).as("instruction %d", i).isEqualTo(theirs.get(i));
        }
        assertThat(ours).hasSameSizeAs(theirs);
    }

    private static String withSortedExchange(String text) {
        if (!text.startsWith("xchg ")) {
            return text;
        }
        return "xchg "
                + Stream.of(text.substring("xchg ".length()).split(",", -1))
                        .sorted()
                        .toList();
    }

    /** Addresses are left out, since the assembler may choose other lengths. */
    private static List<String> instructions(Path object) {
        return Command.run("objdump", "-d", "-z", "--no-show-raw-insn", object)
                .succeeded()
                .text()
                .lines()
                .map(INSTRUCTION::matcher)
                .filter(Matcher::matches)
                .map(line -> line.group(1).replaceAll(" +", " "))
                .map(text ->
                        text.replaceAll("\\p{XDigit}+ <.*>", "TARGET").replaceAll("-?0x\\p{XDigit}+\\(%rip", "(%rip"))
                .map(text -> text.replaceAll("^(sh[lr]|sar|ro[lr])(\\w?) \\$0x1,", "$1$2 "))
                .filter(text -> !PADDING.matcher(text).matches())
                .map(Disassembly::withSortedExchange)
                .toList();
    }
}
