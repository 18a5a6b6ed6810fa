package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each file under {@code assembly/objects}, as module-level assembly, gives the object that llvm-mc makes of it. */
class AssembledObjectsTest {
    private static final Pattern SECTION = Pattern.compile(
            " *\\[ *\\d+] (.+?) +(PROGBITS|NOBITS|NOTE|INIT_ARRAY) +\\w+ \\w+ (\\w+ \\w+ +\\w*) +\\d+ +\\d+ +(\\d+)");

    @TempDir
    Path folder;

    static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(Workbench.resource("assembly/objects"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void hasTheSameContentsSymbolsAndRelocations(Path file) throws IOException {
        IrModule module = IrReader.parse("target triple = \"x86_64-linux\"");
        module.setInlineAsm(Files.readString(file, StandardCharsets.ISO_8859_1));
        Artifacts artifacts = Workbench.compile(module, 2, true, new PassLog());
        Workbench bench = new Workbench(folder);
        List<String> expected = describe(assembleWithLlvm(file));

        assertThat(expected).hasSizeGreaterThan(3);
        assertThat(describe(bench.write("ours.o", artifacts.object()))).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(describe(assembleWithLlvm(bench.write("listing.s", artifacts.assembly()))))
                .isEqualTo(expected);
    }

    private Path assembleWithLlvm(Path source) {
        Path object = folder.resolve("llvm.o");
        Command.run(Llvm.tool("llvm-mc"), "-triple=x86_64-linux", "-mcpu=x86-64", "-filetype=obj", "-o", object, source)
                .succeeded();
        return object;
    }

    /** What does not depend on the order of sections and symbols in the file. */
    private static List<String> describe(Path object) {
        List<String> facts = new ArrayList<>();
        for (String line : show("readelf", "--wide", "--sections", object)) {
            Matcher section = SECTION.matcher(line);
            if (section.matches() && !section.group(1).matches(".eh_frame|.note.GNU-stack")) {
                // The alignment of code that nothing has asked for differs.
                String alignment = section.group(1).equals(".text") ? "" : section.group(4);
                facts.add(String.join(" ", section.group(1), section.group(2), section.group(3), alignment));
            }
        }
        String section = "";
        for (String line : show(Llvm.tool("llvm-objdump"), "--full-contents", "--reloc", "--syms", object)) {
            if (line.matches("Contents of .*|RELOCATION RECORDS .*|SYMBOL TABLE:")) {
                section = line;
            } else if (!section.matches("|.*section .(eh_frame|group|rela.*|s..tab):|.*\\[.eh_frame]:")
                    && !line.isBlank()
                    && !line.matches(".* l +d[ f] .*")) {
                // For a place in a section of the same file, these two relocations say the same.
                facts.add(section + line.replaceFirst("PLT32( +\\.text)", "PC32 $1"));
            }
        }
        show("readelf", "--debug-dump=frames", object).stream()
                .filter(line -> line.matches(" +(DW_CFA_(?!nop)|Augmentation).*"))
                .forEach(facts::add);
        return facts;
    }

    private static List<String> show(Object... command) {
        return Command.run(command).succeeded().text().lines().toList();
    }
}
