package dev.irmill.pipeline.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.irmill.ir.CompileException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputSetTest {
    private static final List<String> FILES = List.of("./a.ll", "süb dir/B.BC", "README", "__MACOSX/._a.ll");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"tar", "tar.gz", "tar.zst", "zip"})
    void findsModulesInAnArchiveWhateverItIsCalled(String format) throws IOException {
        InputSet set = setOf(pack(format, FILES), InputLimits.DEFAULT);

        assertThat(contents(set)).isEqualTo(Map.of("a.ll", "; ./a.ll", "süb dir/B.BC", "; süb dir/B.BC"));
        assertThat(set.skipped()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tar", "zip"})
    void keepsNamesInsideTheOutputFolder(String format) throws IOException {
        byte[] archive = pack(format, List.of("../../up.ll", "/root.ll", "a\\..\\..\\b.ll", "new\nline.ll"));

        assertThat(contents(setOf(archive, InputLimits.DEFAULT)))
                .containsOnlyKeys("up.ll", "root.ll", "a/b.ll", "new_line.ll");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tar", "tar.gz", "tar.zst", "zip"})
    void refusesAnArchiveThatIsCutShort(String format) throws IOException {
        byte[] whole = pack(format, List.of("first.ll", "second.ll"));
        int length = format.equals("tar") ? 516 : 45;

        assertThatThrownBy(() -> setOf(Arrays.copyOf(whole, length), InputLimits.DEFAULT))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("damaged or cut short");
    }

    @Test
    void namesTheLimitThatAnArchivePasses() throws IOException {
        byte[] archive = pack("zip", FILES);

        assertThatThrownBy(() -> setOf(archive, new InputLimits(3, 1000))).hasMessageContaining("limit of 3 entries");
        assertThatThrownBy(() -> setOf(archive, new InputLimits(9, 20))).hasMessageContaining("limit of 20 bytes");
    }

    @Test
    void refusesModulesThatWouldShareAnOutput() {
        assertThatThrownBy(() -> setOf(pack("tar", List.of("x/a.ll", "x/a.bc")), InputLimits.DEFAULT))
                .hasMessage("x/a.ll and x/a.bc would be written to the same output");
    }

    @Test
    void walksAFolderLargestFirstAndSurvivesALinkToItself() throws IOException {
        Files.createDirectories(folder.resolve("sub"));
        Files.writeString(folder.resolve("small.ll"), ";");
        Files.writeString(folder.resolve("sub/large.LL"), "; large");
        Files.writeString(folder.resolve("notes.txt"), "");
        Files.createSymbolicLink(folder.resolve("sub/loop"), folder);

        InputSet set = InputSet.of(List.of(folder), InputLimits.DEFAULT);

        assertThat(contents(set).keySet()).containsExactly("sub/large.LL", "small.ll");
        assertThat(set.skipped()).isEqualTo(1);
    }

    @Test
    void takesAnUploadThatIsNoArchiveAsOneModule() throws IOException {
        List<String> names = new ArrayList<>();
        ModuleScanner scanner = new ModuleScanner(InputLimits.DEFAULT);

        scanner.scan(InputStream.nullInputStream(), null, (name, content) -> names.add(name));
        scanner.scan(new ByteArrayInputStream(gzip(new byte[9])), "b.ll.gz", (name, content) -> names.add(name));

        assertThat(names).containsExactly("module.ll", "b.ll");
    }

    private InputSet setOf(byte[] archive, InputLimits limits) throws IOException {
        return InputSet.of(List.of(Files.write(folder.resolve("upload"), archive)), limits);
    }

    private static Map<String, String> contents(InputSet set) throws IOException {
        Map<String, String> contents = new LinkedHashMap<>();
        set.forEach((member, in) -> contents.put(member.name(), new String(in.readAllBytes(), StandardCharsets.UTF_8)));
        return contents;
    }

    private static byte[] pack(String format, List<String> names) throws IOException {
        return switch (format) {
            case "zip" -> zip(names);
            case "tar.gz" -> gzip(tar(names));
            case "tar.zst" -> Zstd.compress(tar(names));
            default -> tar(names);
        };
    }

    private static byte[] contentOf(String name) {
        return ("; " + name).getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] tar(List<String> names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, "UTF-8")) {
            for (String name : names) {
                TarArchiveEntry entry = new TarArchiveEntry(name, true);
                entry.setSize(contentOf(name).length);
                tar.putArchiveEntry(entry);
                tar.write(contentOf(name));
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] zip(List<String> names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(contentOf(name));
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(plain);
        }
        return bytes.toByteArray();
    }
}
