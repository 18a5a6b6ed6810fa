package dev.irmill.x86.assembler;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.fmt.Formatter;
import com.github.icedland.iced.x86.fmt.MemorySizeOptions;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.gas.GasFormatter;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import dev.irmill.ir.CompileException;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our bytes for an instruction are llvm-mc's, wherever that takes the text. */
class EncodingsTest {
    private static final Pattern ENCODING = Pattern.compile("(?m)^line(\\d+):$|encoding: \\[(.*)]");
    private static final Pattern ERROR = Pattern.compile("(?m)^\\S+:(\\d+):\\d+: error");
    private static final String INTEL = ".intel_syntax noprefix; ";

    /** In Intel's syntax llvm-mc gives these another operand size than the manual and the GNU assembler do. */
    private static final Pattern MISSIZED_BY_LLVM =
            Pattern.compile("(?i)iret|(data16 )?(push|pop) [fg]s|mov (\\w+,[c-gs]s|[c-gs]s,\\w+)");

    private static final long SEED = Long.getLong("seed", 19);
    private static final int FOR_EACH_FORM = Integer.getInteger("instructions", 2);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyFormWithRandomOperands(boolean intel) throws IOException {
        RandomInstructions instructions = new RandomInstructions(SEED);
        Random random = new Random(SEED);
        Formatter formatter = intel ? new IntelFormatter() : new GasFormatter();
        List<Form> forms = Forms.names().stream()
                .sorted()
                .flatMap(name -> Forms.of(name).stream())
                .filter(form -> form.kinds().stream().noneMatch(kind -> kind.sort() == Form.Sort.BRANCH))
                .toList();
        List<String> lines = new ArrayList<>();
        for (Form form : forms) {
            for (int i = 0; i < FOR_EACH_FORM; i++) {
                Instruction instruction = instructions.of(form);
                String text = instruction == null ? null : spell(instruction, formatter, random);
                if (text != null && !(intel && MISSIZED_BY_LLVM.matcher(text).matches())) {
                    lines.add((intel ? INTEL : "") + text);
                }
            }
        }
        assertThat(forms).hasSizeGreaterThan(4000);
        List<String> taken = compare(lines);
        assertThat(taken.size())
                .as("the lines that llvm-mc takes")
                .isGreaterThan(forms.size() * FOR_EACH_FORM * 9 / 10);
        assertThat(compare(respelledByLlvm(taken, intel)).size()).isGreaterThan(taken.size() * 9 / 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"att", "intel"})
    void whatPeopleWrite(String syntax) throws IOException {
        List<String> lines;
        try (InputStream file = getClass().getResourceAsStream("/assembly/spellings-" + syntax + ".txt")) {
            lines = new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .flatMap(line -> Stream.of(line.split(" \\| ", -1)))
                    .map(line -> syntax.equals("intel") ? INTEL + line : line)
                    .toList();
        }
        assertThat(compare(lines)).containsAll(lines);
    }

    private static String spell(Instruction instruction, Formatter formatter, Random random) {
        formatter.getOptions().setGasShowMnemonicSizeSuffix(random.nextBoolean());
        formatter.getOptions().setUsePseudoOps(random.nextBoolean());
        formatter.getOptions().setUppercaseAll(random.nextInt(8) == 0);
        formatter
                .getOptions()
                .setMemorySizeOptions(random.nextBoolean() ? MemorySizeOptions.ALWAYS : MemorySizeOptions.DEFAULT);
        formatter.getOptions().setRipRelativeAddresses(true);
        formatter.getOptions().setHexPrefix("0x");
        formatter.getOptions().setHexSuffix("");
        StringOutput text = new StringOutput();
        formatter.format(instruction, text);
        return text.toString();
    }

    /** Returns the lines that could be compared. */
    private List<String> compare(List<String> lines) throws IOException {
        Map<Integer, String> expected = encodedByLlvm(lines);
        List<String> differences = new ArrayList<>();
        expected.forEach((index, bytes) -> {
            String ours;
            try {
                ours = HexFormat.of().formatHex(Assembly.bytesOf(lines.get(index)));
            } catch (CompileException failure) {
                ours = failure.getMessage();
            }
            if (!ours.equals(bytes)) {
                differences.add(lines.get(index) + " => " + bytes + ", not " + ours);
            }
        });
        assertThat(String.join("\n", differences)).isEmpty();
        return expected.keySet().stream().map(lines::get).toList();
    }

    /** The same instructions as LLVM prints them, which is not always as iced-x86 does. */
    private List<String> respelledByLlvm(List<String> lines, boolean intel) throws IOException {
        Path source = Files.write(folder.resolve("taken.s"), lines);
        return Command.run(
                        Llvm.tool("llvm-mc"), "-triple=x86_64-linux", "-output-asm-variant=" + (intel ? 1 : 0), source)
                .succeeded()
                .text()
                .lines()
                .filter(line -> !line.isBlank() && !line.strip().startsWith("."))
                .map(line -> (intel ? INTEL : "") + line.strip())
                .toList();
    }

    private Map<Integer, String> encodedByLlvm(List<String> lines) throws IOException {
        List<String> labelled = IntStream.range(0, lines.size())
                .mapToObj(i -> "line" + i + ": " + lines.get(i))
                .toList();
        Path source = Files.write(folder.resolve("all.s"), labelled);
        Command result = Command.run(Llvm.tool("llvm-mc"), "-triple=x86_64-linux", "-show-encoding", source);
        Map<Integer, String> encoded = new TreeMap<>();
        int line = -1;
        for (Matcher found = ENCODING.matcher(result.text()); found.find(); ) {
            if (found.group(1) != null) {
                line = Integer.parseInt(found.group(1));
            } else {
                encoded.merge(line, found.group(2).replaceAll("0x|,", ""), String::concat);
            }
        }
        ERROR.matcher(result.errors()).results().forEach(error -> encoded.remove(Integer.parseInt(error.group(1)) - 1));
        return encoded;
    }
}
