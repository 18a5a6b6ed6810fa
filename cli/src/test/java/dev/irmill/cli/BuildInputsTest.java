package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import dev.irmill.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What builds leave behind, as inputs of {@code irmill compile}. The objects are linked and run. */
class BuildInputsTest {
    private static final String MAIN = """
            #include <stdio.h>
            int one(void), two(void);
            int main(void) { printf("%d %d", one(), two()); }
            """;

    @TempDir
    Path folder;

    private Path out;

    @BeforeEach
    void writeSources() throws IOException {
        out = folder.resolve("out");
        write("main.c", MAIN);
        write("one.c", "int one(void) { return 1; }");
        write("two.c", "int two(void) { return 2; }");
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private void shell(String script) {
        Command.run("sh", "-ec", "cd \"$0\"; cc=$1; " + script, folder, Llvm.tool("clang"))
                .succeeded();
    }

    private Run compile(String input, Object... flags) {
        List<Object> words = new ArrayList<>(List.of("compile", "--local", folder.resolve(input), "--out", out));
        words.addAll(List.of(flags));
        return Run.with("", Map.of("IRMILL_CLANG", Llvm.tool("clang").toString()), words.toArray());
    }

    private List<String> objects() throws IOException {
        try (Stream<Path> files = Files.walk(out)) {
            return files.filter(file -> file.toString().endsWith(".o"))
                    .map(file -> out.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    private String linkAndRun() throws IOException {
        List<Object> words = new ArrayList<>(List.of("gcc", "-o", folder.resolve("program"), folder.resolve("main.c")));
        objects().forEach(object -> words.add(out.resolve(object)));
        Command.run(words.toArray()).succeeded();
        return Command.run(folder.resolve("program")).succeeded().text();
    }

    @Test
    void aLibraryGivesTheBitcodeOfEachKindOfMember() throws IOException {
        shell("""
                mkdir a b
                $cc -O2 -c -flto -ffat-lto-objects one.c -o a/a-rather-long-name.o
                $cc -O2 -c -flto two.c -o b/a-rather-long-name.o
                $cc -c main.c
                ar qc libnumbers.a a/*.o main.o b/*.o""");

        assertThat(compile("libnumbers.a").exited(0).err()).contains("2 modules", "1 other file skipped");
        assertThat(objects()).containsExactly("libnumbers/a-rather-long-name.o", "libnumbers/a-rather-long-name~2.o");
        assertThat(linkAndRun()).isEqualTo("1 2");
    }

    @Test
    void aFoldersObjectsCountIfTheyHoldBitcodeThatIsNotBesideThem() throws IOException {
        shell("""
                mkdir build
                $cc -O2 -c -fembed-bitcode one.c -o build/one.o
                $cc -O2 -c -flto=thin two.c -o build/two.o
                cp build/two.o build/two.bc
                $cc -c main.c -o build/main.o""");

        assertThat(compile("build").exited(0).err()).contains("2 other files skipped");
        assertThat(objects()).containsExactly("one.o", "two.o");
        assertThat(linkAndRun()).isEqualTo("1 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat one.bc two.bc > both.bc",
                "CAT -o both.bc one.bc two.bc",
                "$cc -O2 -c -fembed-bitcode one.c two.c; ld -r one.o two.o -o both.bc"
            })
    void aFileOfSeveralModulesGivesEach(String joining) throws IOException {
        shell("$cc -O2 -c -emit-llvm one.c two.c; "
                + joining.replace("CAT", Llvm.tool("llvm-cat").toString()));

        compile("both.bc").exited(0);

        assertThat(objects()).containsExactly("both.1.o", "both.2.o");
        assertThat(linkAndRun()).isEqualTo("1 2");
    }

    @Test
    void thinAndCutOffLibrariesAreRefusedByName() {
        shell("$cc -O2 -c -flto one.c; ar rcST thin.a one.o; ar rcS whole.a one.o; head -c 500 whole.a > cut.a");

        assertThat(compile("thin.a").exited(2).err()).contains("thin.a is a thin archive");
        assertThat(compile("cut.a").exited(2).err()).contains("cut.a is damaged or cut short");
    }

    @Test
    void aParquetShardGivesAModuleForEachRow() throws IOException {
        shell("$cc -O2 -c -emit-llvm one.c two.c");
        MessageType schema = MessageTypeParser.parseMessageType(
                "message shard { optional binary language (STRING); optional binary content; }");
        Path shard = folder.resolve("train-0.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(shard))
                .withConf(new PlainParquetConfiguration())
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withType(schema)
                .build()) {
            for (String module : List.of("one.bc", "two.bc")) {
                Binary content = Binary.fromConstantByteArray(Files.readAllBytes(folder.resolve(module)));
                writer.write(new SimpleGroup(schema).append("language", "c").append("content", content));
            }
        }
        Files.write(folder.resolve("cut.parquet"), Arrays.copyOf(Files.readAllBytes(shard), 1_000));

        compile("train-0.parquet").exited(0);

        assertThat(objects()).containsExactly("train-0/0.o", "train-0/1.o");
        assertThat(linkAndRun()).isEqualTo("1 2");
        assertThat(compile("cut.parquet").exited(2).err()).contains("cut.parquet is damaged or cut short");
    }

    @Test
    void eachEntryOfADatabaseHasItsOwnFlags() throws IOException {
        write("src/one.c", "int one(void) { return sizeof TEXT; }");
        write("src/more/two.c", "extern \"C\" int two() { return VALUE; }");
        write("src/broken.c", "int broken(void) { return missing; }");
        write("src/start.s", "");
        write("compile_commands.json", "\uFEFF" + """
                [{"directory": "src", "file": "one.c",
                  "command": "ccache gcc -O2 \\"-DTEXT=\\\\\\"a b\\\\\\"\\" -MD -MF one.d -c one.c -o one.o"},
                 {"directory": "src/more", "file": "two.c", "arguments": ["g++", "-O1", "-flto", "-DVALUE=22", "-c", "two.c"]},
                 {"directory": "src", "file": "broken.c", "command": "cc -c broken.c"},
                 {"directory": "src", "file": "start.s", "command": "cc -c start.s"}]""");

        Run run = compile("compile_commands.json").exited(1);

        assertThat(run.err())
                .contains("undeclared identifier 'missing'", "2 of 3 modules", "1 failed, 1 other file skipped");
        assertThat(objects()).containsExactly("more/two.o", "one.o");
        assertThat(linkAndRun()).isEqualTo("4 22");
        assertThat(folder.resolve("src").toFile().list())
                .containsExactlyInAnyOrder("one.c", "more", "broken.c", "start.s");
    }

    /** The command is the one in docs/builds.md. */
    @Test
    void aCargoProjectsLibraryIsCompiledFromItsRlib() throws IOException {
        write("Cargo.toml", "[package]\nname = \"numbers\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
        write("src/lib.rs", """
                #[no_mangle] pub extern "C" fn one() -> u32 { [5u32, 6].iter().fold(0, |sum, x| sum ^ x) }
                #[no_mangle] pub extern "C" fn two() -> u32 { 40u32.leading_zeros() }
                """);
        shell("RUSTFLAGS='-C embed-bitcode=yes -C no-prepopulate-passes -C codegen-units=1' " + Tools.find("cargo")
                + " build --quiet --offline --release --target-dir target");

        compile("target/release/libnumbers.rlib").exited(0);

        assertThat(linkAndRun()).isEqualTo("3 26");
    }

    @Test
    void sectionsAndAFixedAddressCanBeAskedFor() throws IOException {
        write("data.ll", """
                @count = global i32 5
                @limit = external global i32
                define i32 @one() {
                  %value = load i32, ptr @limit
                  ret i32 %value
                }
                """);

        compile("data.ll", "-O0", "--emit", "asm", "-ffunction-sections", "--data-sections", "--no-pic")
                .exited(0);
        String direct = Run.of(
                        "llc",
                        "-O0",
                        "-function-sections",
                        "-fdata-sections",
                        "-relocation-model=static",
                        folder.resolve("data.ll"),
                        "-o",
                        "-")
                .exited(0)
                .out();

        assertThat(direct).contains(".text.one", ".data.count");
        assertThat(out.resolve("data.s")).hasContent(direct);
    }
}
